# A folded function keeps its lines, but only the one that stays describes the address.
compile main.c -g -ffunction-sections <<'EOF'
int stays(int n) { return n * 77; }
int goes(int n) { return n * 77; }
int main(void) { return stays(1) - goes(1); }
EOF
link main main.o -Wl,--icf=all
address=$(printf '%#x' "$(symbol_address main stays)")
expect "^main.c +2 +$address " readelf --debug-dump=decodedline main
expect_count 1 "DW_AT_low_pc.* $address\$" readelf --debug-dump=info main
