# What describes an earlier link's output does not pass for a description of this one.
compile start.s <"$TOP/tests/support/exit.s"
link_raw partial.o -r start.o --build-id=0x01234567 --package-metadata='{"name":"old"}'
echo stale >stale
objcopy --add-gnu-debuglink=stale --add-section=.gdb_index=stale --add-section=.gnu_debugdata=stale \
  partial.o
link_raw plain partial.o
expect_no 'build-id|gdb_index|gnu_debug' readelf -S plain
expect '"old"' readelf -n plain
link_raw labelled partial.o --build-id=0x89abcdef --package-metadata='{"name":"new"}'
expect_count 2 '89abcdef|"new"' readelf -n labelled
expect_no '01234567|"old"' readelf -n labelled
run ./labelled

# A string table for tools is not one of those.
compile notes.s <<<'.section .annobin.notes, "MS", @3, 1; .asciz "hardened"'
link_raw annotated start.o notes.o notes.o
expect_count 1 hardened readelf -p .annobin.notes annotated
