# Other ABIs, conflicting conventions and unsupported types are refused by name.
compile start.s <<<'.globl _start; _start: blr'
link_raw start start.o
expect 'Flags:.*abiv2' readelf -h start

binutil as -o old.o <<<'.abiversion 1; bl .missing'
refused link_raw bad start.o old.o
expect_message 'old\.o.*ELFv1.*-mabi=elfv2'
binutil ld.bfd -shared -o libold.so "$(binutil as -o data.o <<<'.abiversion 1' && echo data.o)"
refused link_raw bad start.o libold.so
expect_message 'libold\.so.*ELFv1'
binutil as -mbig -o big.o <<<'nop'
for arguments in 'big.o' 'start.o big.o' '-m elf64ppc big.o'; do
  read -ra arguments <<<"$arguments"
  refused link_raw bad "${arguments[@]}"
  expect_message 'big-endian 64-bit PowerPC \(ELFv1'
done

compile ibm.c -mabi=ibmlongdouble <<<'long double ibm(long double x) { return x; }'
compile ieee.c -mabi=ieeelongdouble -Wno-psabi <<<'long double ieee(long double x) { return x; }'
link_raw joined.o -r start.o ieee.o
expect '128-bit IEEE long double' readelf -A joined.o
refused link_raw bad joined.o ibm.o
expect_message 'ibm\.o.*-mabi=ibmlongdouble.*joined\.o.*-mabi=ieeelongdouble'
link_raw mixed joined.o ibm.o --no-warn-mismatch

for type in ADDR64_LOCAL PLTGOT16 DTPMOD64 REL14_BRTAKEN JMP_SLOT; do
  compile type.s <<<".reloc ., R_PPC64_$type, _start; .quad 0"
  refused link_raw bad start.o type.o
  expect_message "type\\.o.*R_PPC64_$type\\b"
done

compile base.s <<<'.data; .quad .TOC.@tocbase, .TOC.'
link_raw base start.o base.o
bytes=$(section_bytes base .data)
expect_equal "${bytes:0:16}" "${bytes:16}"
refused link_raw bad -pie start.o base.o
expect_message 'R_PPC64_TOC\b.*PIE'
