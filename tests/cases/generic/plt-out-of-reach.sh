# On a 64-bit target the PLT's code reaches only some gigabytes. Slots further away are refused.
compile main.c -fPIC <<'EOF'
int f(void);
int g(void) { return f() + 1; }
EOF
link near.so -shared -nostdlib main.o
if ((WORD_SIZE == 8)); then
  code=.plt slots=.got.plt
  [[ $TARGET != ppc64le ]] || code=.glink slots=.plt
  refused link far.so -shared -nostdlib main.o -Wl,--section-start=$slots=0x400000000
  expect_message "$code cannot reach its slots in $slots"
fi
