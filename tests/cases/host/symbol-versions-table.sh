# What each mix of f, f@V, f@@V and f@ exports from a library. The first column says whether GNU ld
# (g) and lld (l) do the same: run the case with -l ld.bfd or -l ld.lld-22 to check those rows.
# A definition is known by its size.
define() { # OBJECT SIZE LABEL VERSIONED_NAME [BINDING [VISIBILITY]]
  compile "$1.s" <<EOF
.data; .${5:-globl} $3; ${6:+.$6 $3}; .type $3, @object; .size $3, $2; $3: .zero $2
${4:+.symver $3, $4}
EOF
}
refer() { # OBJECT LABEL VERSIONED_NAME [VISIBILITY]
  compile "$1.s" <<<".data; .globl $2; ${4:+.$4 $2}; .quad $2; ${3:+.symver $2, $3}"
}
define plain 1 f ''
define old 2 old f@V1
define default 3 new f@@V1
define weak 4 new_weak f@@V1 weak
define twin 5 f f@V1
define second 6 newer f@@V2
define hidden 7 old_hidden f@V1 weak hidden
define base 8 oldest f@
define stray 9 lost f@V3 globl hidden
refer use f ''
refer use1 pinned f@V1
refer hide1 pinned f@V1 hidden
archive libdefault.a default.o
archive libold.a old.o

case $("$LINKER" --version) in
*skald*) peer=. ;;
*LLD*) peer=l LINKER_FLAGS=(--undefined-version) ;;
*) peer=g ;;
esac
# Prints the exports, and after -> those that the library's own references ask the loader for.
outcome_of() {
  "$LINKER" "${LINKER_FLAGS[@]}" -shared -o lib.so --version-script map "$@" 2>said ||
    { echo refused && return; }
  readelf --dyn-syms -r lib.so | awk '$8 ~ /^f(@|$)/ { print $8 "=" $3 }
    $3 == "R_X86_64_64" { print "->" $5 }' | LC_ALL=C sort -ru | paste -sd ' '
}
while IFS='|' read -r peers inputs one two expected; do
  [[ $peers =~ $peer ]] || continue
  echo "V1 { $one }; V2 { $two };" >map
  read -ra inputs <<<"$inputs"
  read -r expected <<<"$expected"
  expect_equal "${inputs[*]}: $(outcome_of "${inputs[@]}")" "${inputs[*]}: $expected"
done <<'EOF'
gl| default.o use.o use1.o  |                      |           | f@@V1=3 ->f@@V1
gl| old.o second.o use.o    |                      |           | f@V1=2 f@@V2=6 ->f@@V2
gl| old.o second.o use1.o   |                      |           | f@V1=2 f@@V2=6 ->f@V1
gl| plain.o old.o use.o     |                      |           | f@V1=2 f=1 ->f
g-| use1.o libdefault.a     |                      |           | f@@V1=3 ->f@@V1
gl| second.o use1.o         |                      |           | refused
gl| plain.o use1.o          | f;                   |           | refused
gl| default.o old.o         |                      |           | refused
gl| default.o second.o      |                      |           | refused
gl| default.o plain.o       |                      |           | refused
gl| stray.o                 |                      |           | refused
gl| weak.o old.o use.o      |                      |           | f@@V1=2 ->f@@V1
-l| old.o weak.o use.o      |                      |           | f@@V1=2 ->f@@V1
gl| weak.o plain.o use1.o   |                      |           | f@@V1=1 ->f@@V1
gl| hidden.o default.o use.o|                      |           |
gl| default.o hide1.o       |                      |           |
gl| twin.o use.o            |                      |           | f@V1=5 ->f@V1
gl| twin.o use.o            | f;                   |           | f@V1=5 ->f@V1
-l| twin.o use.o            |                      | f;        | f@V1=5 f@@V2=5 ->f@@V2
g-| twin.o second.o use.o   | f;                   | f;        | f@V1=5 f@@V2=6 ->f@V1
gl| twin.o second.o         |                      |           | refused
gl| twin.o plain.o          |                      |           | refused
g-| plain.o old.o use.o     | f;                   |           | f@V1=2
gl| old.o use1.o            | local: f*;           |           |
gl| old.o                   | local: *;            |           |
gl| old.o                   | global: f; local: *; |           | f@V1=2
gl| old.o                   |                      | local: *; | f@V1=2
gl| default.o use.o         | local: f;            |           |
g-| default.o use.o         | local: f*;           |           |
-l| default.o               | local: *;            | f;        | f@@V1=3
gl| old.o second.o          | local: *;            |           | f@@V2=6
gl| use1.o libold.a --exclude-libs=ALL    |        |           |
gl| use.o libdefault.a --exclude-libs=ALL |        |           |
g-| base.o second.o use.o   |                      |           | f@@V2=6 f=8 ->f@@V2
EOF
