# A static program registers its frames from a mark in crtbeginT.o. That stays right in another
# linker's final link, though -r has put it in the middle of .eh_frame.
# needs: c++ gcc eh-frame
compile main.cc <<<'int main() { try { throw 7; } catch (int code) { return code != 7; } return 1; }'
start_file() { "${CC[@]}" -print-file-name="$1.o"; }
link_raw first.o -r -x "$(start_file crt1)" "$(start_file crti)" "$(start_file crtbeginT)" main.o
rest=(-static -nostdlib '-Wl,--start-group' -lstdc++ -lgcc -lgcc_eh -lc '-Wl,--end-group'
  "$(start_file crtend)" "$(start_file crtn)")
"${CXX[@]}" -fuse-ld=bfd -o by-gnu first.o "${rest[@]}"
run ./by-gnu
link_cxx main first.o "${rest[@]}"
run ./main
