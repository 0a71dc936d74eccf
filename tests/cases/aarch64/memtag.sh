# Tagged variables get their tags from the loader, and so does every pointer to them. qemu checks.
source "$TOP/tests/support/android.sh"
compile tagged.c -O1 -fPIC -march=armv8.5-a+memtag -fsanitize=memtag-globals <<'EOF'
int small[4] = {1, 2, 3, 4}, large[100], mixed = 5;
static int hidden[4] = {6};
extern int alias[4] __attribute__((alias("small")));
int *volatile inside = small + 1, *volatile past = small + 4, *volatile before = hidden - 1;
int read_mixed(void);
int _start(void) {
  large[99] = *inside + past[-1] + before[1] + alias[0] + read_mixed();
  return large[99] != 18 || (unsigned long)past >> 56 == 0;
}
int overflow(void) { return *past; }
EOF
compile plain.c -O1 <<<'__attribute__((visibility("hidden"))) extern int mixed;
int read_mixed(void) { return mixed; }'
flags=(-pie tagged.o plain.o "${soong_flags[@]}" --android-memtag-mode=sync --android-memtag-heap)

link_raw main "${flags[@]}" --pack-dyn-relocs=android+relr
check_android main
run_android main
llvm-readelf-22 --memtag main >report
expect_count 4 'Synchronous|Mode: SYNC|(HEAP|Heap): Enabled' cat report
expect_count 6 '^ +0x[0-9a-f]+: 0x' cat report
expect "$(printf '0x%x: 0x190' "$(symbol_address main large)")" cat report

link_raw main "${flags[@]}" -e overflow
status=0
run_android main 2>/dev/null || status=$?
expect_equal "$(kill -l "$status")" SEGV

link_raw static tagged.o plain.o --android-memtag-mode=async --android-memtag-stack
expect_count 2 'Mode: ASYNC|Stack: Enabled' llvm-readelf-22 --memtag static
expect_no 'memtag.globals' readelf -S static

link_raw main tagged.o plain.o --android-memtag-{heap,stack} --no-android-memtag-{heap,stack}
warned link_raw main tagged.o plain.o --android-memtag-heap
expect_message 'no effect without --android-memtag-mode'

compile ragged.s -march=armv8.5-a+memtag <<<'.data; .memtag ragged; .type ragged, %object
ragged: .quad 0; .size ragged, 8'
refused link_raw bad -shared ragged.o --android-memtag-mode=sync
expect_message "ragged.o.*'ragged' must fill whole, aligned granules"
