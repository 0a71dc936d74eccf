# clang uses the linker through --ld-path, and the output names it.
cat >main.cc <<'EOF'
extern "C" int puts(const char *);
thread_local const char *word = "caught";
int main() { try { throw word; } catch (const char *text) { puts(text); } }
EOF
ccache clang++-22 -c main.cc
for kind in -pie -static; do
  clang++-22 --ld-path="$LINKER" "${LINKER_FLAGS[@]/#/-Wl,}" "$kind" main.o -o main
  expect_output caught ./main
  expect_count 1 skald readelf -p .comment main
  expect 'clang version' readelf -p .comment main
done
