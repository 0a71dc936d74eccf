# Each way to reach a symbol through the GOT or the PLT, or from them, leads to that symbol.
shared_library libf.c <<<'long f(void) { return 42; }'
compile ways.s <<'EOF'
.macro way name
.globl \name
.type \name,@function
\name: larl %r5,_GLOBAL_OFFSET_TABLE_
.endm
.macro literal size, value, load
  larl %r3,1f
  \load %r1,0(%r3)
  .pushsection .data.rel.ro,"aw"
  .balign 8
1: \size \value
  .popsection
.endm
.macro through_slot
  lg %r1,0(%r1,%r5)
  br %r1
.endm
.macro from register
  la %r1,0(%r1,\register)
  br %r1
.endm
.irp kind, GOT, GOTPLT
way \kind\()12; la %r1,f@\kind; through_slot
way \kind\()16; lghi %r1,f@\kind; through_slot
way \kind\()20; .reloc .+2, R_390_\kind\()20, f; lay %r1,0; through_slot
way \kind\()32; literal .long, f@\kind, lgf; through_slot
way \kind\()64; literal .quad, f@\kind, lg; through_slot
.endr
way GOTENT; lgrl %r1,f@GOTENT; br %r1
way GOTPLTENT; lgrl %r1,f@GOTPLT; br %r1
way PLTOFF16; lghi %r1,f@PLTOFF; from %r5
way PLTOFF32; literal .long, f@PLTOFF, lgf; from %r5
way PLTOFF64; literal .quad, f@PLTOFF, lg; from %r5
way PLT32; literal .long, f@PLT, lgf; from %r3
way PLT64; literal .quad, f@PLT, lg; from %r3
way GOTOFF16; lghi %r1,own@GOTOFF; from %r5
way GOTOFF32; literal .long, own@GOTOFF, lgf; from %r5
way GOTOFF64; literal .quad, own@GOTOFF, lg; from %r5
way GOTPC; larl %r5,2f; ag %r5,0(%r5); lghi %r1,f@GOT; through_slot
.balign 8
2: .reloc ., R_390_GOTPC, _GLOBAL_OFFSET_TABLE_; .quad 0
own: jg f@PLT
EOF
types=(GOT{,PLT}{12,16,20,32,64,ENT} {PLT,GOT}OFF{16,32,64} PLT{32,64} GOTPC)
for type in "${types[@]}"; do expect "R_390_$type " readelf -r ways.o; done
{
  printf 'long %s(void);\n' "${types[@]}"
  echo 'int main(void) {'
  printf 'if (%s() != 42) return __LINE__;\n' "${types[@]}"
  echo '}'
} | compile main.c -fPIE
for kind in -no-pie -pie; do
  link main $kind main.o ways.o libf.so
  run ./main
done
link libways.so -shared ways.o libf.so
link main main.o libways.so -Wl,-rpath-link,.
run ./main
link main -no-pie main.o ways.o libf.o
run ./main

# -fpic code for the oldest processors reaches 512 slots.
for n in {1..510}; do echo "lg %r1,v$n@GOT(%r12)"; done | compile many.s -march=z900
refused link_raw many.so -shared many.o
expect_message 'R_390_GOT12.*out of range'
