# No descriptor is kept for an input, and an input may be a pipe.
compile start.s <"$TOP/tests/support/exit.s"
compile part.s <<<'.data; .byte 1; .section .unused,"e"; .zero 70000'
tee part{1..300}.o <part.o >copy.o
prlimit --nofile=64 "$LINKER" "${LINKER_FLAGS[@]}" -o program <(cat start.o) part{1..300}.o
run ./program
expect_equal "$(section_size program .data)" 300
