# Programs and libraries work together: lazy calls, copies, function pointers, IFUNCs and TLS.
cp "$TOP/tests/support/rv32-loader.c" loader.c
recompile loader.c -O1 -ffreestanding --specs=picolibc.specs
link_raw loader loader.o -Ttext=0x40000000 --no-relax-gp
cat >lib.c <<'END'
int variable = 1, *pointer = &variable;
__thread int general = 2;
static __thread volatile int local = 3;
__attribute__((tls_model("initial-exec"))) __thread int initial = 4;
int callback(int);
int function(int n) { return n + *pointer + general + local + initial + callback(5); }
void *address_of_function(void) { return function; }
static int six(void) { return 6; }
static void *choose(void) { return six; }
static int indirect(void) __attribute__((ifunc("choose")));
int call_indirect(void) { return indirect(); }
END
cat >main.c <<'END'
extern int variable, function(int), call_indirect(void);
extern __thread int general;
__thread int own = 7;
void *address_of_function(void);
int callback(int n) { return n + own++; }
void *__tls_get_addr(unsigned *index) {
  return (char *)__builtin_thread_pointer() + index[0] + index[1] + 0x800;
}
int _start(void) {
  variable += 10, general += 20;
  return function(100) != 152 || function(0) != 53 || address_of_function() != function ||
         call_indirect() != 6;
}
END
# check PROGRAM_FLAG LINK_FLAG FLAG...
check() {
  local clang=(clang-22 --target=riscv32-linux-gnu -O1 -c "${@:3}")
  "${clang[@]}" -fPIC lib.c
  "${clang[@]}" "$1" main.c
  link_raw partial.o -r lib.o
  link_raw lib.so -shared partial.o --hash-style=both
  link_raw main "$2" main.o lib.so --hash-style=both
  run ./loader
}
check -fno-pic -no-pie -march=rv32imac -mabi=ilp32
expect R_RISCV_COPY readelf -r main
check -fPIE -pie -march=rv32imafdc -mabi=ilp32d
check -fPIC -pie -march=rv32imac -mabi=ilp32 -mtls-dialect=desc
expect R_RISCV_TLSDESC llvm-readelf-22 -r lib.so

# The E base has only 16 registers.
check -fPIE -pie -march=rv32e -mabi=ilp32e
expect_no '\bx(1[6-9]|[23][0-9])\b' objdump -d -M numeric -j .plt -j .iplt lib.so
