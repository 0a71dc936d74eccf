# Firmware starts from its vector table, copies its data and some code to RAM, runs its
# constructors and takes an exception. It reports through semihosting.
cat >firmware.c <<'END'
extern char stack_top[], data_image[], data_start[], data_end[], bss_end[];
extern void (*const init_start[])(void), (*const init_end[])(void);
void reset(void), service_call(void);
__attribute__((section(".vectors"), used)) static const void *const vectors[] = {
    stack_top, reset, [11] = service_call};

static void host(int operation, const void *argument) {
  register int r0 asm("r0") = operation;
  register const void *r1 asm("r1") = argument;
  asm volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static char text[] = "steps: ....\n";
static volatile int count;
__attribute__((noipa)) static void step(char name) { text[7 + count++] = name; }
__attribute__((constructor)) static void construct(void) { step('a'); }
__attribute__((section(".fast"), noipa)) static void in_ram(void) { step('b'), step('c'); }
void default_handler(void) { step('d'); }

void reset(void) {
  for (volatile char *to = data_start, *from = data_image; to < bss_end; to++)
    *to = to < data_end ? *from++ : 0;
  for (void (*const *each)(void) = init_start; each < init_end; each++)
    (*each)();
  in_ram();
  asm volatile("svc 0" ::: "memory");
  host(0x04, text);
  host(0x18, (void *)0x20026);
}
END
cat >board.ld <<'END'
MEMORY { FLASH (rx) : ORIGIN = flash, LENGTH = 64K  RAM (rwx) : ORIGIN = ram, LENGTH = 8K }
OUTPUT_FORMAT("elf32-littlearm", "elf32-bigarm", "elf32-littlearm")
OUTPUT_ARCH(arm)
ENTRY(reset)
EXTERN(default_handler)
PROVIDE(service_call = default_handler);
SECTIONS {
  .vectors : { KEEP(*(.vectors)) } >FLASH
  .text : { *(.text*) *(.glue_7 .glue_7t) *(.rodata*) } >FLASH
  .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } >FLASH
  .init_array : { init_start = .; KEEP(*(.init_array)) init_end = .; } >FLASH
  .data : { data_start = .; *(.fast) *(.data*) data_end = .; } >RAM AT>FLASH
  .bss : { *(.bss*) bss_end = .; } >RAM
  data_image = LOADADDR(.data);
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
  .ARM.attributes 0 : { *(.ARM.attributes) }
}
END
echo 'void __aeabi_unwind_cpp_pr0(void) {}' >personality.c

# boot PROCESSOR BOARD FLASH RAM COMPILER_FLAG...
boot() {
  local flags=(-mcpu="$1" -mfloat-abi=soft -O2 -fno-pic -ffunction-sections -funwind-tables "${@:5}")
  local arguments=(firmware.o personality.o --defsym flash="$3" --defsym ram="$4" -T board.ld --gc-sections)
  local qemu=(timeout 60 qemu-system-arm -M "$2" -display none -chardev 'stdio,id=out'
    -semihosting-config 'enable=on,chardev=out')
  recompile firmware.c "${flags[@]}"
  recompile personality.c "${flags[@]}"
  link_raw firmware "${arguments[@]}"
  link_raw firmware.bin "${arguments[@]}" --oformat=binary
  expect ' step\.thunk$' nm firmware
  expect '^steps: abcd$' "${qemu[@]}" -kernel firmware </dev/null
  expect '^steps: abcd$' "${qemu[@]}" -device loader,file=firmware.bin,addr="$3" </dev/null
}
boot cortex-m0 microbit 0 0x20000000
boot cortex-m3 mps2-an385 0 0x20000000 -mpure-code
boot cortex-m33 mps2-an505 0x10000000 0x38000000
