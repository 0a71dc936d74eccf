# A script for another machine is refused. With no object to tell the machine, the script does.
compile start.s <"$TOP/tests/support/exit.s"
echo 'OUTPUT_ARCH(arm)' >arm.ld
refused link_raw bad start.o -T arm.ld
expect_message 'arm\.ld:1:.*is for arm.*OUTPUT_ARCH\(i386:x86-64\)'
as_lld link_raw main start.o -T arm.ld
run ./main
link_raw data.o -r -T arm.ld -b binary arm.ld
expect 'Machine: +ARM' readelf -h data.o
