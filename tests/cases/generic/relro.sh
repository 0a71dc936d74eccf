# RELRO is one range that ends on a page boundary, protects relocated constants and spares the rest.
compile main.c -fPIC <<'EOF'
#include <signal.h>
#include <unistd.h>
int writable = 1;
int *const constant[8] = {&writable};
static void caught(int number) { _exit(write(1, "protected", 9) != 9); }
int main(void) {
  writable++;
  signal(SIGSEGV, caught);
  int **volatile pointer = (int **)constant;
  *pointer = 0;
}
EOF
link main main.o -Wl,-z,norelro
expect_output '' ./main
expect_no GNU_RELRO readelf -l main

for page in 4096 16384 65536; do
  ((page >= ${LEAST_PAGE_SIZE:-0})) || continue
  link main main.o -Wl,-z,relro,-z,now,-z,max-page-size=$page,-z,common-page-size=$page
  expect_output protected ./main
  expect_count 1 GNU_RELRO readelf -l main
  read -r _ start _ size _ < <(segments main GNU_RELRO)
  expect_true "($start + $size) % $page == 0 && $(symbol_address main writable) >= $start + $size"
  expect_true "$start <= $(section_address main .dynamic)"
  expect_true "$(section_address main .dynamic) < $start + $size"
done
