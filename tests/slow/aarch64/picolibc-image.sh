# A picolibc program has GNU ld's image, with each start file, code model and erratum fix.
specs=--specs=/usr/lib/picolibc/aarch64-linux-gnu/picolibc.specs
for flags in '-O2 -fno-pie' '-Os -fPIC' '-O0 -fno-pie -mcmodel=large' '-O2 -fno-pie -mcmodel=tiny'; do
  # shellcheck disable=SC2086
  cc $specs $flags -ffunction-sections -fdata-sections -c "$TOP/tests/support/picolibc-program.c" -o main.o
  for start in semihost minimal; do
    for option in --gc-sections --no-gc-sections --fix-cortex-a53-835769; do
      # The tiny model reaches 1 MiB.
      expect_gnu_image link cc $specs --oslib=semihost --crt0=$start -static -no-pie main.o -lm \
        -Wl,--build-id=none,--no-warn-rwx-segments,--defsym=__ram=0x10080000,--defsym=__flash_size=0x80000,$option
    done
  done
done
