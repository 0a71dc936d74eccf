# --no-apply-dynamic-relocs leaves a relocated word zero, unless the loader reads its addend there.
compile main.c -fPIE <<'EOF'
static int value = 7;
__attribute__((section("pointers"))) int *pointer = &value;
int main(void) { return *pointer - 7; }
EOF
link applied main.o -pie -Wl,--apply-dynamic-relocs
link bare main.o -pie -Wl,--no-apply-dynamic-relocs
run ./bare
expect '[1-9a-f]' section_bytes applied pointers
if [[ $(readelf -S bare) == *.rela.dyn* ]]; then
  expect '^0+$' section_bytes bare pointers
else
  expect_equal "$(section_bytes bare pointers)" "$(section_bytes applied pointers)"
fi
link packed main.o -pie -Wl,--no-apply-dynamic-relocs,--pack-dyn-relocs=relr
expect '[1-9a-f]' section_bytes packed pointers
