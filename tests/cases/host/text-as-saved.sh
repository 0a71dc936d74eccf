# Each kind of text file means the same however an editor saved it.
compile start.s <"$TOP/tests/support/exit.s"
compile part.s <<<'.data; .globl shown, hidden; shown: hidden: .byte 1'

# any_style ARGUMENT... <<TEXT: the arguments read the file `text`.
any_style() {
  local style clean
  clean=$(cat)
  echo "$clean" >text
  link_raw expected -pie start.o "$@"
  expect ' shown' nm -D expected
  # shellcheck disable=SC2016
  for style in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/ /\t/g' 's/part\.o\|shown/"&"/' \
    '1h;1!H;$!d;x;s/\n/\r/g' "${comments:-}"; do
    printf %s "$clean" | sed "$style" >text # None has a last newline.
    link_raw actual -pie start.o "$@"
    cmp expected actual
  done
}

any_style @text <<<$'part.o\n--export-dynamic-symbol shown'
comments='s|$| /* by Zoë */\n# a note|; s/ /\xc2\xa0/g'
any_style -E text <<<$'GROUP (\n part.o\n)'
any_style -E part.o --version-script=text <<<$'# Exports.\n{\n global: shown;\n local: *;\n};'
expect_no hidden nm -D actual
any_style part.o --dynamic-list=text <<<$'{\n shown;\n};'
expect_no hidden nm -D actual
