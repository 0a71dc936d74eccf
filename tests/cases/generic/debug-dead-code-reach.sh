# Removed code does not cover live code in the debug information, whether that lies at address 0 or
# merely below the size of what was removed.
# needs: gcc
cat >part.c <<'EOF'
#define MANY(x) x x x x x x x x
volatile int counter;
static inline void inlined(int step) { MANY(MANY(counter += step;)) }
void dead(int step) { inlined(step); MANY(MANY(MANY(counter++; counter--;))) inlined(counter); }
#ifdef START
void start(void) {
  for (;;) counter = 1;
}
#endif
EOF
cp part.c whole.c
for version_and_place in 4:0 5:0 5:0x200 5:0x1100; do
  version=${version_and_place%:*} place=${version_and_place#*:}
  flags=(-O1 -fno-pie -fcommon -fno-asynchronous-unwind-tables "-gdwarf-$version")
  recompile part.c "${flags[@]}" -ffunction-sections -DSTART
  recompile whole.c "${flags[@]}" -Ddead=also_dead
  echo "SECTIONS { .text $place : { *(.text*) } .bss 0x100000 : { *(COMMON) }
    .eh_frame 0x200000 : { KEEP(*(.eh_frame)) } }" >rom.ld
  link_raw rom -T rom.ld -e start --gc-sections whole.o part.o
  link_raw partial.o -r -e start --gc-sections whole.o part.o
  link_raw again -T rom.ld -e start partial.o
  address=$(printf %#x $((place + 2)))
  for image in rom again; do
    for symbolizer in 'binutil addr2line' llvm-addr2line-22; do
      expect_equal "$($symbolizer -fise $image "$address" | sed 's/:[67].*//' | paste -s)" $'start\tpart.c'
    done
    # Only the live function's FDE has two different ends.
    expect_count 1 'pc=' grep -Ev 'pc=([0-9a-f]+)\.\.\1$' <(readelf --debug-dump=frames $image)
    expect_no 'part\.c +[34] ' readelf --debug-dump=decodedline $image
  done
done

if [[ $TARGET == x86_64 ]]; then
  link_raw rom -Ttext=0 -e start --gc-sections whole.o part.o
  gdb -nx -batch -ex 'break dead' -ex 'info line *2' rom >said 2>&1
  expect_count 2 '^Function "dead" not defined|^Line [67] of ".*part\.c"' cat said
fi
