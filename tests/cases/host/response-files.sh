# Response files nest, mix with other arguments, and may be saved in any usual way.
compile start.s <<<'.globl _start; _start: jmp leave'
compile 'größe 1.s' < <(sed s/_start/leave/ "$TOP/tests/support/exit.s")
link_raw plain start.o 'größe 1.o' -z norelro
run ./plain

printf '\xef\xbb\xbf"größe 1".o\r\n@inner\r\n' >outer
printf -- '-z\tnorelro' >inner
link_raw nested start.o @outer
cmp plain nested
link_raw piped start.o @/dev/stdin < <(echo 'größe\ 1.o -z norelro')
cmp plain piped

echo @loop >loop
refused link_raw out start.o @loop
expect_message 'loop: response files nest'
refused link_raw out start.o @absent
expect_message absent

# Files that were joined keep their byte order marks, and pasted text has characters of its own.
compile start.s <"$TOP/tests/support/exit.s"
printf '\xef\xbb\xbf%s\r\n' start.o -s >joined
link_raw joined-program @joined
expect_no symtab readelf -S joined-program
printf 'start.o\xc2\xa0-s \xe2\x80\x93static -lc\xe2\x80\x8b' >pasted
refused link_raw bad @pasted
expect_message 'an unusual space \(U\+00A0\)' 'a dash \(U\+2013\)' 'a zero-width space'
