# Code that names a missing weak symbol from the place links at any address. The symbol's address is
# zero, and a call or a load that is reached faults.
compile start.s <<'EOF'
.weak missing
.hidden missing
.globl _start
_start: larl %r2,missing
  larl %r3,missing+6
  la %r2,0(%r2,%r3)
  lg %r1,0(%r15)
  cghi %r1,2
  jl 1f
  je 2f
  lgrl %r1,missing
  j 1f
2: brasl %r14,missing@PLT
1: svc 1
  bras %r14,missing@PLT
EOF
status_of() { (run "$@" &>/dev/null && echo 0) || echo $?; }
for flags in -no-pie -Ttext=0x500000000 '-pie --no-dynamic-linker'; do
  read -ra flags <<<"$flags"
  link_raw out start.o "${flags[@]}"
  expect_equal "$(status_of ./out)" 6
  expect_true "$(status_of ./out call) > 128"
  expect_true "$(status_of ./out load too) > 128"
done
