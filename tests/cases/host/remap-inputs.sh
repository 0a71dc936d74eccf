# --remap-inputs replaces or drops inputs, whether they are named or searched for.
compile start.s <"$TOP/tests/support/exit.s"
compile old.s <<<'old:'
compile new.s <<<'new:'
archive libold.a old.o
link_raw out absent.o -L. -lold --remap-inputs 'abs*=start.o' --remap-inputs '*/libold.a=new.o'
expect new nm out
run ./out

# The first rule that matches wins.
link_raw out start.o old.o --remap-inputs 'o*=new.o' --remap-inputs old.o=absent.o \
  --remap-inputs 'o*=absent.o'
expect new nm out

: >empty
printf '# Rules\r\nold.o=new.o\r\nnew.o\tempty' >rules
link_raw out start.o old.o new.o --remap-inputs-file rules
expect_count 1 'new|old' nm out

iconv -t UTF-16LE rules >wide
refused link_raw bad start.o old.o --remap-inputs-file wide
expect_message 'wide: .*zero byte'
refused link_raw bad start.o --remap-inputs start.o=absent.o
expect_message 'cannot open absent\.o'
refused link_raw bad start.o --remap-inputs start.o
expect_message 'expected GLOB=FILE'
