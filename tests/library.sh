# The vocabulary of the end-to-end cases. tests/run-case loads the target's description, then this
# file, then the case, in an empty directory and under `set -eu`: any command that fails ends it.
#
# Cases may read TOP (the checkout), LINKER (the program under test), LINKER_FLAGS (an array that
# the suite adds to every link), LINKER_DIRECTORY (for -B), CHECKER, TARGET and the fields
# of tests/targets/TARGET.sh. LINKER is a script that has the checker look at each output, and a
# complaint fails the case. BARE_LINKER is the program itself, for cases about its process: signals,
# limits and descriptors. Those call check_output, or compare the output with a checked one.
# Every PATTERN is an extended regular expression, matched against single lines.

# fail MESSAGE...: ends the case. The marker carries the failure out of a $(...) or a pipeline.
fail() {
  local frame=1
  while ((frame < ${#BASH_SOURCE[@]} - 1)) && [[ ${BASH_SOURCE[frame]} == "${BASH_SOURCE[0]}" ]]; do
    frame=$((frame + 1))
  done
  [[ -e $SCRATCH/failed ]] || printf '%s:%s: %s\n' "${BASH_SOURCE[frame]#"$TOP"/}" \
    "${BASH_LINENO[frame - 1]}" "$*" >&"$REPORT_FD"
  : >"$SCRATCH/failed"
  exit 1
}

# on_error STATUS COMMAND: the ERR trap. A writer whose reader, such as head, has left is no fault.
on_error() { (($1 == 128 + 13)) || fail "status $1 from: $2"; }

# has CAPABILITY: for one part of a case. A whole case says "# needs: CAPABILITY..." instead.
has() { [[ " ${CAPABILITIES[*]} " == *" $1 "* ]]; }

# ---- Making inputs ----

# The target's compilers and binary tools. Compiles are cached, so later runs only pay for links.
cc() { ccache "${CC[@]}" -fdebug-prefix-map="$PWD"=. "$@"; }
cxx() { ccache "${CXX[@]}" -fdebug-prefix-map="$PWD"=. "$@"; }
binutil() { command "${BINUTILS/\%s/$1}" "${@:2}"; }
ar() { binutil ar "$@"; }
nm() { binutil nm "$@"; }
objcopy() { binutil objcopy "$@"; }
objdump() { binutil objdump "$@"; }
readelf() { binutil readelf -W "$@"; }
strip() { binutil strip "$@"; }

# compile NAME.{c,cc,s,S} [FLAG...] <<SOURCE: writes that source file and makes NAME.o.
compile() {
  cat >"$1"
  recompile "$@"
}

# recompile NAME.{c,cc,s,S} [FLAG...]: makes NAME.o from a source file that exists.
recompile() {
  case $1 in
  *.cc) cxx -c "$@" -o "${1%.*}.o" ;;
  *.[sS]) cc -Wa,--noexecstack -c "$@" -o "${1%.*}.o" ;;
  *) cc -c "$@" -o "${1%.*}.o" ;;
  esac
}

# archive NAME.a OBJECT...
archive() {
  rm -f "$1"
  ar rcs "$@"
}

# shared_library NAME.{c,cc} [LINK_ARGUMENT...] <<SOURCE: makes NAME.o and NAME.so, with a soname.
shared_library() {
  local stem=${1%.*} driver=link
  [[ $1 != *.cc ]] || driver=link_cxx
  compile "$1" -fPIC
  "$driver" "$stem.so" -shared "$stem.o" -Wl,-soname,"${stem##*/}.so" "${@:2}"
}

# output_kinds: prints the driver flag of each kind of executable that the target can run.
output_kinds() {
  echo -no-pie -pie -static
  if has static-pie; then echo -static-pie; fi
}

# ---- Linking ----

# Each of these must succeed in silence, unless it follows `warned` or `refused`.
#   link OUTPUT ARGUMENT...       through the C compiler driver
#   link_cxx OUTPUT ARGUMENT...   through the C++ compiler driver
#   link_raw OUTPUT ARGUMENT...   the linker itself
link() { judge_link "$1" "${CC[@]}" -B"$LINKER_DIRECTORY" "${LINKER_FLAGS[@]/#/-Wl,}" -o "$@"; }
link_cxx() { judge_link "$1" "${CXX[@]}" -B"$LINKER_DIRECTORY" "${LINKER_FLAGS[@]/#/-Wl,}" -o "$@"; }
link_raw() { judge_link "$1" "$LINKER" "${LINKER_FLAGS[@]}" -o "$@"; }

