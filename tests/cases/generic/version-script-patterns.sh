# Version scripts match C++ names, quoted literals and character classes.
# needs: c++
cat >lib.map <<'EOF'
# A comment.
{
  global: /* Another. */
    extern "C++" { space::*; "overloaded(int)"; };
    range_[a-c]; bang_[!x]; caret_[^x]; one_?; "quoted_*"; undefined_name;
  local: *;
};
EOF
compile lib.cc -fPIC <<'EOF'
namespace space { int inside() { return 1; } }
int overloaded(int) { return 2; }
int overloaded(long) { return 3; }
int range_b, range_d, bang_a, bang_x, caret_a, caret_x, one_1, one_22, quoted_name;
EOF
link lib.so -shared lib.o -Wl,--version-script=lib.map,--fatal-warnings
expect_equal "$(nm -D --defined-only -j lib.so | xargs)" \
  '_Z10overloadedi _ZN5space6insideEv bang_a caret_a one_1 range_b'

refused link bad.so -shared lib.o -Wl,--version-script=lib.map,--no-undefined-version
expect_message undefined_name
