# GCC's plugin is shown native objects with IR for an accelerator, and what it adds is linked.
# A script stands in for the accelerator's compiler.
mkdir -p tools/accel/nvptx-none
compile image.c <<<'int puts(const char *); __attribute__((constructor)) void load(void) { puts("image"); }'
cat >tools/accel/nvptx-none/mkoffload <<EOF
#!/bin/sh
cp "$PWD/image.o" "\$(sed -n '/^-o\$/{n;p}' "\${1#@}")"
EOF
chmod +x tools/accel/nvptx-none/mkoffload
compile main.c -fopenmp -foffload=nvptx-none <<'EOF'
int main(void) {
  int status = 1;
#pragma omp target map(tofrom : status)
  status = 0;
  return status;
}
EOF
link main -no-pie -Btools/ -fopenmp -foffload=nvptx-none main.o
expect_output image ./main
