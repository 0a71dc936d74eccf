# More IR files than descriptors link, and IR that is not extracted is not compiled.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
check() {
  ir part.c -fcommon <<<'int tentative; __attribute__((weak)) int f(void) { return tentative; }'
  tee part{1..80}.o <part.o >copy.o
  (
    ulimit -n 64
    link main ../main.o part{1..80}.o
  )
  run ./main
}
# Only a common symbol tells that native code writes to the variable.
compile main.c -fcommon <<<'int tentative, f(void); int main(void) { tentative = 1; return !f(); }'
for_each_compiler check

compile start.s <"$TOP/tests/support/exit.s"
link_raw out start.o --start-lib gcc_ir/part.o --end-lib -plugin absent/liblto_plugin.so
run ./out
