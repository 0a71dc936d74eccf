# googletest's own tests: much C++, with exceptions that cross from a library into its program.
# SKALD_TEST_CXXFLAGS adds flags for the compiler.
source=$CACHE/googletest/googletest
read -ra flags <<<"${SKALD_TEST_CXXFLAGS:-}"
flags+=(-g -fPIC -ffunction-sections -w -I"$source" -I"$source/include")
tests=(gtest_unittest gtest_assert_by_exception_test gtest_throw_on_failure_ex_test)
for file in src/gtest-all src/gtest_main "${tests[@]/#/test/}" test/googletest-catch-exceptions-test_; do
  cxx "${flags[@]}" -c "$source/$file.cc" -o "${file#*/}.o"
done
link_cxx libgtest.so -shared gtest-all.o
archive libmain.a gtest_main.o

# check LINK_ARGUMENT...
check() {
  local name
  for name in "${tests[@]}" googletest-catch-exceptions-test_; do
    # glibc warns of getaddrinfo in a static program.
    link_cxx "$name" "$name.o" libmain.a "$@" -Wl,--no-warnings
  done
  expect 'PASSED .* [0-9]{3} tests' run ./gtest_unittest 2>log
  expect 'PASSED .* 1 test' run ./gtest_assert_by_exception_test
  run ./gtest_throw_on_failure_ex_test >log
  # These tests fail on purpose, each with an exception that googletest must catch and describe.
  if run ./googletest-catch-exceptions-test_ >caught; then fail 'no exception was caught'; fi
  expect 'C\+\+ exception with description "Standard C\+\+ exception" thrown in the test body' cat caught
  expect 'Unknown C\+\+ exception thrown in the test body' cat caught
}
check -pie libgtest.so -Wl,-z,pack-relative-relocs
check -no-pie libgtest.so -Wl,--gc-sections,--icf=safe,-z,now
check -static gtest-all.o
