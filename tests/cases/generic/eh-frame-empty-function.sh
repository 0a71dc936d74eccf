# A frame of length zero shares its address with a real function, and must not hide that one's frame.
# needs: c++ eh-frame
compile empty.s <<<$'.text\n.cfi_startproc\n.cfi_endproc'
compile thrower.cc <<<'void thrower() { throw 7; }'
compile main.cc <<'EOF'
void thrower();
int main() { try { thrower(); } catch (int code) { return code != 7; } return 1; }
EOF
link_cxx main main.o empty.o thrower.o empty.o
run ./main
# The same, with the empty frame's section placed first but its object last.
compile early.s <<<$'.section .text.unlikely, "ax", %progbits\n.cfi_startproc\n.cfi_endproc'
link_cxx main thrower.o main.o early.o
run ./main
# And directly before the function, which comes from an earlier object.
compile first.s <<<$'.section .text.sorted.1, "ax", %progbits\n.cfi_startproc\n.cfi_endproc'
compile second.cc <<<'[[gnu::section(".text.sorted.2")]] void thrower() { throw 7; }'
link_cxx main second.o main.o first.o -Wl,--sort-section=name
run ./main
