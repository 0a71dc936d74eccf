# Options say what TARGET1, TARGET2 and V4BX mean.
compile main.s -march=armv4t -mfloat-abi=soft -Wa,--fix-v4bx <<'END'
  .arm
  bxne r3
  .section .first, "a"
  .word value(target1)
  .section .second, "a"
  .word value(target2)
END
echo 'SECTIONS { .text 0 : { *(.text) } .first 0x10 : { *(.first) } .second 0x20 : { *(.second) }
  .got 0x80 : { *(.got) } value = 0x1234; }' >layout.ld
# gives SECTION BYTES OPTION...
gives() {
  link_raw main main.o -e 0 -T layout.ld "${@:3}"
  expect_equal "$(section_bytes main "$1")" "$2"
}
gives .first 34120000
gives .first 24120000 --target1-rel
gives .first 34120000 --target1-rel --target1-abs
gives .second 14120000
gives .second 34120000 --target2=abs
gives .second 14120000 -m armelf
gives .second 14120000 -m armelf -dynamic-linker /lib/ld.so -u __libc_start_main
gives .second 14120000 -m armelf_linux_eabi --target2=rel
gives .second 60000000 -dynamic-linker /lib/ld-linux-armhf.so.3
as_lld gives .second 64000000 -m armelf
gives .second 60000000 -m armelf_linux_eabi
expect_equal "$(section_bytes main .got)" 34120000
gives .text 13ff2f11
gives .text 03f0a011 --fix-v4bx

link_raw joined.o -r main.o --target1-rel --target2=abs
expect_count 3 'R_ARM_(TARGET[12]|V4BX)' readelf -r joined.o
