# Exceptions unwind through objects and libraries, after their neighbours' frames have been dropped.
# needs: c++
cat >shared.h <<'EOF'
struct Guard { int &count; ~Guard() { count++; } };
struct Error { int code; };
inline void raise(int &count) { Guard guard{count}; throw Error{7}; }
EOF
compile thrower.cc -fPIC -ffunction-sections <<'EOF'
#include "shared.h"
__attribute__((visibility("hidden"))) void dead(int &count) { try { raise(count); } catch (int) {} }
void thrower(int &count) { Guard guard{count}; raise(count); }
EOF
compile main.cc -ffunction-sections <<'EOF'
#include "shared.h"
void thrower(int &);
int main() {
  int count = 0;
  try { raise(count); } catch (Error &) {}
  try { thrower(count); } catch (Error &error) { return error.code != 7 || count != 3; }
  return 1;
}
EOF
for kind in $(output_kinds); do
  link_cxx main "$kind" main.o thrower.o -Wl,--gc-sections
  run ./main
  expect_no _Z4dead nm main
done

link_cxx lib.so -shared thrower.o
link_cxx main main.o lib.so
run ./main
