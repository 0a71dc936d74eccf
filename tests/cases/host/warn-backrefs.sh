# --warn-backrefs warns of exactly the orders that GNU ld refuses.
compile main.s <<<$'.globl _start\n_start: call high'
compile high.s <<<$'.globl high\nhigh: call low'
compile low.s <<<$'.globl low\nlow: call lowest'
compile lowest.s <<<$'.globl lowest\nlowest: call low'
archive libhigh.a high.o
archive liblow.a lowest.o low.o
echo 'GROUP(liblow.a libhigh.a)' >group.ld

accepted() {
  ld.bfd -o main "$@"
  link_raw main --warn-backrefs "$@"
}
rejected() {
  fails ld.bfd -o main "$@"
  warned link_raw main --warn-backrefs "$@"
  expect_count 1 warning messages
}
accepted main.o libhigh.a liblow.a
accepted main.o liblow.a libhigh.a liblow.a
accepted main.o --start-group liblow.a libhigh.a --end-group
accepted main.o group.ld
accepted -u low liblow.a main.o libhigh.a
rejected libhigh.a main.o liblow.a
rejected main.o '-(' liblow.a '-)' '-(' libhigh.a '-)'
rejected main.o liblow.a libhigh.a
expect_message 'backward reference: low in libhigh\.a\(high\.o\) refers to liblow\.a\(low\.o\)'
link_raw main main.o liblow.a libhigh.a --warn-backrefs --warn-backrefs-exclude='*low.a'
link_raw main main.o liblow.a libhigh.a
