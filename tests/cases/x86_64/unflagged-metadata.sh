# Sections that mean something by their name alone, as older compilers write them.
compile main.c <<<'int f(void); int main(void) { return f(); }'

# A list of patchable functions that does not say whose entries it holds survives collection.
compile patchable.s <<'EOF'
.text; .globl f; f: nop; xor %eax, %eax; ret
.section __patchable_function_entries, "aw"; .quad f
EOF
link main -no-pie main.o patchable.o -Wl,--gc-sections
run ./main
expect_equal "$(section_size main __patchable_function_entries)" 8

# A function's jump table goes with its code, though the copy that wins has no table.
compile plain.s <<<'.section .gnu.linkonce.t.f, "ax"; .weak f; f: xor %eax, %eax; ret'
compile switch.s <<'EOF'
.section .gnu.linkonce.t.f, "ax"; .weak f; f: jmp *table(%rip); 1: xor %eax, %eax; ret
.section .gnu.linkonce.r.f, "a"; table: .quad 1b
EOF
link main -no-pie main.o plain.o switch.o
run ./main
link main -no-pie main.o switch.o plain.o
run ./main

# A link warning counts even if C has made its section a loaded one.
compile old.c <<'EOF'
static const char text[] __attribute__((used, section(".gnu.warning.f"))) = "f is obsolete";
int f(void) { return 0; }
EOF
warned link main main.o old.o
expect_message 'f is obsolete'

# GCC's early debug information for LTO shares macro tables too.
compile macros.s <<'EOF'
.section .gnu.debuglto_.debug_macro, "e"; .long shared
.section .gnu.debuglto_.debug_macro, "eG", @progbits, wm4.header, comdat; shared: .byte 0
EOF
cp macros.o copy.o
link_raw both.o -r macros.o copy.o
expect_count 2 'R_X86_64_32 +0+ shared' readelf -r both.o
