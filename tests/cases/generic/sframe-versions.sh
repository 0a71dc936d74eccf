# Objects of every version of SFrame make one table, of the newest version among them.
# needs: sframe
compile walk.c -D_GNU_SOURCE -O1 -fno-omit-frame-pointer <"$TOP/tests/support/sframe/walk.c"
compile main.c -O1 -Wa,--gsframe <<<'int second(void); int main(void) { return second() * 2; }'
compile second.S -DVERSION=2 -DNAME=second -DCALLEE=third <"$TOP/tests/support/sframe/by-hand.S"
compile third.S -DVERSION=3 -DNAME=third -DCALLEE=walk <"$TOP/tests/support/sframe/by-hand.S"

link three main.o second.o third.o walk.o -rdynamic
expect_output 'version 3, 3 functions: third second main' ./three
link_raw all.o -r main.o second.o third.o
link again all.o walk.o -rdynamic
expect_output 'version 3, 3 functions: third second main' ./again

# Before binutils 2.45, version 2 counted from the table, and its readers know no other way.
cp second.o early.o
printf '\0' | overwrite early.o .sframe 3
for object_and_flags in second.o:05 early.o:01; do
  link two main.o "${object_and_flags%:*}" walk.o -rdynamic -Wl,--wrap=third,--defsym=__wrap_third=walk
  expect_output 'version 2, 2 functions: second main' ./two
  expect "^e2de02${object_and_flags#*:}" section_bytes two .sframe
done

cp third.o later.o
printf '\4' | overwrite later.o .sframe 2
warned link_raw lib.so -shared second.o later.o
expect_message 'later\.o:\(\.sframe\): this form of SFrame is unknown'
expect '^e2de0205.{8}01000000' section_bytes lib.so .sframe
as_lld link_raw lib.so -shared second.o later.o

cp third.o damaged.o
printf '\7' | overwrite damaged.o .sframe 44
refused link_raw bad.so -shared damaged.o
expect_message 'damaged\.o: damaged file: section \.sframe is no SFrame table'
link_raw lib.so -shared damaged.o --discard-sframe

far=(-e second -Ttext=0x100000000 --section-start=.sframe=0x400000)
link_raw far second.o third.o --defsym=walk=third "${far[@]}"
refused link_raw farther second.o --defsym=third=second "${far[@]}"
expect_message 'second\.o:\(\.sframe\): describes code more than 2 GiB away'
