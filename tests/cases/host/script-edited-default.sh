# glibc's build takes the script that --verbose prints, and adds to the lines with .dynbss and .jcr.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
"$LINKER" -shared -z relro --verbose | script_between_rules |
  sed -e '/\*(\.dynbss)/a pointers_start = .; *(pointers) pointers_end = .;' \
    -e '/\*(\.jcr)/a tables : { *(tables) }' >edited.ld
compile library.s <<'EOT'
.section pointers, "aw", @nobits
.zero 24
.section tables, "aw"
.quad 1
EOT
link library.so -shared library.o -Wl,-z,relro,-T,edited.ld
expect_no '\] pointers ' readelf -S library.so
expect_true "$(symbol_address library.so pointers_end) - $(symbol_address library.so pointers_start) == 24"
read -r _ start _ size _ < <(segments library.so GNU_RELRO)
tables=$(section_address library.so tables)
expect_true "$start <= $tables && $tables < $start + $size"
