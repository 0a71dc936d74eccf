# -r keeps small commons small and implies no symbol, and lld links what it makes.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
start_file
echo 'short count; static int big[9] = {1}; int one(int i) { return big[i] + count; }' >one.c
cat >main.c <<'EOF'
short count;
static int big[9] = {2};
int one(int);
int main(void) {
  int i = 0;
  count = 3;
  return one(i) + big[i] != 6;
}
EOF
for name in one main; do recompile $name.c -fno-pic -fcommon; done
link_raw all.o -r start.o one.o main.o
expect_equal "$(readelf -s all.o | awk '$8 == "count" { print $7 }')" \
  "$(readelf -s one.o | awk '$8 == "count" { print $7 }')"
link_raw main -q all.o
run ./main
expect 'R_HEX_32_6_X \.data \+ 28$' kept_relocs main .text

# lld has no small data, and qemu adds gp even to an absolute address.
for name in one main; do recompile $name.c -fno-pic -fcommon -G0; done
link_raw ours.o -r start.o one.o main.o
ld.lld-22 -o by-lld ours.o --defsym=_SDA_BASE_=0
run ./by-lld
ld.lld-22 -r -o theirs.o start.o one.o main.o
link_raw main theirs.o --defsym=_SDA_BASE_=0
run ./main

compile tls.c -fPIC <<<'__thread int own; int get(void) { return own; }'
link_raw again.o -r tls.o
expect_equal "$(kept_relocs again.o .text)" "$(kept_relocs tls.o .text)"
expect_equal "$(nm -u again.o)" "$(nm -u tls.o)"