# as_lld link_raw...: with the linker under lld's name, whose path named_lld prints.
as_lld() { LINKER=$(named_lld) "$@"; }
named_lld() { ln -sf "$LINKER" "$LINKER_DIRECTORY/ld.lld" && echo "$LINKER_DIRECTORY/ld.lld"; }

# warned link...: the link must succeed with a warning.
warned() { outcome=warning "$@"; }

# refused link...: the linker must exit with status 1, say why, and leave no new output.
refused() { outcome=refusal "$@"; }

# waiving RULE link...: the output is odd on purpose, and may break that rule of tests/checker.
waiving() { CHECKER_OPTIONS="${CHECKER_OPTIONS-} --waive=$1" "${@:2}"; }

# fails COMMAND...: any other command, such as "$LINKER", must exit with status 1 and say why.
fails() { outcome=refusal judge_link '' "$@"; }

# expect_message PATTERN...: each must match what the last link wrote to standard error.
expect_message() {
  local pattern
  for pattern; do expect "$pattern" messages; done
}

# messages: prints what the last link wrote to standard error.
messages() { cat "$SCRATCH/messages"; }

judge_link() {
  local output=$1 status=0 existed=false said
  shift
  [[ ! -e $output ]] || existed=true
  "$@" 2>"$SCRATCH/messages" || status=$?
  said=$(<"$SCRATCH/messages")
  case ${outcome:-success} in
  success) [[ $status == 0 && -z $said ]] ;;
  warning) [[ $status == 0 && $said == *warning* ]] ;;
  refusal)
    # A driver exits with 1 however the linker ended, but its last words tell.
    local crash='ld terminated|ld returned ([02-9]|1[0-9])|exit code ([02-9]|1[0-9])|due to signal'
    [[ $status == 1 && -n $said && ! $said =~ $crash ]] && { $existed || [[ ! -e $output ]]; }
    ;;
  esac || fail "expected ${outcome:-success}, got status $status from: $*"$'\n'"$said"
  expect_no_complaints
}

# check_output FILE...: they must keep the rules of tests/checker. For a file that LINKER did not
# write, or whose name only a script gave.
check_output() {
  # shellcheck disable=SC2086
  "$CHECKER" ${CHECKER_OPTIONS-} "$@" >>"$SCRATCH/complaints" || fail "$(<"$SCRATCH/complaints")"
}

expect_no_complaints() { [[ ! -s $SCRATCH/complaints ]] || fail "$(<"$SCRATCH/complaints")"; }

# expect_gnu_image LINK_WORD DRIVER ARGUMENT...: links `ours` with that word of the library, and
# `theirs` with the driver's own GNU ld. Their images must be the same.
expect_gnu_image() {
  "$1" ours "${@:3}"
  "$2" -o theirs "${@:3}"
  objcopy -O binary ours ours.bin
  objcopy -O binary theirs theirs.bin
  cmp ours.bin theirs.bin
}

# ---- Running ----

# run PROGRAM [ARGUMENT...]: runs it on the target, finding shared libraries in this directory.
run() { LD_LIBRARY_PATH=$PWD timeout 60 "${RUNNER[@]}" "$@"; }

# expect_output TEXT PROGRAM [ARGUMENT...]: it must succeed and print exactly that.
expect_output() {
  capture run "${@:2}"
  expect_equal "$(<"$SCRATCH/captured")" "$1"
}

# ---- Assertions ----

# expect PATTERN COMMAND...: the command must succeed, and a line of its output must match.
expect() {
  count_matches "$@"
  ((matches > 0)) || fail_match "no line matches '$1'" "${@:2}"
}

# expect_no PATTERN COMMAND...: the command must succeed, and no line may match.
expect_no() { expect_count 0 "$@"; }

# expect_count NUMBER PATTERN COMMAND...
expect_count() {
  count_matches "${@:2}"
  ((matches == $1)) || fail_match "$matches lines match '$2', not $1" "${@:3}"
}

# expect_equal ACTUAL EXPECTED
expect_equal() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }

# expect_true EXPRESSION: shell arithmetic, as in "$(section_size a .got) % 8 == 0".
expect_true() { (($1)) || fail "false: $1"; }

