# The checker that stands in for bionic notices outputs that break its rules.
source "$TOP/tests/support/android.sh"
compile main.s <<'EOF'
.globl _start
_start: .quad _start
.section .data.rel.ro, "aw"
.type unique, @gnu_unique_object
unique: .quad _start
.section .mixed, "awx"
.byte 0
EOF
link_raw fixed main.o
link_raw library.so -shared main.o -z notext -z initfirst -rpath /lib --disable-new-dtags
fails check_android fixed library.so
expect_message 'fixed .* position-independent' 'DT_TEXTREL' 'places are writable' 'DT_RPATH' \
  'has a soname' 'DT_FLAGS_1' 'aligned to pages' 'no symbol is unique' 'no code is writable'
