# A part of tests/slow/random-edits. SKALD_TEST_SEEDS="FIRST LAST" chooses the series of 50 steps,
# and SKALD_TEST_LANGUAGE whether they edit c++ or assembly.
source "$TOP/tests/support/random-edits.sh"
read -r first last <<<"$SKALD_TEST_SEEDS"
options=()
if [[ $SKALD_TEST_LANGUAGE == assembly ]]; then options+=(--assembly-for "$TARGET"); fi
# A few series may have nothing but slow edits.
if ((last - first >= 9)); then options+=(--least '10:all objects'); fi
if ((last - first >= 9)) && [[ $TARGET == @(x86_64|x32|i386|aarch64|s390x) ]]; then
  options+=(--least '25:changed objects')
fi
random_edits "$first" "$last" "${options[@]}"
