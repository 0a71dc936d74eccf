# A static C++ program with exceptions, TLS and a GOT has GNU ld's image under a script.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
compile main.cc -O2 <<'END'
extern "C" int printf(const char *, ...);
thread_local int count = 3;
int main(int argc, char **) {
  try {
    throw argc + count;
  } catch (int number) {
    printf("%d\n", number);
  }
}
END
cat >script.ld <<'END'
SECTIONS {
  . = 0x10000 + SIZEOF_HEADERS;
  .text ALIGN(0x400) : { *(.text .text.*) *(__libc_freeres_fn) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.* .gcc_except_table .gcc_except_table.*) }
  .rela.dyn : { *(.rela.*) }
  .eh_frame : { KEEP(*(.eh_frame)) }
  . = ALIGN(0x1000);
  .tdata : { *(.tdata .tdata.*) }
  .tbss : { *(.tbss .tbss.*) }
  .preinit_array : { __preinit_array_start = .; KEEP(*(.preinit_array)) __preinit_array_end = .; }
  .init_array : { __init_array_start = .; KEEP(*(SORT(.init_array.*) .init_array)) __init_array_end = .; }
  .fini_array : { __fini_array_start = .; KEEP(*(.fini_array)) __fini_array_end = .; }
  .data : { *(.data .data.* .tm_clone_table) }
  .got : { *(.got.plt) *(.got) }
  .sdata : { __global_pointer$ = . + 0x800; *(.sdata .sdata.*) }
  .bss : { *(.sbss .sbss.* .bss .bss.*) }
  _end = .;
  /DISCARD/ : { *(.note.*) }
}
END
for collection in --gc-sections --no-gc-sections; do
  expect_gnu_image link_cxx cxx -static -T script.ld main.o -Wl,--build-id=none,$collection
  expect_output 4 ./ours
done

# GNU ld uses C.LUI only if the address could rise by a page, or by two under RELRO.
assemble upper.s <<'END'
function _start
  .irp page, 0x1d, 0x1e, 0x1f, -1, -2, -3
  lui a0, %hi(zero + \page * 4096)
  .endr
finish _start
  .section .data.rel.ro, "aw"; .word 1
END
echo 'zero = 0; SECTIONS { .text 0x10000 : { *(.text) } . = DATA_SEGMENT_ALIGN(4096, 4096);
  .data.rel.ro : { *(.data.rel.ro) } . = DATA_SEGMENT_RELRO_END(0, .); . = DATA_SEGMENT_END(.); }' >relro.ld
for option in relro norelro; do
  link_raw ours upper.o -T relro.ld -z $option
  binutil ld -o theirs upper.o -T relro.ld -z $option
  expect_equal "$(mnemonics ours _start)" "$(mnemonics theirs _start)"
done
