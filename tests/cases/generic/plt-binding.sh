# Calls through the PLT work lazily and eagerly, and only eager binding needs every function to exist.
# needs: glibc
source_of() { for n in $(seq "$1"); do echo "int f$n(int x) { return x + $n; }"; done; }
source_of 300 | shared_library lib.c
{
  source_of 300 | sed 's/ {.*/;/'
  echo 'int main(int argc, char **argv) { int sum = 0;'
  printf 'sum = f%d(sum);\n' {1..299}
  echo 'return argc > 1 ? f300(0) : sum != 44850; }'
} | compile main.c
link lazy main.o lib.so -Wl,-z,lazy
link eager main.o lib.so -Wl,-z,now
run ./lazy
run ./eager
expect_no NOW readelf -d lazy
expect 'FLAGS.*NOW' readelf -d eager

source_of 299 | shared_library lib.c
run ./lazy
if run ./eager 2>complaint; then fail 'eager binding did not miss f300'; fi
expect f300 cat complaint
