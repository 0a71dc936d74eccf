# Random firmware with .eh_frame has GNU ld's image. SKALD_TEST_SEEDS="FIRST LAST" tries others.
read -r first last <<<"${SKALD_TEST_SEEDS:-1 20}"
"$TOP/tests/support/random-images" --skald "$LINKER ${LINKER_FLAGS[*]}" --tools "${BINUTILS%\%s}" \
  "$first" "$last"
