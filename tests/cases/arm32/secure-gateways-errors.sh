# An entry function that can have no working gateway is refused.
source "$TOP/tests/support/entry-functions.sh"
entry_functions good f

refused link_raw secure start.o good.o
expect_message 'gateways have no address.*\.gnu\.sgstubs.*--section-start'
secure_script other.ld '.nsc 0x10008000 : { *(.gnu*) }'
refused link_raw secure -T other.ld start.o good.o
expect_message 'gateways have no address'

# The jump is four bytes into the veneer, and reaches back 16 MiB from four bytes past itself.
secure_script far.ld '.gnu.sgstubs 0x10ffffe0 : { *(.gnu.sgstubs) }'
link_raw secure -T far.ld good.o start.o
expect 'b\.w\s+10000000 ' objdump -d -j .gnu.sgstubs secure
secure_script far.ld '.gnu.sgstubs 0x11000000 : { *(.gnu.sgstubs) }'
refused link_raw far -T far.ld good.o start.o
expect_message 'good\.o.* f at 0x10000000 is out of the reach of its gateway at 0x11000000'

echo 'SECTIONS { /DISCARD/ : { *(.text.f) } }' >discard.ld
refused link_raw lost -T discard.ld -T secure.ld start.o good.o
expect_message 'entry function f is discarded'

refused link_raw none -T secure.ld start.o --cmse-implib --out-implib=none.lib
expect_message 'no object defines a secure entry function'

# refused_source SOURCE PATTERN [OBJECT]
refused_source() {
  secure_assemble bad.s <<<"$1"
  refused link_raw bad -T secure.ld start.o bad.o "${@:3}"
  expect_message "bad\.o.*$2"
}
refused_source "$(functions __acle_se_f) bxns lr" 'no object defines it as a global'
refused_source "f: $(functions __acle_se_f) bxns lr" 'no object defines it as a global'
refused_source "__acle_se_f: $(functions f) bxns lr" '__acle_se_f is local'
refused_source ".globl f; f: $(functions __acle_se_f) bxns lr" 'not both functions'
refused_source ".globl __acle_se_f; __acle_se_f: $(functions f) bxns lr" 'not both functions'
secure_assemble plain.s <<<"$(functions f) nop; bx lr"
refused_source "$(functions f __acle_se_f) bxns lr; .weak f" 'plain\.o.* without a gateway' plain.o

secure_assemble old.s -mcpu=cortex-m3 <<<"$(functions _start f __acle_se_f) bx lr"
refused link_raw old -T secure.ld old.o
expect_message 'old\.o.* f needs a secure gateway.*Armv8-M'
