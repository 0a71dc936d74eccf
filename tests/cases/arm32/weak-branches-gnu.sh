# An ARM branch to an undefined weak function becomes the no-op that GNU ld writes.
for architecture in armv4t armv7-r; do
  compile main.s -march=$architecture -mfloat-abi=soft <<<'.arm; .weak w; bl w; b w; beq w; blne w'
  link_raw ours main.o -e 0
  binutil ld.bfd main.o -e 0 -o gnu
  expect_equal "$(section_bytes ours .text)" "$(section_bytes gnu .text)"
done
