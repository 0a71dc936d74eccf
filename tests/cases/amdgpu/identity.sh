# Headers merge where "any" meets a choice, and every other difference is refused by name.
object() { compile "$1.s" "${@:2}" <<<s_endpgm; }
object any -mcpu=gfx90a
object xnack_on -mcpu=gfx90a:xnack+
object xnack_off -mcpu=gfx90a:xnack-
object sramecc_on -mcpu=gfx90a:sramecc+
object sramecc_off -mcpu=gfx90a:sramecc-
object member -mcpu=gfx900
object generic -mcpu=gfx9-generic
object older -mcpu=gfx90a -mcode-object-version=5
object pal -mcpu=gfx90a --target=amdgcn-amd-amdpal

merges() {
  link_raw out -shared "${@:2}"
  expect "Flags: +$1," readelf -h out
}
merges 0x53f any.o
merges 0xb3f any.o sramecc_off.o xnack_on.o
merges 0xe3f xnack_off.o sramecc_on.o any.o
merges 0x1000151 generic.o
echo data >blob
merges 0x53f -b binary blob -b default any.o
link_raw out -shared -m elf64_amdgpu pal.o
expect 'OS/ABI: +AMDGPU - PAL' readelf -h out

conflict() {
  refused link_raw bad -shared "${@:2}"
  expect_message "$1"
}
conflict 'xnack_off\.o: incompatible xnack: off, but on in xnack_on\.o' any.o xnack_on.o xnack_off.o
conflict 'sramecc_on\.o: incompatible sramecc: on, but off' sramecc_off.o sramecc_on.o
conflict 'member\.o: incompatible processor.*any\.o.*-mcpu' any.o member.o
conflict 'generic\.o: incompatible processor' member.o generic.o
conflict 'older\.o: incompatible ABI version.*-mcode-object-version' any.o older.o
conflict 'pal\.o: incompatible OS ABI.*--target' any.o pal.o
