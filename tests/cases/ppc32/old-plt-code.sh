# Code for the old BSS PLT runs, unless it calls into the GOT, which takes an executable GOT.
cat >main.c <<'EOF'
int value = 42, printf(const char *, ...);
int main(void) { printf("%d", value); }
EOF
recompile main.c -fPIC -mbss-plt
for kind in $(output_kinds); do
  link main "$kind" main.o
  expect_output 42 ./main
done

clang-22 --target=powerpc-linux-gnu -fpic -c main.c
refused link refused main.o
expect_message 'main\.o.*_GLOBAL_OFFSET_TABLE_.*-msecure-plt'
refused link refused main.o -Wl,--bss-plt
expect_message '--bss-plt.*-msecure-plt'
link main -static main.o -Wl,--bss-plt
expect_output 42 ./main

clang-22 --target=powerpc-linux-gnu -fpic -msecure-plt -c main.c
link main main.o -Wl,--bss-plt,--secure-plt
expect_output 42 ./main
