# What cannot be seen around a line of a list changes nothing, and in a quoted export it is refused.
compile a.s <<'EOF'
.irp name, _start, first, second
  .section .text.\name, "ax"; .globl \name; \name: ret
.endr
EOF
for odd in '\xef\xbb\xbf' '\xe2\x80\x8b' '\xe3\x80\x80' '\xc2\xa0'; do
  printf '%b' "second$odd\n$odd# comment\n$odd\n$odd first\n" >list
  link_raw out a.o --retain-symbols-file=list --symbol-ordering-file=list
  expect_equal "$(nm -nj out | xargs)" 'second first'

  printf '%b' "{ global: \"${odd}first\"; local: *; };" >map
  refused link_raw bad.so -shared a.o --version-script=map
  expect_message 'map:1.*U\+[0-9A-F]{4}'
done
