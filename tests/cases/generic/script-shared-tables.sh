# The loader and the unwinder find their tables though a script puts other sections before them.
# needs: c++ eh-frame
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.cc -fPIE <<'EOF'
int main() {
  try {
    throw 0;
  } catch (int status) {
    return status;
  }
}
EOF
link_cxx main -pie main.o -Wl,--verbose | script_between_rules >default.ld
sed -e '/^ *\.interp /d; /^ *\.eh_frame_hdr /d; /^ *\.dynamic /d' \
  -e 's/\*(\.rodata [^)]*)/LONG(1) & *(.interp) *(.eh_frame_hdr)/' \
  -e 's/\*(\.data\.rel\.ro [^)]*)/LONG(1) & *(.dynamic)/' default.ld >script.ld
link_cxx main -pie main.o -Wl,-T,script.ld
expect_no ' \.(interp|eh_frame_hdr|dynamic) ' objdump -h main
run ./main
