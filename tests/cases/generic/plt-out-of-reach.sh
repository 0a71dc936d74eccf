# On a 64-bit target the PLT's code reaches only some gigabytes. Slots further away are refused.
compile main.c -fPIC <<'EOF'
int f(void);
int g(void) { return f() + 1; }
EOF
link near.so -shared -nostdlib main.o
if ((WORD_SIZE == 8)); then
  refused link far.so -shared -nostdlib main.o -Wl,--section-start=.got.plt=0x400000000
  expect_message '\.plt cannot reach its slots in \.got\.plt'
fi
