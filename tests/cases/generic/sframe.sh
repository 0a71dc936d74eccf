# The objects' SFrame tables become one sorted table of the live functions, with which a program
# can walk its stack.
# needs: sframe c++
compile walk.c -D_GNU_SOURCE -O1 -fno-omit-frame-pointer <"$TOP/tests/support/sframe/walk.c"
flags=(-O1 -ffunction-sections '-Wa,--gsframe')
cat >shared.h <<'EOF'
#define KEEP extern "C" __attribute__((noipa))
extern "C" int walk(), outer(int);
KEEP inline int shared(int size) {
  volatile char room[size];
  room[0] = 0;
  return walk() + room[0];
}
EOF
compile outer.cc "${flags[@]}" <<'EOF'
#include "shared.h"
#pragma GCC visibility push(hidden)
KEEP int missing();
KEEP int dead() { return missing() + 1; }
KEEP int twin(int x) { return x * 7; }
KEEP int other_twin(int x) { return x * 7; }
#pragma GCC visibility pop
KEEP int outer(int size) {
  volatile char room[5000];
  room[size] = 0;
  return shared(size) + twin(0) + other_twin(0) + room[size];
}
EOF
compile main.cc "${flags[@]}" <<'EOF'
#include "shared.h"
int (*volatile use)(int) = shared;
int main() { return outer(100) * 2; }
EOF
options=(walk.o -rdynamic '-Wl,--gc-sections')
link main main.o outer.o "${options[@]}"
expect_output 'version 1, 5 functions: shared outer main' ./main
read -r _ address size _ < <(segments main GNU_SFRAME)
expect_equal "$address $size" "$(section_address main .sframe) $(section_size main .sframe)"
expect "pc = $(printf %#x "$(symbol_address main outer)")," readelf --sframe main

printf '%s\n' shared twin outer main >order
link moved -no-pie main.o outer.o "${options[@]}" -Wl,--icf=all,--symbol-ordering-file=order,-q
expect_output 'version 1, 4 functions: shared outer main' ./moved

# -r makes one table too. GNU ld 2.40 misplaces its relocations, and lld 22 merges nothing.
link_raw both.o -r main.o outer.o
expect 'Num FDEs: 6$' readelf --sframe both.o
binutil ld.bfd -r main.o outer.o -o by-gnu.o
ld.lld-22 -r --no-warnings main.o outer.o -o by-lld.o
for object in both.o by-gnu.o by-lld.o; do
  link again $object "${options[@]}"
  expect_output 'version 1, 5 functions: shared outer main' ./again
done

link without main.o outer.o "${options[@]}" -Wl,--discard-sframe
expect_no 'sframe|SFRAME' readelf -Sl without
