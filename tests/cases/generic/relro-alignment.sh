# RELRO covers only mapped pages, however far alignments or options part its sections.
# needs: glibc
compile main.c -fPIE <<'EOF'
__thread int per_thread = 1;
static int two = 2;
int *const table[8] __attribute__((aligned(0x40000))) = {&two};
int main(int count, char **arguments) { return *table[count - 1] + per_thread != 3; }
EOF
for kind in -pie -static; do
  link main "$kind" main.o
  run ./main
  read -r _ start _ size _ < <(segments main GNU_RELRO)
  table=$(symbol_address main table)
  expect_true "$start <= $table && $table < $start + $size"
done
link main -pie main.o -Wl,--section-start=.got=0x1000000
run ./main
expect_true "$(stat -c %s main) < 0x200000"

# Variables stay writable though options put them before RELRO's sections, or in a gap among them.
link main -pie main.o -Wl,--section-start=.tdata=0x2000000,-Tbss=0x1000000
run ./main
compile small.c -fPIE <<<'int counter = 1; int main(void) { return --counter; }'
link small -pie small.o -Wl,-z,max-page-size=4096,--section-start=.got=0x1000000
after=$((($(section_address small .dynamic) + $(section_size small .dynamic) + 4095) / 4096 * 4096))
link small -pie small.o -Wl,-z,max-page-size=4096,--section-start=.got=0x1000000 \
  -Wl,-Tdata="$(printf %#x $after)"
run ./small
