# gdb finds names and addresses through the index, for each form of DWARF.
cat >shape.cc <<'EOF'
namespace shape {
int sides = 3;
struct circle { int radius; int area() const; static int count; };
enum class colour { red };
int circle::area() const { return sides * count * radius * radius; }
int circle::count = 1;
colour chosen;
}
extern "C" int dead() { return 1; }
extern "C" int twin() { return 0; }
extern "C" int work() { return shape::circle{2}.area() + twin(); }
EOF
cat >main.c <<'EOF'
typedef struct point { int x; } point_t;
static point_t origin = {12};
int work(void);
int other_twin(void) { return 0; }
int main(void) { return work() != origin.x + other_twin(); }
EOF

check() {
  "$@" -g -ffunction-sections -c shape.cc main.c
  link main main.o shape.o -Wl,--gdb-index,--gc-sections,--icf=all,--compress-debug-sections=zstd
  run ./main
  readelf --debug-dump=gdb_index --debug-dump=no-follow-links main >index
  expect '\] shape::circle::area: +1 \[global, function\]' cat index
  expect '\] origin: +0 \[static, variable\]' cat index
  gdb -nx -batch -ex 'set complaints 9' -ex 'ptype shape::circle' -ex 'print shape::sides' \
    -ex "info line *$(symbol_address main main)" -ex 'maintenance print objfiles' main >session 2>&1
  expect 'int radius;' cat session
  expect '= 3$' cat session
  expect 'Line 5 of ".*main\.c"' cat session
  expect '\.gdb_index: version 8' cat session
  expect_no 'gdb_index.* (overlap|invalid)' cat session
}

check ccache gcc -gdwarf-4 -fdebug-types-section
expect '^\[ *1\] 0x[0-9a-f]+ 0x[0-9a-f]+ [0-9a-f]{16}$' cat index
check ccache gcc -gdwarf-5 -gdwarf64
expect '\] shape::colour::red: ' cat index
expect_no '\] dead: ' cat index
check clang-22 -gdwarf-5
check gcc -gdwarf-5 -gsplit-dwarf
expect_equal "$(section_size main .debug_gnu_pubnames)" 0

compile broken.s <<<$'.section .debug_info, "", @progbits\n.long 8, 99, 0'
waiving debug-units warned link main main.o broken.o shape.o -Wl,--gdb-index
expect_message 'broken\.o:\(\.debug_info\): its debug information is damaged.*left empty'
run ./main
link stripped main.o shape.o -Wl,--gdb-index,-S
expect_no gdb_index readelf -S stripped
