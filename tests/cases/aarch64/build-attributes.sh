# Build attributes and GNU properties say the same things, and objects may use either.
# object NAME SOURCE...
object() { printf '%s\n' "${@:2}" ret | llvm-mc-22 -triple=aarch64 -filetype=obj -o "$1.o"; }
features() { echo '.aeabi_subsection aeabi_feature_and_bits, optional, uleb128' && printf '.aeabi_attribute %s, 1\n' "$@"; }
schema() { printf '.aeabi_subsection aeabi_pauthabi, required, uleb128\n.aeabi_attribute 1, %s\n.aeabi_attribute 2, %s\n' "$@"; }
# note TYPE SIZE VALUES
note() { echo ".pushsection .note.gnu.property, \"a\"; .balign 8; .long 4, 8 + ($2 + 7) / 8 * 8, 5; .asciz \"GNU\"; .long $1, $2; .quad $3; .popsection"; }

object all "$(features 0 1 2)"
object bti "$(features 0)" '.aeabi_subsection anon_hints, optional, ntbs' '.aeabi_attribute 1, "x"'
object noted "$(note 0xc0000000 4 5)"
object plain
link_raw out.so -shared all.o noted.o -z bti-report=error
expect 'feature: BTI, GCS$' llvm-readelf-22 -n out.so
expect AARCH64_BTI_PLT readelf -d out.so
expect_no attributes readelf -S out.so
link_raw out.so -shared all.o plain.o
expect_no BTI llvm-readelf-22 -n out.so

# A partial link gives the result in both forms, for any linker to read.
link_raw part.o -r all.o bti.o noted.o
expect 'feature: BTI$' llvm-readelf-22 -n part.o
expect_equal "$(llvm-readelf-22 -A part.o | awk '/Tag_Feature/ { print $NF }' | paste -sd ' ')" '1 0 0'
link_raw out.so -shared part.o
expect 'feature: BTI$' llvm-readelf-22 -n out.so
link_raw part.o -r all.o plain.o
link_raw out.so -shared part.o
expect_no BTI llvm-readelf-22 -n out.so

# Older linkers join the sections end to end, and nothing tells that plain.o had none.
for name in all bti; do llvm-objcopy-22 --dump-section .ARM.attributes=$name.bin $name.o; done
cat all.bin bti.bin >joined.bin
llvm-objcopy-22 --update-section .ARM.attributes=joined.bin all.o joined.o
link_raw out.so -shared joined.o
expect_no BTI llvm-readelf-22 -n out.so

object signed "$(schema 42 7)"
object alike "$(note 0xc0000001 16 '42, 7')"
object unlike "$(schema 42 8)"
link_raw part.o -r signed.o alike.o plain.o
link_raw out.so -shared part.o
expect 'platform 0x2a.*version 0x7' llvm-readelf-22 -n out.so
refused link_raw bad -shared alike.o unlike.o
expect_message 'unlike\.o.*version 0x8.*alike\.o.*version 0x7'
refused link_raw bad -shared plain.o signed.o -z pauth-report=error
expect_message 'plain\.o.*PAuth'

object future '.aeabi_subsection aeabi_future, required, uleb128' '.aeabi_attribute 1, 1'
refused link_raw bad -shared future.o
expect_message 'future\.o.*required.*aeabi_future'
printf '\xff' | overwrite all.o .ARM.attributes 1
refused link_raw bad -shared all.o
expect_message 'all\.o.*damaged'
