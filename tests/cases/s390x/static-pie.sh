# A static PIE relocates itself. Its C library has no start file.
compile start.s <<'EOF'
.globl _start
_start: aghi %r15,-160; brasl %r14,begin; svc 1
EOF
for cpu in z900 z13; do
  cc -c -O2 -fPIE -march=$cpu "$TOP/tests/support/self-relocating.c"
  for packing in none relr; do
    link_raw main -static -pie --no-dynamic-linker -z text --pack-dyn-relocs=$packing \
      start.o self-relocating.o
    expect_no INTERP readelf -l main
    run ./main
  done
done
