# A call takes the local entry point of the definition that wins, by whatever name it is called.
function_with_entry() {
  printf '.abiversion 2\n.%s %s\n.type %s, @function\n' "$1" "$2" "$2"
  printf '%s: .fill %d, 4, 0x7fe00008\n.localentry %s, . - %s\n' "$2" $(($3 / 4)) "$2" "$2"
  printf 'addi 3,3,%d; blr\n' "$3"
}
for size in 4 8 16 32 64; do function_with_entry globl "skip$size" $size; done | compile strong.s
function_with_entry weak skip8 16 | compile weak.s
compile start.s <<'EOF'
.abiversion 2
.globl _start
_start: li 3,0
  bl skip4; bl skip8; bl skip16; bl skip32; bl skip64; bl alias
  cmpwi 3,140; beql skip4
  subi 3,3,144; li 0,1; sc
EOF
link_raw main start.o weak.o strong.o --defsym alias=skip16
run ./main
expect '<localentry>: 8\].* skip8$' readelf -s main
expect '<localentry>: 16\].* alias$' readelf -s main
link_raw joined.o -r start.o weak.o strong.o
link_raw main joined.o --defsym alias=skip16
run ./main

# An import's address in code is a stub, which works from any module and has no local entry point.
shared_library liba.c <<'EOF'
int variable = 5;
int function(void) { return variable; }
int call(int (*pointer)(void)) { return pointer == function ? pointer() + variable : 0; }
EOF
compile fixed.s <<'EOF'
.abiversion 2
.globl address, value
address: lis 3,function@ha; addi 3,3,function@l; blr
value: lis 3,variable@ha; lwz 3,variable@l(3); blr
EOF
compile main.c <<'EOF'
int call(void *), value(void), function(void), printf(const char *, ...);
void *address(void);
int main(void) { printf("%d %d %d", call(address()), value(), function()); }
EOF
link main -no-pie main.o fixed.o liba.so
expect_output '10 5 5' ./main
expect 'R_PPC64_COPY.* variable' readelf -r main
expect_no 'localentry.* function$' readelf --dyn-syms main
refused link bad -pie main.o fixed.o liba.so
expect_message 'R_PPC64_ADDR16_HA.*-fPIC'

# Without a nop, r2 could not be restored. Only a call that stays in its object may lack one.
compile bare.s <<'EOF'
.abiversion 2
.globl caller, changes_toc; .hidden changes_toc; .type caller, @function
caller: bl caller; bl imported; bl changes_toc; blr
.section .text.other, "ax"
changes_toc: .localentry changes_toc, 1; blr
EOF
refused link_raw bad -shared bare.o
expect_message 'bare\.o.*imported.* no nop after' 'bare\.o.*changes_toc.* no nop after'
expect_count 2 'no nop' messages
