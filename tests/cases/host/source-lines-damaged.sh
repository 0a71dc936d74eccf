# Damaged debug information costs a message its source lines, and nothing else.
printf 'int missing(void);\nint data = 1;\nint _start(void) { return missing() + data; }\n' >main.c
clang-22 -g -gdwarf64 -c main.c -o wide.o
refused link_raw out wide.o wide.o
expect_message 'defined at main\.c:2, ' 'defined at main\.c:3, '

# The addend of the first relocation is the offset of the unit's abbreviations.
printf '\xff\xff\xff\xff\xff\xff\xff\xff' |
  dd of=wide.o bs=1 seek=$(($(section_offset wide.o .rela.debug_info) + 16)) conv=notrunc status=none
refused link_raw out wide.o wide.o
expect_message 'duplicate symbol: data' 'defined at wide\.o:\(\.data\+0x0\)'

recompile main.c -g
python3 - "$(section_offset main.o .debug_info)" "$(section_offset main.o .comment)" <<'EOF'
import random, sys
random.seed(1)
for number in range(60):
    data = bytearray(open("main.o", "rb").read())
    for _ in range(4):
        data[random.randrange(int(sys.argv[1]), int(sys.argv[2]))] = random.choice([0, 1, 0x80, 0xff])
    open(f"bad{number}.o", "wb").write(data)
EOF
refused link_raw out main.o bad*.o --error-limit=0
expect_count 120 'duplicate symbol' messages
expect_count 120 'error:' messages
