# Words for the cases about linker scripts, whose oracle is the target's GNU ld.

# On PPC64LE it would add an empty .eh_frame for its stubs, whose alignment moves what follows.
gnu_ld() {
  if [[ $TARGET == ppc64le ]]; then set -- --no-ld-generated-unwind-info "$@"; fi
  binutil ld.bfd "$@"
}

# discard_gnu_stubs SCRIPT: on PPC64LE, GNU ld's empty sections for stubs would align what follows.
discard_gnu_stubs() {
  [[ $TARGET == ppc64le ]] || return 0
  echo 'SECTIONS { /DISCARD/ : { *(.branch_lt .glink .iplt .sfpr .rela.iplt .rela.branch_lt) } }' >>"$1"
}

# sections NAME.s <<LIST: assembles one section for each line "NAME FLAGS SIZE ALIGNMENT", with a
# global symbol at its start. The flags are the assembler's; a trailing 0 makes it zeroed.
sections() {
  local name flags size alignment type byte=0 stem=${1%.s}
  while read -r name flags size alignment; do
    type=progbits byte=$((byte + 1))
    [[ $flags != *0 ]] || type=nobits
    echo ".section $name, \"${flags//[0-]/}\", %$type"
    echo ".balign $alignment"
    echo ".globl $stem${name//[^a-zA-Z0-9]/_}"
    echo "$stem${name//[^a-zA-Z0-9]/_}:"
    if [[ $type == nobits ]]; then echo ".zero $size"; else echo ".fill $size, 1, $byte"; fi
  done >"$1"
  recompile "$1"
}

# placement FILE: where the global symbols and the loaded sections are. Zeroed TLS is loaded nowhere.
# With STORED_ONLY, nor is any zeroed section: tools infer that address from the segments around it.
placement() {
  objdump -htw "$1" | awk -v stored_only="${STORED_ONLY:-}" '$2 == "g" { print $NF, $1 }
    (stored_only || /THREAD_LOCAL/) && !/LOAD/ { $5 = "" }
    /ALLOC/ && $3 !~ /^0+$/ { print $2, $3, $4, $5, /LOAD/ }' | sort
}

# agrees_with PEER ARGUMENT...: links `ours` and `theirs`, which must have the same symbol values,
# the same sections at the same addresses, and the same raw image.
agrees_with() {
  "$1" -o theirs -e 0 "${@:2}" 2>complaints || fail "$1 refuses ${*:2}: $(<complaints)"
  link_raw ours -e 0 "${@:2}"
  diff <(placement theirs) <(placement ours) >differences ||
    fail "with ${*:2}, $1 (<) and skald (>) differ:"$'\n'"$(<differences)"
  objcopy -O binary theirs theirs.bin
  objcopy -O binary ours ours.bin
  cmp theirs.bin ours.bin || fail "with ${*:2}, the raw images differ"
}

agrees_with_gnu_ld() { agrees_with gnu_ld "$@"; }

# script_agrees ARGUMENT... <<SCRIPT
script_agrees() {
  cat >script.ld
  agrees_with_gnu_ld -T script.ld "$@"
}

# The same for skald as ld.lld.
script_agrees_with_lld() {
  cat >script.ld
  as_lld agrees_with ld.lld-22 -T script.ld "$@"
}

# script_refused ARGUMENT... <<SCRIPT
script_refused() {
  cat >script.ld
  refused link_raw bad -e 0 -T script.ld "$@"
}

# script_between_rules: copies the script out of what --verbose prints.
script_between_rules() { sed -n '/^=====/,/^=====/p' | grep -v '^====='; }

# random_firmware_agrees MACHINE [OPTION]: for the seeds in SKALD_TEST_SEEDS="FIRST LAST", with the
# arguments of tests/support/random-firmware.
random_firmware_agrees() {
  local first last seed stem options waivers STORED_ONLY=yes
  read -r first last <<<"${SKALD_TEST_SEEDS:-1 4}"
  "$TOP/tests/support/random-firmware" "$1" "$first" "$last" "${@:2}"
  for seed in $(seq "$first" "$last"); do
    for stem in a b m n; do cc -c "$seed-$stem.s" -o "$seed-$stem.o"; done
    archive "$seed.a" "$seed-m.o" "$seed-n.o"
    discard_gnu_stubs "$seed.ld"
    read -ra options <"$seed.options"
    # Scripts put the code at any alignment, and some leave .ARM.exidx in pieces.
    waivers=(waiving code-alignment)
    grep -q exidx "$seed.ld" || waivers+=(waiving exidx)
    options+=(-T "$seed.ld" "$seed"{-a.o,-b.o,.a})
    # With this warning GNU ld may load a section into RAM: see docs/scripts.md.
    [[ $(gnu_ld -o theirs "${options[@]}" 2>&1) =~ 'dot moved backwards before `.'(stray|waif)_data ]] ||
      "${waivers[@]}" agrees_with_gnu_ld "${options[@]}"
  done
}
