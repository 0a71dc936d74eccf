# Random firmware scripts give GNU ld's addresses and bytes. SKALD_TEST_SEEDS="FIRST LAST" tries more.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
read -r first last <<<"${SKALD_TEST_SEEDS:-1 4}"
"$TOP/tests/support/random-firmware" "$first" "$last"
for seed in $(seq "$first" "$last"); do
  for stem in a b; do binutil as "$seed-$stem.s" -o "$seed-$stem.o"; done
  agrees_with_gnu_ld -T "$seed.ld" "$seed-a.o" "$seed-b.o"
done
