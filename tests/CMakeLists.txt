# Nothing here names a test: a file in unit/, cases/ or targets/ is all that a new one takes.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(program ${source} NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${program})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE skald ${CMOCKA_LIBRARY})
  add_test(NAME unit/${name} COMMAND ${program})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()

# ctest lists the cases each time it starts, so a new or edited case needs no rebuild.
configure_file(cases.cmake.in cases.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/cases.cmake)

add_subdirectory(checker)
add_subdirectory(fuzz)
