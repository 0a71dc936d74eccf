# GCC's instrumented programs count rightly for gcov, gprof and the compiler itself.
source "$TOP/tests/support/toolchains.sh"
cat >work.c <<'END'
int work(int x) {
  if (x < 0)
    return 0;
  return x + 1;
}
END
cat >main.c <<'END'
int work(int);
int main(void) {
  int sum = 0;
  for (int i = 0; i < 7; i++)
    sum = work(sum);
  return sum != 7;
}
END
# Not through ccache, as the path of the counts is compiled in.
instrument() { "${CC[@]}" -c -fPIC -ffunction-sections -fdata-sections main.c work.c "$@"; }

instrument --coverage
link libwork.so -shared work.o --coverage -Wl,--gc-sections
link main main.o -L. -lwork --coverage -Wl,--gc-sections
run ./main
link main -static main.o work.o --coverage
run ./main
expect '^ +14: +4: +return x' binutil gcov -t work.c
expect '^ +#####: +3:' binutil gcov -t work.c
rm ./*.gcda

instrument -O1 -fprofile-generate
link main main.o work.o -fprofile-generate -Wl,--gc-sections
run ./main
instrument -O2 -fprofile-use -Werror=missing-profile
link main main.o work.o
run ./main

# The start file takes the bounds of the code from __executable_start and etext.
instrument -pg
for kind in -no-pie -pie -static; do
  link main $kind -pg main.o work.o
  run ./main
  expect ' 7 .* work$' binutil gprof -b -p main
  rm gmon.out
done
