# A static C program has GNU ld's image under a script.
# shellcheck source=../../support/static-image.sh
source "$TOP/tests/support/static-image.sh"
expect_static_c_image
