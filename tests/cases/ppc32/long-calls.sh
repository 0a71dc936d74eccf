# With -mlongcall or -fno-plt the caller loads the slot itself, even to call __tls_get_addr.
cat >work.c <<'EOF'
#include <stdlib.h>
__thread int shared = 30;
static __thread int own = 3, other = 4;
__attribute__((noinline, visibility("hidden"))) int near(int n) { return n + own++ + other++; }
int absent(void) __attribute__((weak));
int work(const char *text) { return absent ? absent() : near(atoi(text)) + shared++; }
EOF
compile first.c -fPIC <<<'int padding; int *first(void) { return &padding; }'
compile main.c <<<'int work(const char *); int main() { return work("5") != 42 || work("0") != 40; }'
for calls in -mlongcall -fno-plt; do
  for style in -fpic -fPIC -fno-pic; do
    recompile work.c -O2 "$calls" "$style"
    expect R_PPC_PLT16_HA readelf -r work.o
    for kind in $(output_kinds); do
      [[ $style$kind != -fno-pic-pie ]] || continue
      link main "$kind" main.o first.o work.o
      run ./main
      expect_no __tls_get_addr readelf -r main
    done
    [[ $style != -fno-pic ]] || continue
    link libwork.so -shared first.o work.o
    link main main.o libwork.so
    run ./main
  done
done

compile absolute.s <<<'lis 11,puts@plt@ha; lwz 11,puts@plt@l(11)'
refused link absolute.so -shared absolute.o
expect_message 'absolute\.o.*R_PPC_PLT16_HA.*puts.*-fPIC'
