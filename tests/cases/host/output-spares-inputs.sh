# No file that a link writes may replace one that it reads, under whatever name.
mkdir in
compile start.s <"$TOP/tests/support/exit.s"
compile in/member.s <<<'nop'
compile broken.s <<<'call missing'
cp start.o in/
cd in || exit
archive libplain.a member.o
ar rcT thin.a member.o
echo 'INCLUDE included.ld' >script.ld
echo 'one = 1;' >included.ld
echo '{ local: *; };' >versions
echo _start | tee order >retained
echo 'absent.o=start.o' >rules
echo 'absent.o' >arguments
ln -s start.o symbolic
rm member.s
inputs=(--remap-inputs-file=rules @arguments -L. -lplain thin.a script.ld --version-script=versions
  --symbol-ordering-file=order --retain-symbols-file=retained)
link_raw ../program "${inputs[@]}"
cp -r . ../before

for name in * "$PWD/../in/start.o"; do
  refused link_raw "$name" "${inputs[@]}"
  expect_message 'that is the input'
done
for option in -Map --dependency-file --reproduce --why-extract --print-archive-stats --time-trace; do
  for name in symbolic arguments versions; do
    refused link_raw ../program "${inputs[@]}" $option=$name
    expect_message "to $name: that is the input"
  done
done
refused link_raw /dev/fd/5 "${inputs[@]}" 5<start.o

# These links fail before they come to read the file.
refused link_raw ../new "${inputs[@]}" ../broken.o --why-extract=order
refused link_raw ../new "${inputs[@]}" -labsent --reproduce=member.o
expect_message 'member\.o is no tar archive'
diff -r ../before .

# Another hard link to an input is just a name, and the input does not lose its own.
ln start.o hard
refused link_raw start.o "${inputs[@]}"
refused link_raw /dev/fd/5 "${inputs[@]}" 5<hard
link_raw hard "${inputs[@]}"
cmp start.o ../before/start.o
cmp hard ../program
