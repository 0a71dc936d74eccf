# Each model is relaxed in an executable, with a TOC pointer or without, and with inline calls.
shared_library libtheirs.c <<<'__thread long theirs = 100;'
compile own.c <<<'__thread char gap[70000] = {1}; __thread long own = 20;' -fno-toplevel-reorder
cat >main.c <<'EOF'
extern __thread long theirs, own, exec __attribute__((tls_model("initial-exec"), alias("first")));
static __thread long first = 1, second = 2;
int printf(const char *, ...);
int main(int count, char **arguments) {
  first += count, second += count;
  printf("%ld", theirs + own + first + second + exec);
}
EOF
for flags in -O2 '-O2 -fno-plt' '-O2 -mcmodel='{small,large} '-O2 -mcpu=power10' '-O2 -mcpu=power10 -fno-plt'; do
  read -ra flags <<<"$flags"
  cc -c -fPIC -fno-strict-aliasing "${flags[@]}" main.c
  link main main.o own.o libtheirs.so
  expect_output 127 ./main
  expect_no '__tls_get_addr|DTPMOD|TPREL64.* own' readelf -r main
  expect_count 1 TPREL64 readelf -r main
  link libmain.so -shared main.o own.o libtheirs.so
  link main libmain.so libtheirs.so
  expect_output 127 ./main
done

# Every indexed access has a form with a displacement.
uses=(lbz lhz lha lwz lwa ld stb sth stw std lfs lfd stfs stfd)
header='.abiversion 2; .machine power10; .section .tbss, "awT", @nobits; .skip 0x12340; x: .text; .globl _start; _start:'
{
  echo "$header addis 9,2,x@got@tprel@ha; ld 9,x@got@tprel@l(9); add 3,9,x@tls"
  printf '%sx 3,9,x@tls\n' "${uses[@]}"
  echo '.p2align 3; pld 9,x@got@tprel@pcrel; add 3,9,x@tls@pcrel'
  printf '%sx 3,9,x@tls@pcrel\n' "${uses[@]}"
} | compile initial.s
{
  echo "$header nop; addis 9,13,x@tprel@ha; addi 3,9,x@tprel@l"
  printf '%s 3,x@tprel@l(9)\n' "${uses[@]}"
  echo '.p2align 3; paddi 9,13,x@tprel; addi 3,9,0'
  printf '%s 3,0(9)\n' "${uses[@]}"
} | compile local.s
link_raw initial initial.o --emit-relocs
link_raw local local.o --emit-relocs
expect_equal "$(section_bytes initial .text)" "$(section_bytes local .text)"
expect_equal "$(kept_relocs initial .text | cut -d' ' -f2-)" "$(kept_relocs local .text | cut -d' ' -f2-)"

# A call without a marker, and an access with no other form, keep their models.
compile odd.s <<'EOF'
.abiversion 2
.globl sum; .type sum, @function
sum: addis 2,12,.TOC.-sum@ha; addi 2,2,.TOC.-sum@l; .localentry sum, . - sum
  mflr 0; std 0,16(1); stdu 1,-32(1)
  addi 3,2,own@got@tlsgd; bl __tls_get_addr; nop
  ld 3,0(3)
  ld 9,own@got@tprel(2); .reloc ., R_PPC64_TLS, own; ldarx 4,9,13
  add 3,3,4
  addi 1,1,32; ld 0,16(1); mtlr 0; blr
EOF
compile main.c <<<'long sum(void); int main(void) { return sum() != 40; }'
for kind in -pie -static; do
  link main "$kind" main.o odd.o own.o
  run ./main
done
