# Thousands of exact names and globs each pick the right symbols.
awk 'BEGIN { print ".data"; for (i = 0; i < 20000; i++) printf ".globl s%d_x\ns%d_x: .byte 0\n", i, i }' |
  compile lib.s
awk 'BEGIN {
  print "EXACT { global:"; for (i = 0; i < 20000; i += 4) printf "s%d_x;\n", i
  print "}; GLOB { global:"; for (i = 1; i < 20000; i += 10) printf "s%d_*;\n", i
  print "local: *; };"
}' >lib.map
link_raw lib.so -shared lib.o --version-script=lib.map
expect_count 5000 '_x@@EXACT$' readelf --dyn-syms lib.so
expect_count 2000 '1_x@@GLOB$' readelf --dyn-syms lib.so
expect_count 7000 ' s[0-9]+_x' readelf --dyn-syms lib.so
