# Firmware has GNU ld's image through the compiler's driver too, with its plugin and with LTO. The
# many thunks come in an order that depends on every section that GNU ld has opened before.
flags=(-mcpu=cortex-m4 -mfloat-abi=soft -O2 -fno-pic -fno-exceptions -fcommon)
names=(alpha beta gimel delta epsilon zeta eta theta iota kappa lambda mu)
{
  printf 'void %s(void);\n' "${names[@]}"
  echo 'int printf(const char *, ...), counter; void early(void);'
  echo '__attribute__((section(".fast"))) void _start(void) {'
  printf '%s();\n' "${names[@]}"
  printf '%s\n' 'printf("shared text\n"); early(); counter++; }'
} >main.c
printf 'void %s(void) {}\n' "${names[@]}" >functions.c
recompile functions.c "${flags[@]}"
compile inline.cc "${flags[@]}" -flto <<<'template <int N> int f() { static int n; return n++; }
  int g() { return f<1>() + f<2>(); }'
compile stabs.s "${flags[@]}" <<<'.stabs "stabs.s", 100, 0, 0, 0'
compile early.c "${flags[@]}" <<<'const char *text; void early(void) { text = "shared text"; }'
compile printf.c "${flags[@]}" <<<'int printf(const char *format, ...) { return *format; }'
compile puts.c "${flags[@]}" <<<'void helper(void); int puts(const char *s) { helper(); return *s; }'
compile helper.c "${flags[@]}" <<<'void helper(void) {}'
archive libfirst.a stabs.o helper.o early.o
archive libsecond.a puts.o printf.o
echo 'SECTIONS { .text 0 : { *(.text*) *(.rodata*) } .data 0x20000000 : AT(0x1000) { *(.fast) } }' \
  >board.ld

for lto in -fno-lto -flto; do
  recompile main.c "${flags[@]}" $lto
  arguments=("${flags[@]}" -nostdlib -static '-Wl,--build-id=none,--no-warn-rwx-segments' -T board.ld -L. -e _start
    '-Wl,-(' -lsecond -lfirst '-Wl,-)' stabs.o main.o inline.o '-Wl,-(' -lfirst -lsecond '-Wl,-)' functions.o)
  "${CC[@]}" -o theirs "${arguments[@]}"
  link ours "${arguments[@]}"
  expect_count 14 '\.thunk$' nm ours
  objcopy -O binary theirs theirs.bin
  objcopy -O binary ours ours.bin
  cmp theirs.bin ours.bin
done
