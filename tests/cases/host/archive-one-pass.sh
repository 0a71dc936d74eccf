# Members are chosen in one pass along the command line, whatever the length of the chain that
# leads to them.

# unit NAME STATEMENTS: its number in the section `order` is the first letter of its name.
unit() { compile "$1.s" <<<"${*:2}; .section order, \"a\"; .ascii \"${1:0:1}\""; }
# links LETTERS ARGUMENT...
links() {
  link_raw out -e0 "${@:2}"
  objcopy -O binary -j order out order.bin
  expect_equal "$(<order.bin)" "$1"
}

# A member is wanted before a later archive defines the name, so it is linked beside that one.
unit main '.quad start, app'
unit start '.globl start; start: .quad init'
unit board '.weak init; init:'
unit app '.globl app, init; app: init:'
archive first.a start.o board.o
archive second.a app.o
links msba main.o first.a second.a

# If both definitions are strong, that is a duplicate, and not a call to the other archive's.
unit board '.globl init; init:'
archive first.a start.o board.o
refused link_raw out -e0 main.o first.a second.a
expect_message 'duplicate symbol: init' 'first\.a\(board\.o\)' 'second\.a\(app\.o\)'
refused link_raw out -e0 main.o first.a app.o
expect_message 'duplicate symbol: init'

# Only lld would go back for the member, and clash. The link is then GNU ld's.
archive board.a board.o
links sa board.a start.o app.o
links sb board.a start.o
refused link_raw out -e0 board.a start.o board.a app.o
refused link_raw out -e0 --start-group board.a start.o --end-group app.o

# Objects between --start-lib and --end-lib are searched like an archive.
refused link_raw out -e0 main.o --start-lib start.o board.o --end-lib second.a
links sa --start-lib board.o --end-lib start.o app.o

# The weak definition that wins is the first to be linked, not the first in the archive.
unit early '.globl early; .weak shared; early: shared: .size shared, 0'
unit late '.globl late; .weak shared; late: shared: .quad early; .size shared, 2'
archive both.a early.o late.o
links le -u late both.a
expect_equal "$(symbol_size out shared)" 2

# The entry is wanted from the start, so its member comes first. lld looks for it last.
archive entry.a early.o
links ea -e early entry.a app.o
as_lld links ae -e early entry.a app.o

# A common symbol takes no value from an archive that has been passed.
unit tentative '.comm init, 4, 1'
links t board.a tentative.o
links tb tentative.o board.a
unit default '.weak init; init:'
links dtb default.o tentative.o board.a
links tdb tentative.o default.o board.a
unit late '.comm init, 4, 1; .globl late; late:'
archive passed.a board.o late.o
links dl -u late default.o passed.a
links lb -u late passed.a
links dt --start-group board.a default.o tentative.o --end-group
links dtb board.a default.o tentative.o board.a
links tbd tentative.o board.a default.o
links tb --start-group board.a tentative.o --end-group

# A script's assignment counts from where it stands, and does not excuse a duplicate.
links s --defsym init=1 start.o board.a
links sb start.o board.a --defsym init=1
refused link_raw out -e0 --defsym init=1 board.o app.o
expect_message 'duplicate symbol: init'

# A PROVIDE extracts what it reads only if it is itself wanted.
echo 'PROVIDE(start = alias); PROVIDE(alias = init); PROVIDE(unused = early);' >provide.ld
links mb main.o provide.ld board.a entry.a --defsym app=1

# An archive under --whole-archive is not searched once more for having been named before.
links sb board.a start.o --whole-archive board.a

# A weak reference keeps lld, and --as-needed GNU ld, from extracting a member for a library.
link_raw start.so -shared start.o -z notext
unit weak '.weak init; .quad init'
links w --as-needed start.so weak.o board.a
links wb start.so weak.o board.a

# Only lld would go back for a member that cannot be linked.
unit needy '.globl init; init: .quad absent'
archive needy.a needy.o
links sb needy.a start.o board.a
