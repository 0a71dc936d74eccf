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

# make would read these as an assignment, a pattern, an order-only list, a glob or a group.
touch -d 2001-01-01 x1.o f.o
for name in 'os=linux.o' 'a%b.o' 'a|b.o' 'x[1].o' 'x&'; do
  for more in '' f.o; do
    cp f.o "$name"
    link_raw "$name.out" -shared -z muldefs "$name" $more --dependency-file=main.d
    # shellcheck disable=SC2016
    printf 'include main.d\n.DEFAULT_GOAL := $(wildcard *.out)\n%%.out:\n\t@echo stale\n' >Makefile
    touch -d 2001-01-01 "$name"
    touch -d 2002-01-01 "$name.out"
    expect_no stale make -r
    touch "$name"
    expect stale make -r
    rm "$name.out"
  done
done
# Beside a plain name, such a path stays as ninja reads it.
link_raw main -shared -z muldefs os=linux.o f.o --dependency-file=main.d
expect '^  os=linux\.o$' cat main.d

cp f.o $'new\nline.o'
refused link_raw other "$odd" $'new\nline.o' --dependency-file=other.d
expect_message 'a makefile cannot name'
refused link_raw other "$odd" --dependency-file=other.d
[[ ! -e other.d ]] || fail 'a failed link wrote its dependencies'
