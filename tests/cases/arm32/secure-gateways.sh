# Each entry function of a secure image gets a gateway, which the import library lists.
source "$TOP/tests/support/entry-functions.sh"
library=(--cmse-implib --out-implib=secure.lib)
entry_functions three alpha beta gamma

# expect_gateways IMAGE NAME...: each name is an SG and a jump to its body, and only those are listed.
expect_gateways() {
  local name body
  for name in "${@:2}"; do
    body=$(($(symbol_address "$1" "__acle_se_$name") - 1))
    objdump -d --disassemble="$name" "$1" >code
    expect '\bsg$' cat code
    expect "\bb\.w\s+$(printf %x $body) " cat code
    expect_equal "$(symbol_address secure.lib "$name")" "$(symbol_address "$1" "$name")"
  done
  expect_count $(($# - 1)) . nm secure.lib
}

for option in --no-gc-sections --gc-sections --emit-relocs --incremental --orphan-handling=warn; do
  echo 'SECTIONS { .data : { *(.data .bss) } .ARM.attributes 0 : { *(.ARM.attributes) } }' >rest.ld
  link_raw secure -T secure.ld -T rest.ld start.o three.o "${library[@]}" $option
  expect_gateways secure alpha beta gamma
  expect_equal "$(listed secure.lib)" 'gamma=8000 beta=8008 alpha=8010'
done
expect_count 3 ' 8 FUNC +GLOBAL +DEFAULT +ABS ' readelf -s secure.lib
expect '^.{48}0{16}$' section_bytes secure .gnu.sgstubs

# Both maps show a function at its gateway.
link_raw secure -T secure.ld start.o three.o -Map=gnu.map
expect '^ +0x10008000 +0x20 linker stubs$' cat gnu.map
expect '^ +0x10008008 +beta$' cat gnu.map
as_lld link_raw secure -T secure.ld start.o three.o -Map=lld.map
expect '^10008009 .* 8 +1 +beta$' cat lld.map

# Folded bodies keep their own gateways, and stripping spares the library.
link_raw secure -T secure.ld start.o three.o "${library[@]}" --icf=all
expect_equal "$(symbol_address secure __acle_se_alpha)" "$(symbol_address secure __acle_se_gamma)"
expect_gateways secure alpha beta gamma
link_raw stripped -T secure.ld start.o three.o --cmse-implib --out-implib=stripped.lib -s
cmp secure.lib stripped.lib

# A partial link keeps the functions, and leaves their gateways to the final one.
link_raw joined.o -r --gc-sections -e _start start.o three.o
expect_no sgstubs readelf -S joined.o
link_raw secure joined.o --section-start=.gnu.sgstubs=0x40000 "${library[@]}"
expect_gateways secure alpha beta gamma

# An archive's member has gateways only if it is linked.
entry_functions spare delta
archive entries.a three.o spare.o
link_raw secure -T secure.ld start.o entries.a -u beta "${library[@]}"
expect_gateways secure alpha beta gamma

# lld follows the inputs' order and the script's rule.
secure_script bounded.ld '.gnu.sgstubs 0x10008000 : { *(.gnu.sgstubs*) after = .; }'
as_lld link_raw secure -T bounded.ld start.o three.o "${library[@]}"
expect_equal "$(listed secure.lib)" 'alpha=8000 beta=8008 gamma=8010'
expect_equal "$(symbol_address secure after)" $((0x10008020))

# A function with a gateway of its own is listed, and gets no other.
secure_assemble own.s <<END
$(functions inline) sg; $(functions __acle_se_inline __acle_se_apart) bxns lr
.section .gnu.sgstubs, "ax"; $(functions apart) sg; b.w __acle_se_apart
END
link_raw secure -T secure.ld own.o start.o "${library[@]}" --gc-sections
expect_equal "$(listed secure.lib)" 'inline=0000 apart=8000'
expect_equal "$(section_size secure .gnu.sgstubs)" 8

# LTO must not drop an entry function, though nothing in the image calls it. It may drop others.
cat >services.c <<'END'
__attribute__((cmse_nonsecure_entry)) int first(int x) { return x + 1; }
__attribute__((cmse_nonsecure_entry)) int second(int x) { return x + 2; }
int unused(void) { return 3; }
END
flags=(-mcpu=cortex-m33 -mfloat-abi=soft -mcmse -O1 -fno-pic)
recompile services.c "${flags[@]}" -flto
link secure "${flags[@]}" -flto -nostdlib -static -T secure.ld start.o services.o \
  -Wl,--build-id=none "${library[@]/#/-Wl,}"
expect_gateways secure first second
expect_no unused nm secure
for kind in full thin; do
  clang-22 --target=thumbv8m.main-none-eabi "${flags[@]}" -flto=$kind -c services.c
  link_raw secure -T secure.ld start.o services.o "${library[@]}"
  expect_gateways secure first second
  expect_no unused nm secure
done
