# A secure and a non-secure image boot together on a Cortex-M33, and call each other. The old
# non-secure image goes on working after the secure one has been relinked with --in-implib.
cat >secure.c <<'END'
#define REGISTER(addr) (*(volatile unsigned *)(addr))
#define ENTRY __attribute__((cmse_nonsecure_entry))
typedef int __attribute__((cmse_nonsecure_call)) non_secure_function(int);
extern char stack_top[], gateways[], gateways_end[];
enum { OTHER_IMAGE = 0x200000, OTHER_SIZE = 0x10000 };

static void host(int operation, const void *argument) {
  register int r0 asm("r0") = operation;
  register const void *r1 asm("r1") = argument;
  asm volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

ENTRY void finish(void) { host(0x18, (void *)0x20026); }
ENTRY void print(const char *text) { host(0x04, text); }
ENTRY int twice(non_secure_function *function, int x) { return function(function(x)); }
#if VERSION == 1
ENTRY int retired(void) { return 0; }
#else
ENTRY int added(void) { return 0; }
ENTRY int also_added(void) { return 0; }
#endif
ENTRY int version(void) { return VERSION; }

static void fault(void) {
  enum { SFSR = 0xe000ede4, INVALID_ENTRY_POINT = 1 };
  print(REGISTER(SFSR) & INVALID_ENTRY_POINT ? "no gateway\n" : "other fault\n");
  finish();
}

static void set_region(unsigned number, unsigned start, unsigned end, unsigned is_callable) {
  REGISTER(0xe000edd8) = number;
  REGISTER(0xe000eddc) = start;
  REGISTER(0xe000ede0) = (end - 32) | is_callable << 1 | 1;
}

void reset(void) {
  // The board's protection controller hands over the memory, 32 blocks to a word.
  enum { BLOCK_SIZE = 0x58007014, INDEX = 0x58007018, TABLE = 0x5800701c };
  unsigned step = 32 * (32 << REGISTER(BLOCK_SIZE));
  for (unsigned addr = OTHER_IMAGE; addr < OTHER_IMAGE + OTHER_SIZE; addr += step)
    REGISTER(INDEX) = addr / step, REGISTER(TABLE) = ~0U;
  set_region(0, OTHER_IMAGE, OTHER_IMAGE + OTHER_SIZE, 0);
  set_region(1, (unsigned)gateways, (unsigned)gateways_end, 1);
  REGISTER(0xe000edd0) = 1; // Turns the regions on.
  REGISTER(0x50080014) = 1; // Lets secure code be callable.
  asm volatile("dsb; isb; msr msp_ns, %0" : : "r"(OTHER_IMAGE + OTHER_SIZE) : "memory");
  ((non_secure_function *)OTHER_IMAGE)(0);
}

__attribute__((section(".vectors"), used)) static const void *const vectors[] = {
    stack_top, reset, [3] = fault};
END
cat >secure.ld <<'END'
ENTRY(reset)
SECTIONS {
  .text 0x10000000 : { KEEP(*(.vectors)) *(.text* .rodata*) }
  .gnu.sgstubs 0x10008000 : { gateways = .; *(.gnu.sgstubs*) }
  gateways_end = .;
  stack_top = 0x38002000;
}
END
flags=(-mcpu=cortex-m33 -mfloat-abi=soft -Os -fno-pic -ffunction-sections)
compile application.c "${flags[@]}" <<'END'
void print(const char *), finish(void);
int twice(int (*)(int), int), version(void), retired(void);
static int add_version(int x) { return x + version(); }
void start(void) {
  char text[] = {'0' + twice(add_version, 3), ' ', 0};
  print(text);
  retired();
  print("done\n");
  finish();
}
END
echo 'SECTIONS { .text 0x200000 : { *(.text.start) *(.text* .rodata*) } }' >application.ld

# link_secure VERSION ARGUMENT...: clang needs no library for a call to the non-secure state.
link_secure() {
  ccache clang-22 --target=thumbv8m.main-none-eabi "${flags[@]}" -mcmse -DVERSION="$1" -c secure.c
  link_raw secure -T secure.ld secure.o --gc-sections --cmse-implib "${@:2}"
}
boot() {
  timeout 60 qemu-system-arm -M mps2-an505 -display none -chardev 'stdio,id=out' \
    -semihosting-config 'enable=on,chardev=out' -kernel secure \
    -device loader,file=application,addr=0x10200000 </dev/null
}

link_secure 1 --out-implib=first.lib
link_raw application -T application.ld -e start application.o first.lib --oformat=binary
expect '^5 done$' boot

warned link_secure 2 --in-implib=first.lib --out-implib=second.lib
expect_message 'retired is no longer an entry function'
expect '^7 no gateway$' boot

# Without the old library, the gateways would have moved.
link_secure 2 --out-implib=fresh.lib
expect_true "$(symbol_address fresh.lib twice) != $(symbol_address first.lib twice)"