# Output goes to a file, so that no reader closes a pipe early and no exit status is lost.
capture() {
  "$@" >"$SCRATCH/captured" || fail "status $? from: $*"$'\n'"$(head -n 60 "$SCRATCH/captured")"
}

count_matches() {
  capture "${@:2}"
  matches=$(grep -acE -e "$1" "$SCRATCH/captured" || (($? == 1))) || fail "bad pattern '$1'"
}

fail_match() { fail "$1 in the output of: ${*:2}"$'\n'"$(head -n 120 "$SCRATCH/captured")"; }

# ---- Reading ELF files. Numbers are printed in decimal; what is missing fails the case. ----

# symbol_address FILE NAME, symbol_size FILE NAME
symbol_address() { symbol_field "$1" "$2" 2 0x; }
symbol_size() { symbol_field "$1" "$2" 3 ''; }

# section_address FILE NAME, section_offset FILE NAME, section_size FILE NAME
section_address() { section_field "$1" "$2" 3; }
section_offset() { section_field "$1" "$2" 4; }
section_size() { section_field "$1" "$2" 5; }

# section_bytes FILE NAME: the contents as one string of hexadecimal digits, in file order.
section_bytes() {
  od -An -v -tx1 -j "$(section_offset "$@")" -N "$(section_size "$@")" "$1" | tr -d ' \n'
  echo
}

# section_header FILE NAME: the offset of that section's header.
section_header() {
  local table size index
  table=$(readelf -h "$1" | awk '/Start of section headers/ { print $5 }')
  size=$(readelf -h "$1" | awk '/Size of section headers/ { print $5 }')
  index=$(readelf -S "$1" | sed -n "s/^ *\[ *\([0-9]*\)\] $2 .*/\1/p")
  echo $((table + size * index))
}

# overwrite OBJECT SECTION OFFSET <BYTES
overwrite() {
  dd of="$1" seek=$(($(section_offset "$1" "$2") + $3)) oflag=seek_bytes conv=notrunc status=none
}

# segments FILE TYPE: a line "offset address file_size memory_size alignment" for each, if any.
segments() {
  local table type offset address file_size memory_size rest
  table=$(readelf -l "$1")
  while read -r type offset address _ file_size memory_size rest; do
    [[ $type == "$2" ]] || continue
    echo $((offset)) $((address)) $((file_size)) $((memory_size)) $((${rest##* }))
  done <<<"$table"
}

# needed_libraries FILE: the DT_NEEDED names on one line, in order.
needed_libraries() { readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | paste -sd ' '; }

# kept_relocs FILE SECTION: a line "hex_offset type symbol [+ addend]" for each that is not NONE.
kept_relocs() {
  readelf -r "$1" | awk -v wanted="'.rela?$2'" '/^Relocation section/ { is_in = $3 ~ wanted }
    is_in && $3 ~ /^R_/ && $3 !~ /_NONE$/ { sub(/^0+/, "", $1); print $1, $3, $5, $6, $7 }' |
    sed 's/ *$//'
}

# elf_complaints FILE: what eu-elflint finds, less what docs/compatibility.md explains.
elf_complaints() {
  { eu-elflint --gnu-ld "$1" 2>&1 || (($? == 1)); } | sed -E '/^No errors$/d
    /stapsdt|unrecognized .* attribute|: invalid type$|relocation type invalid for/d
    /\((__ehdr_start|__global_pointer\$|\.TOC\.|_SDA2_BASE_)\): st_value out of bounds/d
    /\.iplt.: relocation [0-9]+: invalid symbol index/d
    /\.plt. has wrong type|unknown bit set in st_other/d
    /^unknown machine type 258$|^invalid machine flags: 0x43$/d
    /\.bss. not fully contained in segment/d'
}

symbol_field() {
  local value
  value=$(readelf -s "$1" |
    awk -v name="$2" -v field="$3" '{ sub(/\[<localentry>: [0-9]+\]/, "") } $8 == name && !n++ { print $field }')
  [[ -n $value ]] || fail "$1 has no symbol $2"
  echo $(($4$value))
}

section_field() {
  local value
  value=$(readelf -S "$1" |
    awk -v name="$2" -v field="$3" 'sub(/^ *\[ *[0-9]+\] /, "") && $1 == name && !n++ { print $field }')
  [[ -n $value ]] || fail "$1 has no section $2"
  echo $((0x$value))
}
