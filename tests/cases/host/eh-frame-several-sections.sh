# An object may have several .eh_frame sections, of either type, and bytes after a terminator.
llvm-mc-22 -triple=x86_64 -filetype=obj -o frames.o <<'EOF'
.macro function name, type, id
  .text
  .globl \name
\name: push %rax
  call *%rdi
  pop %rax
  ret
3:
  .section .eh_frame, "a", \type, unique, \id
  /* A CIE: PC-relative addresses, and the frame 16 bytes above %rsp, as it is at the call. */
1: .long 20, 0
  .byte 1, 'z', 'R', 0, 1, 0x78, 16, 1, 0x1b, 0x0c, 7, 16, 0x90, 1, 0, 0
  .long 20
2: .long 2b - 1b, \name - ., 3b - \name, 0, 0
.endm
function first, @progbits, 1
function second, @unwind, 2
.long 0, 0
.section .note.GNU-stack, "", @progbits
EOF
compile main.cc <<'EOF'
extern "C" void first(void (*)()), second(void (*)());
int main() {
  try { first([] { second([] { throw 7; }); }); } catch (int code) { return code != 7; }
  return 1;
}
EOF
link_cxx main frames.o main.o
run ./main
expect_count 1 'ZERO terminator' readelf --debug-dump=frames main
