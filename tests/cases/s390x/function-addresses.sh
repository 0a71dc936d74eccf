# The instruction, not the relocation's type, says whether code calls a function or takes its
# address. GCC takes addresses with @PLT, and calls weak functions without it.
compile code.s <<'EOF'
.globl address_of_f, call_f
address_of_f: larl %r2,f@PLT
  br %r14
call_f: .reloc .+2, R_390_PC32DBL, f+2
  jg .
EOF
shared_library libf.c <<<'int f(void) { return 42; } void *f_in_library(void) { return f; }'
compile main.c -fno-pic <<'EOF'
void *address_of_f(void), *f_in_library(void);
int call_f(void);
int main(void) { return call_f() != 42 || address_of_f() != f_in_library(); }
EOF
link main -no-pie main.o code.o libf.so
run ./main

# A library has no canonical PLT entries, so both go to its own entry.
link libcode.so -shared code.o libf.so
expect_no TEXTREL readelf -d libcode.so
compile caller.c <<'EOF'
int (*address_of_f(void))(void), call_f(void);
int main(void) { return call_f() != 42 || address_of_f()() != 42; }
EOF
link caller caller.o libcode.so -Wl,-rpath-link,.
run ./caller
