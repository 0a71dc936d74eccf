# 50,000 inputs need few descriptors, and inputs may outnumber the mappings that Linux allows.
compile start.s <"$TOP/tests/support/exit.s"
compile part.s <<<'.data; .byte 1'
seq -f 'part%g.o' 50000 >list
# shellcheck disable=SC2016
xargs -n 200 sh -c 'tee "$@" <part.o >copy.o' sh <list
prlimit --nofile=256 "$LINKER" --threads=64 -o program start.o @list
run ./program
expect_equal "$(section_size program .data)" 50000

truncate -s 66000 part.o # Large enough to be mapped.
yes part.o | head -n 66000 >list
link_raw program start.o @list
expect_equal "$(section_size program .data)" 66000
