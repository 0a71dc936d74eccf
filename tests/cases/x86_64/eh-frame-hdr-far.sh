# .eh_frame_hdr gets 64-bit entries for code that is over 2 GiB away, and only for that.
echo 'void far(int code) { throw code; }' >far.cc
cat >main.cc <<'EOF'
void far(int);
int main() { try { far(7); } catch (int code) { return code != 7; } return 1; }
EOF
clang++-22 -mcmodel=large -fPIC -c far.cc main.cc
objcopy --rename-section .ltext=.text main.o
link_cxx far -pie main.o far.o -Wl,--section-start=.ltext=0x100000000
expect_true "$(symbol_address far _Z3fari) - $(symbol_address far main) > 1 << 31"
expect '^011c033c' section_bytes far .eh_frame_hdr
run ./far

compile data.s <<<$'.section .ldata, "awl"\n.byte 1'
link_cxx near -pie main.o far.o data.o -Wl,--section-start=.ldata=0x100000000
expect '^011b033b' section_bytes near .eh_frame_hdr
run ./near
