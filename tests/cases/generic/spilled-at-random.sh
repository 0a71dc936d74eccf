# Under --enable-non-contiguous-regions, random scripts give GNU ld's addresses and bytes. Where it
# finds no places, skald must. SKALD_TEST_SEEDS="FIRST LAST" tries more.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
read -r first last <<<"${SKALD_TEST_SEEDS:-5 8}"
# Calls make thunks on a Cortex-M, and shrink on RISC-V.
call=() flags=()
case $TARGET in
arm32) call=(bl) flags=(-march=armv7-m -mthumb) ;;
riscv*) call=(call) ;;
esac
"$TOP/tests/support/random-spills" "$first" "$last" "${call[@]}"

# The memories are far apart, so each section is compared rather than one raw image.
contents() { placement "$1" && objdump -s "$1" | awk '/^Contents/ { is_in = /_r[ao]m/ } is_in'; }

agreed_count=0
for seed in $(seq "$first" "$last"); do
  for stem in a b; do binutil as "${flags[@]}" "$seed-$stem.s" -o "$seed-$stem.o"; done
  discard_gnu_stubs "$seed.ld"
  inputs=(-e 0 -T "$seed.ld" "$seed-a.o" "$seed-b.o" --enable-non-contiguous-regions)
  link_raw ours "${inputs[@]}"
  expect_count 20 ' sym_[ab][0-9]$' nm ours
  gnu_ld -o theirs "${inputs[@]}" 2>complaints || continue
  diff <(contents theirs) <(contents ours) >differences || fail "seed $seed: $(<differences)"
  agreed_count=$((agreed_count + 1))
done
expect_true "2 * $agreed_count > $last - $first"
