# clang's runtimes find their records by the bounds of sections, and its tools read them from the file.
source "$TOP/tests/support/toolchains.sh"
use_compiler clang-22
cat >twice.h <<'END'
inline int twice(int x) { return 2 * x; }
END
cat >work.cc <<'END'
#include "twice.h"
int dead(int x) { return x - 1; }
int work(int x) { return twice(x) - x + 1; }
END
cat >main.cc <<'END'
#include "twice.h"
int work(int);
int (*volatile indirect)(int) = work;
int main() {
  int sum = twice(0);
  for (int i = 0; i < 7; i++)
    sum = indirect(sum);
  return sum != 7;
}
END
instrument() { "${CXX[@]}" -c -fPIC -ffunction-sections -fdata-sections main.cc work.cc "$@"; }
measure() {
  rm -f ./*.profraw
  LLVM_PROFILE_FILE=${1:-%m}.profraw quietly run ./main
  expect_no . said
  llvm-profdata-22 merge ./*.profraw -o counts
}
expect_lines_counted() {
  llvm-cov-22 show -instr-profile=counts "$@" >lines
  expect '\| +8\|inline int twice' cat lines
  expect '\| +7\|int work\(int x' cat lines
  expect '\| +0\|int dead' cat lines
}

instrument -fprofile-instr-generate -fcoverage-mapping
for options in -pie -static -Wl,--gc-sections -Wl,--gc-sections,-z,start-stop-gc -Wl,--icf=all; do
  link main main.o work.o -fprofile-instr-generate $options
  measure
  expect_lines_counted main
done
link both.o -r main.o work.o
link main both.o -fprofile-instr-generate -Wl,--gc-sections
measure
expect_lines_counted main

link libwork.so -shared work.o -fprofile-instr-generate -Wl,--gc-sections
link main main.o -L. -lwork -fprofile-instr-generate -Wl,--build-id
measure
expect_lines_counted main -object libwork.so
expect "$(readelf -n main | sed -n 's/.*Build ID: //p')" \
  find . -name '*.profraw' -exec llvm-profdata-22 show --binary-ids {} \;

# In continuous mode the counters are mapped onto the file.
instrument -fprofile-instr-generate -fcoverage-mapping -fprofile-continuous
link main main.o work.o -fprofile-instr-generate -Wl,--gc-sections
measure %crun
expect_lines_counted main

instrument -O1 -fprofile-generate
link main main.o work.o -fprofile-generate -Wl,--gc-sections
measure
expect '_Z4worki, +7 ' llvm-profdata-22 show --ic-targets --function=main counts
instrument -O2 -fprofile-use=counts -Werror
link main main.o work.o -Wl,--gc-sections
run ./main

instrument --coverage
link main main.o work.o --coverage -Wl,--gc-sections
run ./main
expect '^ +7: +3:int work' llvm-cov-22 gcov -t work.cc

# XRay patches the places that a SHF_LINK_ORDER table lists.
instrument -g -fxray-instrument -fxray-instruction-threshold=1
link_cxx main main.o work.o -fxray-instrument -Wl,--gc-sections
XRAY_OPTIONS='patch_premain=true xray_mode=xray-basic' \
  XRAY_BASIC_OPTIONS=func_duration_threshold_us=0 quietly run ./main
expect '^ +[0-9]+ +7 .* work\(int\)' llvm-xray-22 account xray-log.main.* --instr_map=main
