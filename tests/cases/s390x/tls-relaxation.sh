# A program relaxes the literal and the marked instruction of a thread-local access together.
shared_library libv.c <<<'__thread long imported = 100;'
cat >access.c <<'EOF'
extern __thread long imported, own;
extern __thread long near __attribute__((tls_model("initial-exec")));
static __thread long first = 1, second = 2;
long sum(void) { return imported + own + near + first++ + second++; }
EOF
compile main.c -fPIE <<'EOF'
__thread long own = 10, near = 1000;
long sum(void);
int main(void) { return sum() != 1113 || sum() != 1115; }
EOF
code() { objdump -d --disassemble=sum main; }

# try CALLS: the number of calls that stay when `imported` is in a library.
try() {
  link main -static main.o access.o libv.o
  run ./main
  expect_no '\sbrasl?\s' code
  for kind in -pie -no-pie; do
    link main $kind main.o access.o libv.so
    run ./main
    expect_count "$1" '\sbrasl?\s' code
  done
  link libaccess.so -shared access.o libv.so
  link main main.o libaccess.so -Wl,-rpath-link,.
  run ./main
}
for flags in -fPIC '-fpic -march=z900' '-fpic -march=z990'; do
  read -ra flags <<<"$flags"
  recompile access.c -O2 "${flags[@]}"
  try 0
done
clang-22 --target=s390x-linux-gnu -O2 -fPIC -c access.c
try 0
link main main.o access.o libv.so -Wl,--emit-relocs
expect '\slgfi\s' code
expect 'R_390_TLS_GOTIE64 imported' kept_relocs main .data.rel.ro
expect 'R_390_TLS_LE64 own' kept_relocs main .data.rel.ro
expect 'R_390_TLS_LOAD imported' kept_relocs main .text
expect_no 'CALL|__tls_get_offset' kept_relocs main .text

# A short call can become a no-op, but has no room for a load.
compile access.s <<'EOF'
.globl sum
sum: stmg %r12,%r15,96(%r15)
  aghi %r15,-160
  larl %r12,_GLOBAL_OFFSET_TABLE_
  lghi %r13,0
.irp name, imported, own
  lgrl %r2,literal_\name
  bras %r14,__tls_get_offset@PLT:tls_gdcall:\name
  ear %r1,%a0; sllg %r1,%r1,32; ear %r1,%a1
  ag %r13,0(%r2,%r1)
.endr
  lgr %r2,%r13
  lmg %r12,%r15,256(%r15)
  br %r14
.size sum,.-sum
.section .data.rel.ro,"aw"
.balign 8
literal_imported: .quad imported@TLSGD
literal_own: .quad own@TLSGD
EOF
compile main.c -fPIE <<<'__thread long own = 10; long sum(void); int main(void) { return sum() != 110; }'
try 1

# Initial exec from a literal, in each form of the load. Without markers it keeps its slots.
initial_exec() {
  compile access.s <<EOF
.globl sum
sum: lgr %r5,%r12
  larl %r12,_GLOBAL_OFFSET_TABLE_
  ear %r1,%a0; sllg %r1,%r1,32; ear %r1,%a1
  lgrl %r3,relative; lg %r4,0(%r3,%r12)${1:+$1:imported}; lg %r2,0(%r4,%r1)
  lgrl %r3,relative+8; lg %r4,0(%r12,%r3)${1:+$1:own}; ag %r2,0(%r4,%r1)
  lgrl %r3,absolute; lg %r4,0(%r3)${1:+$1:own}; ag %r2,0(%r4,%r1)
  lgrl %r3,relative+8; lg %r4,0(%r3,%r12)${1:+$1:own}; sg %r2,0(%r4,%r1)
  lgr %r12,%r5
  br %r14
.size sum,.-sum
.section .data.rel.ro,"aw"
.balign 8
relative: .quad imported@GOTNTPOFF, own@GOTNTPOFF
absolute: .quad own@INDNTPOFF
EOF
  try 0
  link main main.o access.o libv.so
}
initial_exec :tls_load
expect_count 3 'sllg\s+%r4,%r3,0' code
initial_exec ''
expect_no 'sllg\s+%r4' code
