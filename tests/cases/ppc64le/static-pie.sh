# A static PIE relocates itself, with and without a TOC pointer. Its C library has no start file.
compile start.s <<'EOF'
.abiversion 2
.globl _start
_start: bcl 20,31,1f
1: mflr 2; addis 2,2,.TOC.-1b@ha; addi 2,2,.TOC.-1b@l
  stdu 1,-32(1); bl begin; nop
  li 0,1; sc
EOF
for cpu in power8 power10; do
  cc -c -O2 -fPIE -mcpu=$cpu "$TOP/tests/support/self-relocating.c"
  for packing in none relr; do
    link_raw main -static -pie --no-dynamic-linker -z text --pack-dyn-relocs=$packing \
      start.o self-relocating.o
    expect_no INTERP readelf -l main
    run ./main
  done
done
