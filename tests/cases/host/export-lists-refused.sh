# An empty list of exports is what a failed generator leaves.
compile lib.s <<<'.globl secret; secret: ret'
: >empty
echo '/* nothing */' >comment
for option in --version-script --dynamic-list --export-dynamic-symbol-list; do
  for file in empty comment; do
    refused link_raw bad.so -shared lib.o "$option=$file"
    expect_message "$file:.* is empty; make it again"
  done
done
echo '{ };' >nothing
link_raw lib.so -shared lib.o --version-script=nothing --dynamic-list=nothing

echo '{ local: secret; };' >list
refused link_raw bad lib.o --dynamic-list=list
expect_message 'a dynamic list cannot make secret local'
