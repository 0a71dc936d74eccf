# With --gdwarf-sections, GNU as gives each section of code its own piece of the table of lines.
# needs: gcc
for name in first second; do
  printf 'int %s(void) { return 1; }\n\nint %s_too(void) { return 2; }\n' $name $name |
    compile $name.c -gdwarf-4 -ffunction-sections -Wa,--gdwarf-sections
done
expect '\.debug_line\.text\.first_too' readelf -S first.o
link_raw out first.o second.o -e first
expect_count 1 '\.debug_line' readelf -S out
for name in first second; do
  expect "$name\.c:3\$" binutil addr2line -e out "$(printf %x "$(symbol_address out ${name}_too)")"
done
