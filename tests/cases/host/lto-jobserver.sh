# The link gives its borrowed tokens back before the compiler starts jobs of its own.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
gcc_ir main.c <<<'int main(void) { return 0; }'
cat >wrapper <<'EOF'
#!/bin/bash
echo >&8 && read -r -u 8 tokens && echo "$tokens" >seen
exit 1
EOF
chmod +x wrapper
mkfifo server
exec 8<>server
printf ab >&8
MAKEFLAGS=--jobserver-auth=8,8 COLLECT_GCC_OPTIONS='' refused link_raw bad --threads=3 main.o \
  -plugin "$(cc -print-file-name=liblto_plugin.so)" -plugin-opt=./wrapper -plugin-opt=-fresolution=res
expect_equal "$(<seen)" ab
