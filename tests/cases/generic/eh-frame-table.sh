# The output has one frame for each live function, one terminator, and a header that counts them.
# needs: eh-frame
for name in one two; do
  compile $name.c -O1 -fPIC -ffunction-sections -fasynchronous-unwind-tables <<EOF
int $name(void) { return 1; }
__attribute__((visibility("hidden"))) int dead_$name(void) { return 2; }
EOF
done
compile terminator.s <<<$'.section .eh_frame, "a", %progbits\n.long 0'
link_raw lib.so -shared --gc-sections --eh-frame-hdr one.o terminator.o two.o terminator.o
frames=(command readelf --debug-dump=frames lib.so)
expect_count 2 ' FDE ' "${frames[@]}"
expect_count 1 ' CIE$' "${frames[@]}"
expect_count 1 'ZERO terminator' "${frames[@]}"
for name in one two; do
  expect "FDE .* pc=0*$(printf %x "$(symbol_address lib.so $name)")\.\." "${frames[@]}"
done
expect_equal "$(section_size lib.so .eh_frame_hdr)" $((12 + 2 * 8))
read -r _ address _ < <(segments lib.so GNU_EH_FRAME)
expect_equal "$address" "$(section_address lib.so .eh_frame_hdr)"
