# Reports are published with the output, or not at all, so those beside a program describe it.
cc "$TOP/tests/support/forbid.c" -o forbid
cc -shared -fPIC "$TOP/tests/support/mishap.c" -o mishap.so
ASAN_OPTIONS+=:verify_asan_link_order=0
compile start.s <"$TOP/tests/support/exit.s"
compile added.s <<<'.globl added; added: nop'
compile overflow.s <<<'.reloc ., R_X86_64_PC32, _start + (1 << 40); .long 0'
archive libadded.a added.o
reports=(-Map=out/map --dependency-file=out/rule --size-report=out/size.json --time-trace=out/trace
  --why-extract=out/why --print-archive-stats=out/archives)
changed=(start.o -u added libadded.a "${reports[@]}")
mkdir out
link_raw out/program start.o "${reports[@]}"
cp -r out before

# What explains a failure is written beside what describes the old program.
refused link_raw out/program "${changed[@]}" overflow.o --reproduce=case.tar
expect_message 'the map of this link is in out/map\.failed'
expect added cat out/map.failed
expect added cat out/why.failed
expect 'overflow\.o' tar -tf case.tar
rm out/{map,why,archives}.failed
diff -r before out

# With no old program, it takes its own name.
refused link_raw fresh start.o added.o overflow.o -Map=fresh.map --dependency-file=fresh.d
expect added cat fresh.map
expect_equal "$(echo fresh*)" fresh.map

for option in --time-trace --reproduce; do
  refused link_raw out/program "${changed[@]}" $option=absent/file
  diff -r before out
done

# The output's name is taken by a directory only once all else is done.
for wrapper in '' './forbid renameat2' './forbid O_TMPFILE' './forbid linkat'; do
  # shellcheck disable=SC2086
  fails $wrapper "$LINKER" "${changed[@]}" -o out/program --reproduce=absent/file
  # shellcheck disable=SC2086
  fails $wrapper env LD_PRELOAD=./mishap.so MISHAP_COMMAND='mkdir out/taken' "$LINKER" \
    "${changed[@]}" -o out/taken --reproduce=out/new.tar --dependency-file=out/new.d
  expect_message 'out/taken: Is a directory'
  rmdir out/taken
  diff -r before out
done

# A report is replaced and not written to, but a symbolic link to it stays.
ln out/map cached
ln -s out/map link-to-map
link_raw out/program "${changed[@]}" -Map=link-to-map
cmp before/map cached
expect added cat out/map
expect_equal "$(ls -A out)" "$(ls -A before)"

refused link_raw same start.o -Map=./same
expect_message 'the output to same: the map goes there too'
refused link_raw link-to-map start.o -Map=link-to-map
cp out/program program
refused link_raw out/program start.o absent.o --reproduce=out/program
cmp program out/program
