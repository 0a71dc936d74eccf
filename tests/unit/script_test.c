#include "lives_until_exit.h"
#include "support.h"

#include "script/syntax.h"

static const char whole_language[] =
    "ENTRY(start) EXTERN(a b) GROUP(a.o, -lc AS_NEEDED(\"b c.so\")) SEARCH_DIR(=/lib)\n"
    "MEMORY { rom (rx!w) : ORIGIN = 0x10, LENGTH = 4K } REGION_ALIAS(\"code\", rom)\n"
    "PHDRS { text PT_LOAD FILEHDR PHDRS AT(8) FLAGS(5); } NOCROSSREFS(.a .b) /* note */\n"
    "VERSION { V1 { global: f; extern \"C++\" { n::*; }; local: *; }; V2 { } V1; }\n"
    "SECTIONS { . = ALIGN(8) + (x ? -1 : ~2); PROVIDE(p = SIZEOF(.a));\n"
    "  .a 0x10 (READONLY(TYPE = SHT_NOTE)) : AT(4) SUBALIGN(2) { SORT(CONSTRUCTORS) LONG(1)\n"
    "    KEEP(lib.a:*(SORT(EXCLUDE_FILE(x.o) .a.*) .b)) FILL(0x90) ASCIZ \"\\101\" . += 4;\n"
    "  } >rom :text =1 + 2\n"
    "  OVERLAY : { .b { *(.b) } .c { c.o } } /DISCARD/ : { *(*) } ASSERT(1, \"no\")\n"
    "} INSERT AFTER .text\n";

// The text gets a block of its own size, so that a sanitizer sees any read past its end.
static bool parse(struct fixture *fixture, struct str text, struct script *script) {
  fixture_reset_messages(fixture);
  *script = (struct script){0};
  text.data = arena_copy(fixture->env.arena, text.data, text.size, 1);
  bool is_good =
      script_parse(&fixture->env, &(struct script_source){"s", text, true, 0}, NULL, script);
  assert_int_equal(is_good, !*fixture_messages(fixture));
  return is_good;
}

static void files_are_named_with_their_kinds(void **state) {
  struct script script;
  assert_true(parse(*state, str_from(whole_language), &script));
  assert_int_equal(script.inputs.count, 3);
  const struct script_input *inputs = script.inputs.items;
  assert_true(!inputs[0].is_library && inputs[1].is_library && !inputs[1].is_as_needed);
  assert_string_equal(inputs[1].name, "c");
  assert_string_equal(inputs[2].name, "b c.so");
  assert_true(inputs[2].is_as_needed);
  assert_false(script.layout->replaces_default);
}

static void version_patterns_keep_their_scope_and_language(void **state) {
  struct script script;
  assert_true(parse(*state, str_from(whole_language), &script));
  const struct version_node *nodes = script.versions.items;
  const struct symbol_pattern *patterns = nodes[0].patterns.items;
  assert_int_equal(nodes[0].patterns.count, 3);
  assert_string_equal(patterns[1].text, "n::*");
  assert_true(patterns[1].is_cxx && !patterns[1].is_local);
  assert_true(!patterns[2].is_cxx && patterns[2].is_local);
  assert_string_equal(nodes[1].parents.items[0], "V1");
}

static void words_end_where_their_context_says(void **state) {
  struct script script;
  assert_true(
      parse(*state, STR("SECTIONS{.a-b:{.=a-b;a-b=1;a-b(.c)}=0/DISCARD/:{dir/*.o(*)}}"), &script));
  assert_int_equal(script.layout->statements.count, 2);
  const struct output_description *output = script.layout->statements.items[0]->output;
  const struct statement *const *items = output->statements.items;
  assert_string_equal(output->name, ".a-b");
  assert_int_equal(items[0]->assignment.value->kind, EXPR_SUBTRACT);
  assert_string_equal(items[1]->assignment.name, "a-b");
  assert_string_equal(items[2]->input->file->file, "a-b");
}

// parse() checks that each is either accepted in silence or refused with a message.
static void damaged_scripts_get_a_verdict(void **state) {
  struct script script;
  size_t size = sizeof whole_language - 1, refused_count = 0;
  for (size_t cut = 0; cut < size; cut++)
    refused_count += !parse(*state, (struct str){whole_language, cut}, &script);
  assert_true(refused_count > size / 2);

  uint64_t seed = 1;
  for (int round = 0; round < 2000; round++) {
    char text[sizeof whole_language];
    memcpy(text, whole_language, size);
    for (int i = 0; i < 3; i++)
      text[random_below(&seed, size)] = whole_language[random_below(&seed, size + 1)];
    parse(*state, (struct str){text, size}, &script);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(files_are_named_with_their_kinds),
      FIXTURE_TEST(version_patterns_keep_their_scope_and_language),
      FIXTURE_TEST(words_end_where_their_context_says),
      FIXTURE_TEST(damaged_scripts_get_a_verdict),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
