# The C library's start file shows that R_ARM_TARGET2 has Linux's meaning, even where no option does.
compile main.cc <<'END'
struct wanted {};
int main() {
  try { throw wanted(); } catch (int) { return 1; } catch (wanted &) { return 0; }
}
END
file_of() { "${CXX[@]}" -print-file-name="$1"; }
inputs=(main.o)
for name in crt1.o crti.o crtbeginT.o libstdc++.a libgcc.a libgcc_eh.a libc.a crtend.o crtn.o; do
  inputs+=("$(file_of "$name")")
done
link_raw main -static --start-group "${inputs[@]}" --end-group
run ./main
