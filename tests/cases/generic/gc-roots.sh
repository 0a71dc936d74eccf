# Everything that is reached from outside the program's own references is a root.
shared_library lib.c <<<'void kept_for_library(void); void use(void) { kept_for_library(); }'
compile main.c -ffunction-sections -fdata-sections <<'EOF'
void use(void);
void kept_for_library(void) {}
void kept_by_option(void) {}
void kept_exported(void) {}
void kept_init(void) {}
void kept_fini(void) {}
__attribute__((constructor)) void kept_constructor(void) {}
__attribute__((destructor)) void kept_destructor(void) {}
void dropped_function(void) {}
int main(void) { use(); }
EOF
compile sections.S <<'EOF'
.section .data.retained, "awR", %progbits
kept_retained: .long 1
.section .note.mine, "a", %note
.balign 4
kept_note: .long 4, 0, 1
.asciz "abc"
.section .data.unused, "aw", %progbits
dropped_data: .long 1
.section metadata, "ao", %progbits, kept_retained, unique, 1
kept_metadata: .long 1
.section metadata, "ao", %progbits, dropped_data, unique, 2
dropped_metadata: .long 2
EOF
link main main.o sections.o lib.so -Wl,--gc-sections,-u,kept_by_option,-init,kept_init \
  -Wl,-fini,kept_fini,--export-dynamic-symbol=kept_exported
run ./main
expect_count 10 ' kept_' nm main
expect_no ' dropped_' nm main

echo '{ global: kept_exported; local: *; };' >exports.map
link exports.so -shared main.o -Wl,--gc-sections,--version-script=exports.map,-e,kept_by_option
expect_count 2 ' kept_(exported|by_option)$' nm exports.so
expect_no ' dropped_' nm exports.so
