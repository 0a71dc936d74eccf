# GNU ld and lld link what -r makes, and skald what theirs makes. Groups stay groups, so that the
# final link keeps one copy, and exceptions unwind through the joined .eh_frame.
# needs: c++ gcc
cat >shared.h <<'EOF'
inline int &counter() { static int count; return count; }
struct Guard { ~Guard() { counter()++; } };
template <class T> __attribute__((noinline)) void raise(T code) { Guard guard; throw code; }
EOF
# Not -fPIC: on PPC32, lld misdirects the calls in any object that has several files' .got2.
flags=(-g -O1 -fpic -include shared.h)
compile one.cc "${flags[@]}" <<<'void one() { Guard guard; raise(1); }'
compile two.cc "${flags[@]}" <<<'void one(); void two() { try { one(); } catch (int) { raise(2); } }'
compile main.cc "${flags[@]}" <<'EOF'
void two();
int main() {
  try { raise(3); } catch (int) {}
  try { two(); } catch (int code) { return code != 2 || counter() != 4; }
  return 1;
}
EOF
mkdir lld
ln -s "$(command -v ld.lld-22)" lld/ld

link both.o -r -nostdlib one.o two.o
expect_count 1 'COMDAT group section .*\[_Z5raiseIiEvT_\]' readelf -g both.o
link_cxx program both.o main.o
run ./program
"${CXX[@]}" -o by-gnu main.o both.o
run ./by-gnu
"${CXX[@]}" -Blld -o by-lld both.o main.o
run ./by-lld

"${CXX[@]}" -r -nostdlib -o gnu.o one.o two.o
"${CXX[@]}" -Blld -r -nostdlib -o lld.o one.o two.o
for object in gnu.o lld.o; do
  link_cxx program $object main.o
  run ./program
done
