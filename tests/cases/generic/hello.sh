# The smallest real program runs as every kind of executable.
compile main.c <<'EOF'
#include <stdio.h>
int main(void) { puts("hello"); }
EOF
for kind in $(output_kinds); do
  link main "$kind" main.o
  expect_output hello ./main
  case $kind in
  -pie | -static-pie) expect 'Type: +DYN' readelf -h main ;;
  *) expect 'Type: +EXEC' readelf -h main ;;
  esac
  case $kind in
  -static*) expect_no INTERP readelf -l main ;;
  *) expect INTERP readelf -l main ;;
  esac
done
