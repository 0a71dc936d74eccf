# clang's own command lines work, and padding between pieces of code can be executed.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
start_file
compile main.s <<'EOF'
.globl main
main: r0 = #0
EOF
compile rest.s <<'EOF'
.balign 256
jumpr r31
EOF
link main -nostdlib -static start.o main.o rest.o
run ./main
expect skald readelf -p .comment main
link library.so -nostdlib -shared main.o
