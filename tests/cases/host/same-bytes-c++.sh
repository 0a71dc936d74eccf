# A link of all of libstdc++ gives the same bytes at any thread count, and works.
compile main.cc -g <<'EOF'
#include <cstdio>
#include <typeinfo>
int main() { try { throw std::bad_cast(); } catch (std::exception &error) { std::puts(error.what()); } }
EOF
library=$("${CXX[@]}" -print-file-name=libstdc++.a)
for threads in 1 3 16; do
  link main$threads main.o -rdynamic -Wl,--whole-archive "$library" -Wl,--no-whole-archive -lm \
    -Wl,--gc-sections,--build-id,--threads=$threads
  cmp main1 main$threads
done
expect_output std::bad_cast ./main16
