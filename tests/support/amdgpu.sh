# What the AMDGPU cases share. No kernel can be run, so they follow each reference in an image of
# the loaded code object: the file `image`, which starts at address IMAGE_BASE.

# kernels FLAG...: makes a.o and b.o, whose kernels use each other's functions and data.
kernels() {
  compile a.cl -O2 -cl-std=CL2.0 -ffunction-sections -fdata-sections "$@" <<'EOF'
extern __attribute__((visibility("default"))) global int open_table[];
extern global int closed_table[];
int helper(int);
__attribute__((visibility("protected"))) global int *global open_pointer = &open_table[3];
__attribute__((visibility("protected"))) global int *global closed_pointer = &closed_table[5];
kernel void first(global int *out) { *out = helper(open_table[*out]) + closed_table[*out]; }
EOF
  compile b.cl -O2 -cl-std=CL2.0 -ffunction-sections -fdata-sections "$@" <<'EOF'
__attribute__((visibility("default"))) global int open_table[8] = {1};
global int closed_table[8] = {2};
__attribute__((noinline)) int helper(int x) { return x * 3; }
int unused(int x) { return x + 1; }
kernel void second(global int *out) { *out = helper(*out); }
EOF
}

# little_endian NUMBER: writes its eight bytes.
little_endian() { printf '%b' "$(printf %016x "$1" | sed -E 's/../\\x&\n/g' | tac | tr -d '\n')"; }

# load_image FILE: does what a loader does.
load_image() {
  IMAGE_BASE=$((0x500000000))
  local offset address size type value addend
  rm -f image
  while read -r offset address size _; do
    dd if="$1" of=image skip="$offset" seek="$address" count="$size" conv=notrunc status=none \
      iflag=skip_bytes,count_bytes oflag=seek_bytes
  done < <(segments "$1" LOAD)
  while read -r address _ type value _ _ addend; do
    [[ $type == R_AMDGPU_@(ABS64|RELATIVE64) ]] || fail "the loader does not know $type"
    little_endian $((IMAGE_BASE + 0x$value + 0x${addend:-0})) |
      dd of=image seek=$((0x$address)) oflag=seek_bytes conv=notrunc status=none
  done < <(readelf -r "$1" | grep R_AMDGPU)
}

# word_at ADDRESS: the signed 64 bits there in the image.
word_at() { od -An -td8 -j "$1" -N 8 image | tr -d ' '; }

# addresses_in FILE FUNCTION: the addresses that it computes from the program counter.
addresses_in() {
  local here low high
  objdump -d --disassemble-symbols="$2" "$1" | awk '
    { split(substr($0, index($0, "// ") + 3), word, /:? /) }
    /s_getpc_b64/ { here = word[1] }
    here && /s_add_(co_)?u32/ { low = word[3] }
    here && /s_add(c|_co_ci)_u32/ { print here, low, word[3]; here = "" }' |
    while read -r here low high; do echo $((0x$here + 4 + (0x$high << 32 | 0x$low))); done
}

# check_kernels FILE: the calls, pointers and descriptors of `kernels` lead to the right places.
check_kernels() {
  local name address descriptor got open closed helper
  local -A at
  while read -r address _ name; do at[$name]=$((0x$address)); done < <(nm --defined-only "$1")
  for name in first second; do
    descriptor=${at[$name.kd]}
    expect_equal $((descriptor + $(word_at $((descriptor + 16))))) "${at[$name]}"
    expect_true "$descriptor % 64 == 0 && ${at[$name]} % 256 == 0"
  done
  open=${at[open_table]} closed=${at[closed_table]}
  expect_equal "$(word_at "${at[open_pointer]}")" $((IMAGE_BASE + open + 12))
  expect_equal "$(word_at "${at[closed_pointer]}")" $((IMAGE_BASE + closed + 20))

  got=$(section_address "$1" .got) helper=${at[helper]}
  expect_equal "$(word_at "$got")" $((IMAGE_BASE + open))
  expect_equal "$(addresses_in "$1" first | sort -u)" "$(printf '%s\n' "$got" "$helper" "$closed" | sort)"
  expect_equal "$(addresses_in "$1" second)" "$helper"
}
