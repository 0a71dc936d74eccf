# Protected data cannot be copied: its library would go on using the original.
# needs: copy-relocations
shared_library lib.c <<<'__attribute__((visibility("protected"))) int guarded[8] = {1};'
compile main.c -fno-pic <<<'extern int guarded[]; int main(void) { return guarded[0] != 1; }'
refused link main -no-pie main.o lib.so -Wl,-z,text
expect_message guarded 'main\.o'

recompile main.c -fPIC
link main -no-pie main.o lib.so
run ./main

recompile main.c -fno-pic
link main -no-pie main.o lib.so -Wl,--ignore-data-address-equality
expect '_COPY .*guarded' readelf -r main
