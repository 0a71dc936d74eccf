# The checker runs after every link of the tests, so it is optimised and has no sanitizer to start.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-O2;-Wall;-Wextra;-Werror" LINK_OPTIONS "")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(check-elf ${sources})
set_target_properties(check-elf PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Whoever builds only the linker can still run a case.
add_dependencies(ld.skald check-elf)
