# -r moves the addends that are kept in the code, whatever their width, and refuses one too large.
compile first.s <<<$'.data\n.zero 100'
compile second.s <<'EOF'
.data
  .byte 0
here:
.section .table, "a"
  .long here, here - .
  .short here
  .byte here
EOF
link_raw both.o -r first.o second.o
expect_equal "$(section_bytes both.o .table)" 6500000065000000650065
refused link_raw far.o -r first.o first.o first.o second.o
expect_message 'second\.o:\(\.table\+0xa\).*R_386_8.*out of range'
