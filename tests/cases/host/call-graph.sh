# A profile puts each function after its most frequent caller, and the hottest chain first.
# shellcheck disable=SC2034
CC=(clang-22)
compile main.s <<'EOF'
.irp name, cold, leaf, warm_leaf, warm, middle, hot
  .section .text.\name, "ax", @progbits
  .globl \name
\name: ret
.endr
.cg_profile hot, middle, 900
.cg_profile middle, leaf, 400
.cg_profile warm, leaf, 500
.cg_profile warm, warm_leaf, 1
.cg_profile hot, imported, 7
EOF
compile more.s <<<'.cg_profile middle, leaf, 400'
order() {
  link_raw out -shared main.o more.o "$@"
  nm -n out | awk '$2 == "T" { printf "%s ", $3 }'
}
expect_equal "$(order)" 'hot middle leaf warm warm_leaf cold '
expect_no 'call-graph' readelf -S out
expect_equal "$(order --no-call-graph-profile-sort)" 'cold leaf warm_leaf warm middle hot '
expect_equal "$(order --symbol-ordering-file <(echo cold))" 'cold hot middle leaf warm warm_leaf '

llvm-objcopy-22 --update-section .llvm.call-graph-profile=<(echo) main.o short.o
refused link_raw bad -shared short.o
expect_message 'short.o.*call graph profile ends early'
