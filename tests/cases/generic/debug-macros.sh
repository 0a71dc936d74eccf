# Macro tables that -g3 shares through groups are kept once, and every unit imports the kept copy.
# needs: gcc
echo '#define SHARED_MACRO 1' >shared.h
for compression in none zlib-gnu; do
  compile one.c -g3 -gz=$compression \
    <<<$'#include "shared.h"\nint one(void) { return 0; }'
  compile main.c -g3 -gz=$compression \
    <<<$'#include "shared.h"\nint one(void); int main(void) { return one(); }'
  link main main.o one.o
  run ./main
  expect_count 1 'macro : __STDC__ ' readelf --debug-dump=macro main
  expect DW_MACRO_import readelf --debug-dump=macro main
  expect_no 'DW_MACRO_import - offset : (0x)?0$' readelf --debug-dump=macro main
done
