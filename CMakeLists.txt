cmake_minimum_required(VERSION 3.25)
project(skald VERSION 0.1.0 DESCRIPTION "A fast and complete ELF linker" LANGUAGES C)

set(SKALD_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions guard the output's bytes, so they stay in a release.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 SKALD_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wcast-qual -Werror -ffunction-sections)
if(SKALD_SANITIZE)
  add_compile_definitions(SKALD_SANITIZED)
  add_compile_options(-fsanitize=${SKALD_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SKALD_SANITIZE})
endif()

include(third_party/libraries.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c arch/*.c)
list(FILTER sources EXCLUDE REGEX "/src/driver/(manual_)?main\\.c$")

# Compiles files of the size report's page in, one after another, as the string `symbol`.
function(skald_embed_page symbol)
  set(bytes "")
  foreach(name ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/report/size/page/${name})
    file(READ src/report/size/page/${name} more HEX)
    string(APPEND bytes ${more})
  endforeach()
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${symbol}.c CONTENT "const char ${symbol}[] = {${bytes} 0};\n")
  set(sources ${sources} ${PROJECT_BINARY_DIR}/${symbol}.c PARENT_SCOPE)
endfunction()
skald_embed_page(size_page_markup page.html)
skald_embed_page(size_page_script format.js names.js data.js search.js tree.js address.js
                 treemap.js facts.js lists.js main.js)

add_library(skald STATIC ${sources})
set_source_files_properties(src/input/search.c PROPERTIES
                            COMPILE_DEFINITIONS SKALD_HOST_TRIPLE="${CMAKE_LIBRARY_ARCHITECTURE}")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(src/base/hash_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
target_include_directories(skald PUBLIC src .)
target_link_libraries(skald PUBLIC skald_libraries)

add_executable(ld.skald src/driver/main.c)
target_link_libraries(ld.skald PRIVATE skald)

# gcc takes another linker only as a program named ld in a -B directory. Other drivers and
# builds hard-code the other names.
function(skald_link_names directory program)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${directory})
  foreach(name ld ld.bfd ld.gold ld.lld lld)
    file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/${directory}/${name} SYMBOLIC)
  endforeach()
endfunction()
skald_link_names(libexec/skald ../../ld.skald)

# The installed links are relative too, so that the whole prefix can move.
include(GNUInstallDirs)
file(RELATIVE_PATH installed_program ${CMAKE_INSTALL_FULL_LIBEXECDIR}/skald
     ${CMAKE_INSTALL_FULL_BINDIR}/ld.skald)
skald_link_names(links-to-install ${installed_program})
install(TARGETS ld.skald)
install(DIRECTORY ${PROJECT_BINARY_DIR}/links-to-install/ DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/skald)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.in EXCLUDE)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_executable(make-manual src/driver/manual_main.c)
  target_link_libraries(make-manual PRIVATE skald)
  add_custom_command(OUTPUT ld.skald.1 DEPENDS make-manual docs/ld.skald.1.in
                     COMMAND make-manual ${PROJECT_SOURCE_DIR}/docs/ld.skald.1.in ld.skald.1)
  add_custom_target(manual ALL DEPENDS ld.skald.1)
  install(FILES ${PROJECT_BINARY_DIR}/ld.skald.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "skald maintainers" CACHE STRING "The maintainer that a package names")
set(CPACK_PACKAGE_DESCRIPTION "A multi-threaded drop-in for GNU ld and lld.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)

include(CMakeDependentOption)
cmake_dependent_option(SKALD_TESTS "Build the tests and benchmarks" ON CMOCKA_LIBRARY OFF)
if(SKALD_TESTS)
  enable_testing()
  foreach(folder tests bench)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    endif()
  endforeach()
endif()
