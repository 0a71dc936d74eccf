# Random lines of archives link the members that GNU ld and lld do, in their order, where they agree.
# SKALD_TEST_SEEDS="FIRST LAST" tries others. For a single seed it prints the line and the outcomes.
read -r first last <<<"${SKALD_TEST_SEEDS:-1 25}"
# --entry may name a variable, since it only serves to extract a member.
waiving entry "$TOP/tests/support/random-archives/judge" --skald "$LINKER ${LINKER_FLAGS[*]}" \
  "$first" "$last"
