# GNU ld's own default scripts link a C++ program and its library.
# needs: c++ gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile library.cc -fPIC <<'EOF'
thread_local int calls = 40;
static struct Starter { Starter() { calls++; } } starter;
void thrower() { throw ++calls; }
EOF
compile main.cc -fPIC <<'EOF'
extern "C" int printf(const char *, ...);
void thrower();
int main() { try { thrower(); } catch (int number) { printf("%d", number); } }
EOF
gnu_ld --verbose -shared | script_between_rules >shared.ld
link_cxx library.so -shared library.o -Wl,-T,shared.ld
gnu_ld --verbose -pie -z now | script_between_rules >pie.ld
link_cxx pie -pie main.o ./library.so -Wl,-T,pie.ld,-z,now
gnu_ld --verbose | script_between_rules >fixed.ld
link_cxx fixed -no-pie main.o ./library.so -Wl,-T,fixed.ld,--gc-sections
link_cxx static -static main.o library.o -Wl,-T,fixed.ld
for program in pie fixed static; do
  expect_output 42 ./$program
  read -r _ start _ size _ < <(segments $program GNU_RELRO)
  expect_true "$size > 0 && ($start + $size) % 4096 == 0"
done
