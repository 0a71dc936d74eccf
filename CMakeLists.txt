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
add_compile_options(-Wall -Wextra -Werror -ffunction-sections)
if(SKALD_SANITIZE)
  add_compile_definitions(SKALD_SANITIZED)
  add_compile_options(-fsanitize=${SKALD_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SKALD_SANITIZE})
endif()

include(third_party/libraries.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c arch/*.c)
list(FILTER sources EXCLUDE REGEX "/src/driver/main\\.c$")
add_library(skald STATIC ${sources})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(src/base/hash_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
target_include_directories(skald PUBLIC src .)
target_link_libraries(skald PUBLIC skald_libraries)

add_executable(ld.skald src/driver/main.c)
target_link_libraries(ld.skald PRIVATE skald)

# gcc takes another linker only as a program named ld in a -B directory.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/skald)
foreach(name ld ld.lld)
  file(CREATE_LINK ../../ld.skald ${PROJECT_BINARY_DIR}/libexec/skald/${name} SYMBOLIC)
endforeach()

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
