# Code from -frwpi finds all its variables from one r9, even if .bss has a segment of its own.
clang-22 --target=armv7a-none-eabi -frwpi -O1 -c -x c - -o main.o <<'END'
int filled = 5, zeroed;
int check(void) { return ++*(volatile int *)&zeroed + *(volatile int *)&filled - 6; }
END
clang-22 --target=armv7a-none-eabi -c -x assembler - -o start.o <<'END'
  .eabi_attribute Tag_ABI_PCS_R9_use, 1
  .globl _start
_start: ldr r9, =data_start; bl check; mov r7, 1; svc 0
END
cat >script.ld <<'END'
SECTIONS {
  .text 0x10000 : { *(.text*) }
  .data 0x20000 : { data_start = .; *(.data*) }
  .bss 0x40000 : { *(.bss*) }
}
END
link_raw main start.o main.o -T script.ld
run ./main
