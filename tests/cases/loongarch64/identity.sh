# Objects must agree on their calling convention, and other ABIs are refused by name.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
assemble double.s <<<'function _start; ret'
assemble soft.s -mabi=lp64s -mfpu=none <<<'function soft; ret'
assemble data.s -mabi=lp64s -mfpu=none <<<'.data; .word 1'
link_raw main -m elf64loongarch data.o double.o
expect 'Flags: +0x43' readelf -h main
link_raw soft soft.o -e soft
expect 'Flags: +0x41' readelf -h soft
refused link_raw bad double.o soft.o
expect_message 'soft\.o: was compiled for -mabi=lp64s, but double\.o for -mabi=lp64d'

cp double.o future.o
printf '\x83' | dd of=future.o bs=1 seek=48 conv=notrunc status=none
refused link_raw bad future.o
expect_message 'future\.o: .*reserves'

echo 'OUTPUT_FORMAT(elf64-loongarch) OUTPUT_ARCH(loongarch)' >names.ld
link_raw named double.o names.ld

llvm-mc-22 -triple=loongarch32 -filetype=obj -o narrow.o <<<nop
refused link_raw bad narrow.o
expect_message 'narrow\.o: is for LoongArch32, which skald does not support'
refused link_raw bad double.o narrow.o
expect_message 'narrow\.o: is incompatible with LoongArch 64: it is for LoongArch32'
refused link_raw bad -m elf32loongarch double.o
expect_message '-m elf32loongarch is for LoongArch32'

for refusal in SOP_PUSH_PCREL:obsolete PCADD_HI20:LoongArch32; do
  assemble old.s <<<"function _start; .reloc ., R_LARCH_${refusal%:*}, _start; nop"
  refused link_raw bad old.o
  expect_message "R_LARCH_${refusal%:*} .*${refusal#*:}"
done
