# The output needs the latest processor and every unit that any object needs.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
compile old.c -mv60 <<<'void _start(void) {}'
compile vector.c -mv66 -mhvx <<<'int vector;'
compile new.c -mv73 <<<'int new;'
compile tiny.c -mv67t <<<'int tiny;'
link_raw out old.o new.o tiny.o vector.o
expect 'Flags: +0x73\b' readelf -h out
expect_count 1 '\.hexagon\.attributes +HEXAGON_ATTRIBUTES' readelf -S out
attributes() { readelf -A "$1" | awk '$1 == "Value:" { v = $2 } $1 == "TagName:" { n = $2 } /}/ && n { print n, v; n = "" }'; }
expect '^arch 73$' attributes out
expect '^hvx_arch 66$' attributes out
expect '^audio 1$' attributes out
link_raw out tiny.o old.o
expect 'Flags: +0x8067\b' readelf -h out

link_raw out -m hexagonelf -march=hexagon -mcpu=hexagonv67t -G 0 -call_shared old.o tiny.o
warned link_raw out -mcpu=hexagonv67 old.o new.o
expect_message 'new\.o.*hexagonv73.*hexagonv67'
for version in 68 71t 81; do link_raw out -m hexagonelf -mv$version old.o tiny.o; done
warned link_raw out -mv67 old.o new.o
expect_message 'new\.o: is for hexagonv.*the link is for hexagonv67'
as_lld link_raw out -mcpu=hexagonv67 old.o new.o
refused link_raw bad -mcpu=pentium old.o
expect_message 'mcpu=pentium: unknown processor'
refused link_raw bad -march=arm old.o
expect_message 'march=arm'

printf '\xff' | overwrite new.o .hexagon.attributes 1
refused link_raw bad old.o new.o
expect_message 'new\.o: damaged.*attributes'

echo 'int host;' | gcc -xc -c - -o host.o
refused link_raw bad old.o host.o
expect_message 'host\.o.*incompatible with Hexagon'
