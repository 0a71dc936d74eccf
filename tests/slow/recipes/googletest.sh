# COMDAT groups, exceptions, RTTI and constructors, across shared libraries.
PACKAGES=(g++)
PRODUCTS=(lib/libgtest.so googletest/gtest_unittest)

configure() {
  cmake -G Ninja -S "$SOURCE" -DBUILD_GMOCK=OFF -Dgtest_build_tests=ON -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_CXX_FLAGS='-O0 -w'
}

list_tests() {
  printf '%s\n' gtest{_unittest,_stress_test,_environment_test,_repeat_test,_premature_exit_test} \
    gtest{_throw_on_failure_ex_test,-typed-test_test,-death-test_ex_catch_test} \
    googletest-{death-test,listener,param-test,port,printers}-test
}

build() { list_tests | xargs ninja -j"$JOBS"; }
run_test() { ctest --output-on-failure --no-tests=error -R "^$1\$"; }
