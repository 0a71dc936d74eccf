# Messages give source lines, from each target's own relocations of its debug information.
mkdir source
compile source/main.c -g -O1 -ffunction-sections <<'EOF'
int missing(int), getchar(void);
extern int absent;
int *pointer = &absent;
int twice = 1;
int first(void) { return 1; }
int main(int count, char **words) {
  if (getchar()) // Or Hexagon would make the frame beside the next call, and give neither a line.
    return !words[first()];
  return missing(count) + 1;
}
EOF
refused link main source/main.o
expect_message 'referenced by source/main\.c:9 in main, from source/main\.o:\(\.text.*main\+0x' \
  'referenced by source/main\.c:3 in pointer, from source/main\.o'

compile other.c -gdwarf-4 -gz <<<$'\nint twice = 2;\nint first(void) { return 2; }'
refused link main source/main.o other.o -s
expect_message 'defined at source/main\.c:4, from source/main\.o' 'defined at other\.c:2, ' \
  'defined at source/main\.c:5, ' 'defined at other\.c:3, '
