# One copy of an inline function and its variable survives, whether they are weak or unique.
# needs: c++ gcc
cat >shared.h <<'EOF'
inline int &counter() { static int count; return count; }
inline int variable = 40;
EOF
compile one.cc -fPIC -fgnu-unique <<<$'#include "shared.h"\nint one() { return ++counter() + ++variable; }'
compile two.cc -fPIC -fno-gnu-unique <<<$'#include "shared.h"\nint two() { return ++counter() + ++variable; }'
compile main.cc <<<'int one(), two(); int main() { return one() != 42 || two() != 44; }'
link main main.o one.o two.o
run ./main
link main main.o two.o one.o
run ./main

link lib.so -shared one.o two.o
expect 'UNIQUE .* variable$' readelf --dyn-syms lib.so
link main main.o two.o lib.so
run ./main
