# The survivors of folding are the same at any thread count, and there may be nothing to fold.
compile start.s <"$TOP/tests/support/exit.s"
link_raw out start.o --icf=all
run ./out

compile part.s <<'EOF'
.macro function
  .section .text.f\@, "ax"
  f\@: mov $\@ % 50, %eax; ret
.endm
.rept 500
  function
.endr
EOF
tee part{1..20}.o <part.o >copy.o
for threads in 1 4; do
  link_raw out$threads start.o part{1..20}.o --icf=all --threads=$threads --shuffle-tasks=$threads
done
cmp out1 out4
expect_equal "$(nm out4 | awk '/ t f/ { print $1 }' | sort -u | wc -l)" 50
