# Once many directories have been searched they are listed instead, and the same files are found.
compile start.s <"$TOP/tests/support/exit.s"
mkdir d{1..100} d70/inner
for n in {1..100}; do
  echo '!<arch>' >"d$n/libempty$n.a"
  echo "-Ld$n -Labsent$n -lempty$n -Ld1"
done >arguments

# found PATH...: each is a script whose one symbol tells which file was read.
found() { for path; do echo "${path//[\/.]/_} = 1;" >"$path"; done; }
found d30/libfirst.a d60/libfirst.so d40/libboth.{a,so} d50/libstatic.{a,so} d20/exact d80/exact \
  d70/inner/deep d10/libCase.a d90/libcase.a d55/named
mkdir later
found later/liblater.a
echo 'INPUT(named) SEARCH_DIR(later) INPUT(-llater)' >more.ld

link_raw out start.o @arguments -lfirst -lboth -l:exact -l:inner/deep -lcase more.ld -Bstatic -lstatic
expect_equal "$(nm out | awk '$3 ~ /^(d[0-9]|later)/ { print $3 }' | paste -sd ' ')" \
  'd20_exact d30_libfirst_a d40_libboth_so d50_libstatic_a d55_named d70_inner_deep d90_libcase_a later_liblater_a'

refused link_raw bad start.o @arguments -lmissing
expect_message 'cannot find -lmissing'
