# A debug reference to a merged string is no dead marker just because another copy was kept.
compile start.s <"$TOP/tests/support/exit.s"
compile unit.s <<'EOF'
.section .debug_str, "MS", @progbits, 1
.asciz "first"
.Lname: .asciz "name"
.section .debug_loc, "", @progbits
.long .Lname
EOF
cp unit.o again.o
link_raw out start.o unit.o again.o --gc-sections
expect_equal "$(section_bytes out .debug_loc)" 0600000006000000
