# Frames that a partial link has already merged are split and moved again.
# needs: c++ gcc
compile dead.cc -ffunction-sections <<<'void thrower(); void dead() { try { thrower(); } catch (...) {} }'
compile thrower.cc -ffunction-sections <<<'void thrower() { throw 7; }'
compile main.cc -ffunction-sections <<'EOF'
void thrower();
int main() { try { thrower(); } catch (int code) { return code != 7; } return 1; }
EOF
binutil ld.bfd -r dead.o thrower.o main.o -o partial.o
# A static program finds its frames through a symbol in the start file's own empty .eh_frame.
link_cxx main -static partial.o -Wl,--gc-sections
run ./main
