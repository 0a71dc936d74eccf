# The build ID has the requested form, and follows the contents.
compile one.c <<<'int value = 1; int main(void) { return 0; }'
mkdir other
sed 's/= 1/= 2/' one.c | (cd other && compile one.c)
id() { readelf -n "$1" | sed -n 's/.*Build ID: //p'; }

for style in md5:32 sha1:40 sha256:64 uuid:32; do
  link main one.o -Wl,--build-id="${style%:*}"
  expect "^[0-9a-f]{${style#*:}}\$" id main
done

# A named hash is that hash of the digests of each MiB, with the ID still zero.
compile large.c <<<'char large[1500000] = {1};'
for style in md5 sha1 sha256; do
  link main one.o large.o -Wl,--build-id=$style
  given=$(id main)
  head -c $((${#given} / 2)) /dev/zero | overwrite main .note.gnu.build-id 16
  digests=$(split -b 1M --filter=${style}sum main | cut -d ' ' -f 1 | tr a-f A-F | tr -d '\n')
  expect_equal "$given  -" "$(basenc --base16 -d <<<"$digests" | ${style}sum)"
done

link main one.o -Wl,--build-id=0x0123456789abcdef01020304
expect_equal "$(id main)" 0123456789abcdef01020304
run ./main
link main one.o -Wl,--build-id,--build-id=none
expect_no 'build-id' readelf -S main

link first one.o -Wl,--build-id
link again one.o -Wl,--build-id
link changed other/one.o -Wl,--build-id
expect_equal "$(id first)" "$(id again)"
[[ $(id first) != "$(id changed)" ]] || fail 'different programs have one ID'
expect '^ +[0-9]+ .*\.note\.gnu\.build-id' readelf -l first
