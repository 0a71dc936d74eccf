# Unreachable sections go, cycles and their undefined symbols with them.
# With any other model, PowerPC would gather every address in one section, which keeps all alive.
model=-fpic
[[ $TARGET != ppc64le ]] || model=-fPIE
compile main.c "$model" -ffunction-sections -fdata-sections <<'EOF'
int missing(void), dead_pong(void);
int live_data = 7, dead_data = 8, dead_zeros[100];
int live_leaf(void) { return live_data; }
int (*live_pointer)(void) = live_leaf;
int dead_ping(void) { return dead_pong() + dead_data; }
int dead_pong(void) { return dead_ping() + missing() + dead_zeros[1]; }
int main(void) { return live_pointer() != 7; }
EOF
for kind in -pie -static; do
  link main "$kind" main.o -Wl,--gc-sections
  run ./main
  expect_count 3 ' live_' nm main
  expect_no ' dead_' nm main
done

refused link bad main.o -Wl,--gc-sections,--no-gc-sections
expect_message 'undefined.*missing'
