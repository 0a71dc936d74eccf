# Members' constructors run in the order in which they were extracted, and the first member to be
# extracted gives the COMDAT group.
cat >member.c <<'EOF'
int puts(const char *);
#define TEXT(name) #name
#define NAME(name) TEXT(name)
__attribute__((constructor)) static void announce(void) { puts(NAME(SELF)); }
void NEXT(void);
void SELF(void) { NEXT(); }
__asm__(".pushsection .rodata.owner, \"aG\", %progbits, owner, comdat\n"
        ".weak owner; owner: .asciz \"" NAME(SELF) "\"; .popsection");
EOF
cc -c member.c -DSELF=high -DNEXT=middle -o high.o
cc -c member.c -DSELF=middle -DNEXT=low -o middle.o
cc -c member.c -DSELF=low -DNEXT=bottom -o low.o
archive lib.a low.o middle.o high.o
compile main.c <<'EOF'
int puts(const char *);
__attribute__((weak)) extern const char owner[];
void high(void);
void bottom(void) {}
int main(void) { high(); puts(owner); }
EOF
link main main.o lib.a
expect_output $'high\nmiddle\nlow\nhigh' ./main
