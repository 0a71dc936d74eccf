# A small input that asks for endless work or space is refused at once.
compile start.s <"$TOP/tests/support/exit.s"

echo 'INPUT(self.ld)' >self.ld
refused link_raw out start.o self.ld
expect_message 'self\.ld: .*name itself'

for depth in {1..30}; do echo "INPUT($((depth + 1)).ld $((depth + 1)).ld)" >"$depth.ld"; done
echo 'INPUT(empty.a)' >31.ld
echo '!<arch>' >empty.a
refused link_raw out start.o 1.ld
expect_message '\.ld: .*more than 10000 scripts'

headers=$(readelf -h start.o | awk '/Start of section headers/ { print $5 }')
for section in 2 3; do    # .data and .bss
  for field in 32 48; do  # sh_size and sh_addralign
    for value in '\0\0\0\0\0\x01\0\0' '\0\0\0\0\0\0\0\x80'; do
      cp start.o absurd.o
      printf '%b' "$value" |
        dd of=absurd.o bs=1 seek=$((headers + 64 * section + field)) conv=notrunc status=none
      refused link_raw out absurd.o
      expect_message 'absurd\.o'
    done
  done
done
