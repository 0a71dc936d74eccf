# A secure image and its import library are GNU ld's, in the order of the veneers and their padding.
source "$TOP/tests/support/entry-functions.sh"

# expect_gnu_image STEM ARGUMENT...: leaves the library in STEM.lib.
expect_gnu_image() {
  link_raw ours "${@:2}" --cmse-implib --out-implib="$1.lib"
  binutil ld.bfd -o gnu "${@:2}" --cmse-implib --out-implib=gnu.lib 2>gnu.log
  objcopy -O binary ours
  objcopy -O binary gnu
  cmp ours gnu
  diff <(readelf -s "$1.lib" | cut -d: -f2 | sort) <(readelf -s gnu.lib | cut -d: -f2 | sort)
}

# So many names share some of the buckets of GNU ld's table.
entry_functions many service_{1..150} get_{a..z}
entry_functions others {read,write}_{1..60}_bytes
secure_assemble caller.s <<<"$(functions caller) bl get_a; b.w get_b; .word get_c; .weak caller"
objects=(start.o many.o caller.o others.o)
expect_gnu_image first -T secure.ld "${objects[@]}"
expect_gnu_image collected -T secure.ld "${objects[@]}" --gc-sections -e _start

entry_functions others {write,erase}_{1..60}_bytes
warned expect_gnu_image second -T secure.ld "${objects[@]}" --in-implib=first.lib

# With this many, GNU ld's table grows twice.
entry_functions crowd f{1..3100}
expect_gnu_image crowd -T secure.ld start.o crowd.o

# The veneers come last in their section, wherever its rule is, and even without one.
entry_functions few alpha beta gamma
after='.after : { LONG(end) LONG(.) }'
for contents in '*(.gnu.sgstubs*) end = .;' '. = ALIGN(32); end = .;' \
  'LONG(1) KEEP(*(.gnu.sgstubs*)) LONG(2) end = .;'; do
  secure_script odd.ld ".gnu.sgstubs : ALIGN(4) { $contents } =0xff $after"
  expect_gnu_image few -T odd.ld start.o few.o
done
