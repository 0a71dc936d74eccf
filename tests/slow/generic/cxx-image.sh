# A static C++ program with exceptions has GNU ld's image under a script.
# shellcheck source=../../support/static-image.sh
source "$TOP/tests/support/static-image.sh"
compile main.cc -O2 <<'EOF'
#include <iostream>
#include <stdexcept>
int main(int argc, char **) {
  try {
    throw std::runtime_error(std::to_string(argc));
  } catch (const std::exception &error) {
    std::cout << error.what();
  }
}
EOF
expect_static_image link_cxx cxx 1 main.o
