# The base of a size report as a file: from release 0.1.0, as editors save it, damaged, or replaced
# by the link that reads it.
long=_Z1100$(printf 'x%.0s' {1..1100})v
compile main.s <<END
.globl _start
_start: call late; call early; mov \$60, %eax; xor %edi, %edi; syscall
.size _start, . - _start
.data
.irp name, _Z5tableIiEvv, $long, "caf$(printf '\303\251')", "bad$(printf '\377')"
  "\\name": .long 0; .size "\\name", 4
.endr
END
for name in early middle late; do
  compile $name.s <<END
.globl $name, alias_$name
$name: alias_$name: call _Z6inlinev; $([[ $name == middle ]] && echo ret || echo jmp middle)
.size $name, . - $name; .size alias_$name, . - $name
.section .text._Z6inlinev, "axG", @progbits, _Z6inlinev, comdat
.weak _Z6inlinev
_Z6inlinev: .cfi_startproc; ret; .cfi_endproc; .size _Z6inlinev, 1
.section .rodata.str1.1, "aMS", @progbits, 1; .string "said by all"
END
done
archive lib.a middle.o early.o late.o
inputs=(main.o lib.a)
changes() { "$TOP/tests/support/check-size-report" "$1" out | sed -n 's/^changed //p'; }

# Release 0.1.0 wrote this for these inputs. It linked the members in another order, left a long
# name mangled, and lost bytes that are not UTF-8. Only the linker's own bytes have changed since.
link_raw out "${inputs[@]}" --size-report=out.json \
  --size-report-base="$TOP/tests/support/size-report-0.1.0.json"
run ./out
expect '"base":".*0\.1\.0\.json"' cat out.json
expect_no '^(references|libraries|symbol) |\.o ' changes out.json

link_raw out "${inputs[@]}" --size-report=base.json
# edit OUTPUT STATEMENT: runs Python on the base, which is `report`.
edit() {
  python3 -c "import json; report = json.load(open('base.json')); $2
json.dump(report, open('$1', 'w'), sort_keys=True, indent='\t', ensure_ascii=True)"
}
edit sorted.json 'report["new"] = {"sections": [1.5, True, {"name": []}]}'
{ printf '\357\273\277' && sed 's/$/\r/' base.json | head -c -2; } >'saved é.json'
for base in sorted.json 'saved é.json' <(cat base.json); do
  link_raw out "${inputs[@]}" --size-report=out.json --size-report-base="$base"
  expect '"growth"' cat out.json
  expect_no . changes out.json
done

# bad FILE PATTERN
bad() {
  refused link_raw new "${inputs[@]}" --size-report=new.txt --size-report-base="$1"
  expect_message "$1.*$2"
  [[ ! -e new.txt ]]
}
bad absent.json 'No such file.*--size-report=NAME\.json'
bad . 'Is a directory'
link_raw out "${inputs[@]}" --size-report=out.html
: >empty.json
echo '{"name": "another program"}' >other.json
for file in out.html out empty.json other.json; do bad $file 'is not a size report in JSON'; done
iconv -f UTF-8 -t UTF-16 base.json >wide.json
bad wide.json 'UTF-16'
head -n 9 base.json >short.json
bad short.json 'is damaged: at line 10, column 1, it is cut short; make it again'
sed '3i <<<<<<< HEAD' base.json >conflict.json
bad conflict.json 'is damaged: at line 3, .* not valid JSON'
sed 's/"version":1/"version":2/' base.json >later.json
bad later.json 'is of version 2, and this skald reads up to version 1'
while IFS='|' read -r script message; do
  sed "$script" base.json >damaged.json
  bad damaged.json "is damaged: .*$message"
done <<'END'
s/"size":64/"size":-64/|"size" has a wrong value
s/"size":64/"size":99999999999999999999/|"size" has a wrong value
s/"items":\[/&7,/|"items" has a wrong value
s/"name":"lib.a"/"name":null/|"name" has a wrong value
s/"name":"lib.a",//|a record has no "name"
s/"name_hex":"/&x/|"name_hex" has a wrong value
s/"library":0/"library":1/|the library of .*\.o is not listed
s/{"object":1,"size"/{"object":99,"size"/|an object in .* is not listed
/"name":"_start"/s/"size":/&1/|the sizes in \.text do not add up
s/"sections"/"filtered"/|its sections do not add up
END
warned link_raw out "${inputs[@]}" --size-report-base=base.json
expect_message 'does nothing alone'

# The base is an input: a dependency, a part of the link's archive, and no file to overwrite.
mkdir -p old/bin bin
cp base.json old/bin/out.json
link_raw bin/out "${inputs[@]}" --size-report=%.txt --size-report-base=old/%.json \
  --dependency-file=rule --reproduce=case.tar
expect '^  old/bin/out\.json' cat rule
tar -xf case.tar && rm -r old
(cd case && "$LINKER" @response.txt)
expect '^Since old/bin/out\.json: no change' cat case/out.txt
refused link_raw out "${inputs[@]}" --size-report=out.txt --size-report-base=base.json -Map=base.json
expect_message 'that is the input base\.json'

# Unless the report has its name. Then each link is compared with the one before.
rolling=(--size-report=last.json --size-report-base=./last.json --dependency-file=rule)
warned link_raw out "${inputs[@]}" "${rolling[@]}"
expect_message 'last\.json does not exist yet'
compile added.s <<<'added: .zero 9; .size added, 9'
link_raw out "${inputs[@]}" added.o "${rolling[@]}" --reproduce=rolling.tar
expect '^symbol .text added.o added added 9$' changes last.json
expect_no json cat rule
tar -xf rolling.tar
(cd rolling && "$LINKER" @response.txt)
cmp last.json rolling/last.json
link_raw out "${inputs[@]}" added.o "${rolling[@]}"
expect_no . changes last.json

# A relink writes its reports too, and a new base costs it no full link.
link_raw out "${inputs[@]}" added.o --incremental "${rolling[@]}"
compile added.s <<<'added: .zero 12; .size added, 12'
link_raw out "${inputs[@]}" added.o --incremental=explain "${rolling[@]}" >explained
expect_no 'options have changed' cat explained
expect '^symbol .text added.o added resized 3$' changes last.json
