# Random firmware scripts give GNU ld's addresses and bytes. SKALD_TEST_SEEDS="FIRST LAST" tries more.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
read -r first last <<<"${SKALD_TEST_SEEDS:-1 4}"
# The two exceptions below are among the differences in docs/scripts.md.
flags=()
[[ $TARGET != @(ppc*|arm32|s390x) ]] || flags=(--usual-names)
"$TOP/tests/support/random-firmware" "$first" "$last" "${flags[@]}"
for seed in $(seq "$first" "$last"); do
  for stem in a b; do binutil as "$seed-$stem.s" -o "$seed-$stem.o"; done
  inputs=(-T "$seed.ld" "$seed-a.o" "$seed-b.o")
  discard_gnu_stubs "$seed.ld"
  # The code is random bytes, at any alignment.
  [[ $(gnu_ld -o theirs "${inputs[@]}" 2>&1) == *'dot moved backwards'* ]] ||
    waiving code-alignment agrees_with_gnu_ld "${inputs[@]}"
done
