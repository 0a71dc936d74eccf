# Firmware from -mrelocatable copies itself and corrects its own .got2, .got and .fixup. It counts
# on every slot lying before the word that precedes _GLOBAL_OFFSET_TABLE_.
compile start.c -fpic -mbss-plt -mrelocatable -O2 -ffreestanding <<'EOF'
#define HIDDEN __attribute__((visibility("hidden")))
extern char image[], image_end[], *tables[], **fixups[], **fixups_end[], table_count[];
HIDDEN int check(char *start);
static void leave(int status) {
  register int r0 __asm__("r0") = 1, r3 __asm__("r3") = status;
  __asm__ volatile("sc" : : "r"(r0), "r"(r3));
}
#define MOVED(pointer) ((__typeof__(pointer))((long)(pointer) + 0x10000))
void _start(void) {
  for (volatile char *byte = image; byte < image_end; byte++)
    *MOVED(byte) = *byte;
  for (long i = 0; i < (long)table_count; i++)
    MOVED(tables + i)[0] += 0x10000;
  for (char ***place = fixups; place < fixups_end; place++)
    *MOVED(*place) += 0x10000;
  int (*volatile moved)(char *) = MOVED(&check);
  leave(moved(MOVED(&image[0])));
}
EOF
compile check.c -fpic -mbss-plt -mrelocatable -O2 <<'EOF'
int value = 7, *pointer = &value;
int check(char *start) { return (char *)&value < start || pointer != &value || *pointer != 7; }
EOF
cat >firmware.ld <<'EOF'
OUTPUT_ARCH(powerpc)
PHDRS { all PT_LOAD FLAGS(7); }
SECTIONS {
  . = 0x1000000;
  .text : { image = .; *(.text*) } :all
  .reloc : { tables = .; KEEP(*(.got2)) KEEP(*(.got)) fixups = .; KEEP(*(.fixup)) fixups_end = .; }
  table_count = ((_GLOBAL_OFFSET_TABLE_ - tables) >> 2) - 1;
  .data : { *(.data* .sdata*) image_end = .; }
  .bss : { . += 0x20000; }
  /DISCARD/ : { *(.eh_frame) }
}
EOF
link_raw firmware -m elf32ppclinux -Bstatic --bss-plt --gc-sections --no-warn-rwx-segments \
  -T firmware.ld start.o check.o
run ./firmware
expect 'Flags: +0x10000, relocatable' readelf -h firmware
