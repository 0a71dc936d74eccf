# An executable stack or a writable code segment is passed over, reported or refused, on request.
compile start.s <"$TOP/tests/support/exit.s"
compile nested.s -Wa,--execstack <<<'.data; .byte 0'
link_raw out start.o nested.o --no-warn-execstack --error-execstack
expect 'GNU_STACK .* RWE ' readelf -l out
warned link_raw out start.o -z execstack --warn-execstack
link_raw out start.o -z execstack --warn-execstack-objects
refused link_raw bad start.o nested.o --error-execstack
expect_message 'nested\.o.*executable'

link_raw out start.o nested.o -z noexecstack --error-rwx-segments
refused link_raw bad start.o nested.o -z noexecstack --error-rwx-segments -N
expect_message RWX

# lld ignores these requests, and builds that ask for lld make warnings fatal.
compile absolute.s <<<'.quad _start'
warned link_raw out start.o absolute.o -pie -z notext --warn-shared-textrel
as_lld link_raw out start.o absolute.o -pie -z notext --warn-shared-textrel
as_lld link_raw out start.o -N -z execstack --warn-execstack --warn-rwx-segments
