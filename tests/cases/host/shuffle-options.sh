# The forms of --shuffle-sections: lld's has a glob, and mold's has only a seed, or nothing.
compile main.s <<'EOF'
.irp name, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
  .section .text.\name, "ax", @progbits
\name: ret
.endr
EOF
order() {
  link_raw out -shared main.o "$@"
  nm -n out | awk '$2 == "t" { printf "%s", $3 }'
}
expect_equal "$(order --reverse-sections)" ponmlkjihgfedcba
expect_equal "$(order '--shuffle-sections=.text.[bdf]=-1')" afcdebghijklmnop
expect_equal "$(order '--shuffle-sections=*=-1' '--shuffle-sections=.text.[ab]=-1')" ponmlkjihgfedcab
expect_equal "$(order --reverse-sections --symbol-ordering-file <(echo c))" cponmlkjihgfedba

seeded=$(order --shuffle-sections=1)
expect_equal "$(fold -w1 <<<"$seeded" | sort | tr -d '\n')" abcdefghijklmnop
expect_equal "$(order '--shuffle-sections=*=1' --threads=3)" "$seeded"
[[ $seeded != "$(order --shuffle-sections=2)" ]]
[[ $(order --shuffle-sections) != "$(order --shuffle-sections)" ]]
[[ $(order '--shuffle-sections=*=0') != "$(order '--shuffle-sections=*=0')" ]]
refused link_raw bad -shared main.o '--shuffle-sections=.text*'
expect_message '--shuffle-sections: expected SEED or GLOB=SEED'
