# --dependency-file names every file that was read, in a form that make reads back.
odd="a b#c\$d:e.o"
compile main.s <<<$'.globl _start\n_start: call f'
compile f.s <<<$'.globl f\nf: ret'
mv main.o "$odd"
ar rcT libthin.a f.o
echo 'INPUT(-lthin)' >inputs.ld
echo '{ local: *; };' >versions
inputs=("$odd" inputs.ld libthin.a f.o versions)
link_raw main "$odd" -L. inputs.ld --version-script=versions --dependency-file=main.d
expect_count 5 ':$' cat main.d

printf 'include main.d\nmain:\n\t@echo stale\n' >Makefile
for input in "${inputs[@]}"; do
  touch -d 2001-01-01 "${inputs[@]}"
  touch -d 2002-01-01 main
  expect_no stale make -r main
  touch "$input"
  expect stale make -r main
done

cp f.o $'new\nline.o'
refused link_raw other "$odd" $'new\nline.o' --dependency-file=other.d
expect_message 'a makefile cannot name'
refused link_raw other "$odd" --dependency-file=other.d
[[ ! -e other.d ]] || fail 'a failed link wrote its dependencies'
