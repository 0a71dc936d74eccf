# The default layout that --verbose prints is a script that gives the same bytes.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.c -fPIC <<'EOF'
int puts(const char *);
__thread int per_thread = 1;
__attribute__((section("orphan"), used)) static int stray = 2;
int main(void) { return puts("fine") < 0 || per_thread != 1; }
EOF
for flags in -pie -static -shared '-no-pie -Wl,-z,now,-z,separate-code'; do
  read -ra flags <<<"$flags"
  link plain "${flags[@]}" main.o -Wl,--verbose | script_between_rules >default.ld
  expect SECTIONS cat default.ld
  link scripted "${flags[@]}" main.o -Wl,-T,default.ld
  # Under a script, a static program gets GNU ld's image instead.
  if [[ ${flags[0]} == -static ]]; then
    expect_output fine ./scripted
  else
    cmp plain scripted
  fi
done
expect_output fine ./scripted
expect '^SECTIONS' "$LINKER" --verbose
