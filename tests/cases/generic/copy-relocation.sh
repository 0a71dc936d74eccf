# Non-PIC code shares a library's variable through one copy, with its aliases, size and alignment.
# needs: copy-relocations
shared_library lib.c <<'EOF'
char odd[19] = "odd";
int value[8] __attribute__((aligned(256))) = {1, 2, 3, 4, 5, 6, 7, 8};
extern int alias[8] __attribute__((weak, alias("value")));
const int constant[8] = {9};
int read_value(void) { return value[0]; }
EOF
compile main.c -fno-pic <<'EOF'
#include <assert.h>
extern char odd[];
extern int alias[];
extern const int constant[];
int read_value(void);
int main(void) {
  assert(odd[2] == 'd' && alias[7] == 8 && constant[0] == 9);
  alias[0] = 42;
  assert(read_value() == 42);
}
EOF
link main -no-pie main.o lib.so -Wl,-z,relro
run ./main
expect_count 3 '_COPY .*(odd|value|alias|constant)' readelf -r main
expect_true "$(symbol_address main alias) % 256 == 0"
expect_equal "$(symbol_address main value)" "$(symbol_address main alias)"
read -r _ start _ size _ < <(segments main GNU_RELRO)
address=$(symbol_address main constant)
expect_true "$start <= $address && $address + 32 <= $start + $size"
