# Under a script, random code for RV32 and RV64 is relaxed as GNU ld relaxes it, unless that breaks it.
# SKALD_TEST_SEEDS="FIRST LAST" tries more.
read -r first last <<<"${SKALD_TEST_SEEDS:-1 30}"
"$TOP/tests/support/random-relaxation/compare-forms" "$first" "$last" "$LINKER" "${LINKER_FLAGS[@]}" >log ||
  fail "$(grep -v 'GNU ld:' log)"
expect '[0-9] same' tail -n 1 log
tail -n 1 log # The counts.
