# A script for lld leaves out KEEP and the bounds of the tables that start-up code walks.
compile start.c -O1 -fno-pie -fno-stack-protector -ffunction-sections <<'EOF'
typedef void function(void);
extern function *__init_array_start[] __attribute__((weak)), *__init_array_end[] __attribute__((weak));
extern char __fini_array_start[], __fini_array_end[];
static volatile long status = 1;
__attribute__((constructor)) static void prepare(void) { status = __fini_array_end - __fini_array_start; }
__attribute__((used, section(".ctors"))) static long old_table;
void _start(void) {
  for (function **entry = __init_array_start; entry != __init_array_end; entry++)
    (*entry)();
  __asm__ volatile("syscall" : : "a"(60), "D"(status));
}
EOF
echo 'SECTIONS { . = 0x400000; .text : { *(.text*) } . = 0x500000; .data : { *(.data*) } }' >script.ld
as_lld link_raw main start.o -T script.ld --gc-sections
run ./main
expect old_table nm main

# To lld a unary operator works on the address, not on the offset in the section.
echo 'SECTIONS { .text 0x400000 : { *(.text*) } .data 0x500000 : { *(.data*) }
  gap = ADDR(.data) + -ADDR(.text); }' >script.ld
as_lld link_raw main start.o -T script.ld
expect_equal "$(symbol_address main gap)" $((0x100000))
