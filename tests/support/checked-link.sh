# Runs a linker, and then the checker on its output. The script that make_checked_linker writes (see
# checking.sh) sets `linker`, `checker` and `complaints`, and reads this file. Complaints go to a
# file, because a build may hide a link's messages or expect it to fail. CHECKER_OPTIONS may waive
# rules.
# shellcheck disable=SC2154

# Under the caller's name for it, which tells the linker whether to act as lld.
(exec -a "$0" "$linker" "$@") || exit

output=a.out
read_arguments() {
  local word previous='' words
  for word; do
    # An option's value may be the next word.
    [[ $previous != @(-o|--output|--oformat) ]] || word=$previous=$word
    case $word in
    -o=* | --output=*) output=${word#*=} ;;
    -o?*) output=${word#-o} ;;
    # These write no ELF file.
    --oformat=binary | --oformat=ihex | --oformat=srec | --lto-emit-* | --version | --help) exit 0 ;;
    @*)
      # xargs reads quotes as a linker does. A pipe cannot be read again.
      [[ -f ${word#@} ]] || continue
      mapfile -d '' words < <(xargs -a "${word#@}" printf '%s\0' 2>/dev/null)
      read_arguments "${words[@]}"
      ;;
    esac
    previous=$word
  done
}
read_arguments "$@"

[[ $output == /* ]] || output=$PWD/$output
[[ -f $output && $output != /dev/* ]] || exit 0
# shellcheck disable=SC2086
"$checker" ${CHECKER_OPTIONS-} "$output" >>"$complaints" 2>&1 || (($? == 1)) ||
  echo "$output: the checker failed" >>"$complaints"
