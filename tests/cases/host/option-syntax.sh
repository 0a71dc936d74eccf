# Every spelling of an option gives the same output, and a mistake is refused.
compile start.s < <(sed s/_start/begin/ "$TOP/tests/support/exit.s")
link_raw plain start.o -e begin --gc-sections -z norelro
run ./plain
link_raw joined start.o -ebegin -gc-sections -znorelro -melf_x86_64
link_raw abbreviated start.o --entr=begin --gc-sec -z relro -z norelro
link_raw padded -O1 --start-lib --end-lib -\( start.o -\) -entry begin --gc-sections -z norelro \
  -plugin absent.so -plugin-opt=-x -mllvm -y --no-fork --threads --thread-count=2
for other in joined abbreviated padded; do cmp plain "$other"; done

refused link_raw out start.o -e begin --frobnicate
expect_message 'unknown option: --frobnicate'
warned link_raw out start.o -e begin -z frobnicate
expect_message 'warning: -z frobnicate ignored$'
refused link_raw fatal start.o -e begin -z frobnicate --fatal-warnings
link_raw out start.o -e begin -z frobnicate --no-warnings

fails "$LINKER" --color-diagnostics --error-limit=1 --first --second
expect_message $'\e''\[.*--first' 'too many errors'
expect_no second messages
