add_executable(kernels kernels.c)
target_link_libraries(kernels PRIVATE skald)
