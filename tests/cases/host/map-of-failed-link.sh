# A link that fails still writes its map, which is how one finds the cause. The messages are the
# same as without it.
compile main.s <<<$'.globl _start\n_start: call wanted\n.byte small'
compile wanted.s <<<$'.globl wanted, twice\nwanted: twice: call missing'
compile twice.s <<<$'.globl twice\ntwice: ret'
archive lib.a wanted.o
echo 'SECTIONS { .text 0x1000 : { *(.text) } }' >plain.ld

# explained PATTERN ARGUMENT...
explained() {
  rm -f out.map
  refused link_raw out main.o lib.a "${@:2}"
  messages >plain
  refused link_raw out main.o lib.a "${@:2}" -Map out.map --cref
  expect_message "$1"
  messages | cmp - plain
  expect '^lib\.a\(wanted\.o\) +main\.o \(wanted\)$' cat out.map
  expect '^ \.text +0x0+100. +0x5 lib\.a\(wanted\.o\)$' cat out.map
  expect '^missing +lib\.a\(wanted\.o\)$' cat out.map
}
explained 'undefined symbol: missing' -T plain.ld --defsym small=1
explained 'duplicate symbol: twice' -T plain.ld twice.o
explained 'out of range' -T plain.ld --defsym small=0x1000 --defsym missing=0

echo 'small = 1; missing = 0; ASSERT(0, "too large")' >assert.ld
explained 'too large' -T plain.ld assert.ld
expect '^ +0x0+ +ASSERT \(0x0, too large\)$' cat out.map

echo 'MEMORY { rom : o = 0x1000, l = 8 } SECTIONS { .text : { *(.text) } >rom }' >full.ld
explained 'rom' -T full.ld --defsym small=1 --defsym missing=0
explained 'undefined symbol: missing' -T full.ld
