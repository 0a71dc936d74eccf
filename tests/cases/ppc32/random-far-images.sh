# Random firmware has GNU ld's image. SKALD_TEST_SEEDS="FIRST LAST" tries others.
read -r first last <<<"${SKALD_TEST_SEEDS:-1 15}"
"$TOP/tests/support/random-far-images" ppc32 "$first" "$last" "$LINKER" "${LINKER_FLAGS[@]}"
