# Code from -msingle-pic-base finds its slots from r9, which start-up code points at .got. Nothing
# names _GLOBAL_OFFSET_TABLE_.
compile start.S <<'EOF'
.globl _start
_start: ldr r9, =table_start
bl check
mov r7, #1
svc 0
EOF
compile slots.c -fPIC -msingle-pic-base -mpic-register=r9 -mno-pic-data-is-text-relative <<'EOF'
int first = 40, second = 2;
int check(void) { return first + second != 42; }
EOF
compile offsets.S <<'EOF'
.globl check
.type check, %function
check: ldr r0, 1f
ldr r0, [r9, r0]
sub r0, #42
bx lr
1: .word value(GOTOFF)
.data
value: .word 42
EOF
for rules in '*(.got) *(.got.plt)' '*(.got.plt) *(.got)'; do
  echo "SECTIONS { .text 0x10000 : { *(.text*) } .got 0x30000 : { table_start = .; $rules } }" >pic.ld
  for object in slots.o offsets.o; do
    link_raw main -T pic.ld start.o "$object"
    run ./main
  done
done
