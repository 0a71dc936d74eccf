// What each option does. Most rows store into a field through one of the general actions; the
// rest name a function of their own.
#include "options/table.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "elf/records.h"
#include "io/input_log.h"
#include "script/list_file.h"
#include "script/parser.h"

static void refuse_value(struct option_state *state, const struct option_use *use,
                         const char *expected) {
  diag_error(state->env->diag, "%s: expected %s, but got '%s'", use->name, expected, use->value);
}

static bool parse_in_base(const char *text, int base, uint64_t *number) {
  char *end;
  errno = 0;
  *number = strtoull(text, &end, base);
  return isxdigit((unsigned char)*text) && !*end && !errno;
}

// Decimal, octal or hexadecimal, as in C.
static bool parse_number(const char *text, uint64_t *number) {
  return parse_in_base(text, 0, number);
}

// Takes NAME=NUMBER apart, and returns the number's text. NULL if the value has no such form.
static const char *split_off_name(struct option_state *state, const char *value,
                                  const char **name) {
  const char *equals = strrchr(value, '=');
  if (!equals || equals == value)
    return NULL;
  *name = str_to_text(state->env->arena, (struct str){value, equals - value});
  return equals + 1;
}

// General actions.

static void *field_of(struct option_state *state, const struct option_use *use) {
  return (char *)state + use->row->action.field_offset;
}

static void store(struct option_state *state, const struct option_use *use, uint64_t value) {
  memcpy(field_of(state, use), &value, use->row->action.field_size); // The host is little-endian.
}

static void store_constant(struct option_state *state, const struct option_use *use) {
  store(state, use, use->row->action.constant);
}

static void store_choice(struct option_state *state, const struct option_use *use) {
  store(state, use, use->row->action.choices[use->choice_index]);
}

static void store_number(struct option_state *state, const struct option_use *use) {
  uint64_t number;
  if (!parse_number(use->value, &number))
    refuse_value(state, use, "a number");
  else if (number > UINT64_MAX >> (64 - 8 * use->row->action.field_size))
    refuse_value(state, use, "a smaller number");
  else
    store(state, use, number);
}

static void set_stub_group_size(struct option_state *state, const struct option_use *use) {
  struct machine_options *machine = &state->options.machine;
  machine->stubs_only_follow = use->value[0] == '-';
  if (!parse_number(use->value + machine->stubs_only_follow, &machine->stub_group_size))
    refuse_value(state, use, "a number");
}

static void refuse_erratum_fix(struct option_state *state, const struct option_use *use) {
  if (!use->value || !text_equal(use->value, "none"))
    diag_error(state->env->diag,
               "%.*s is not supported but as =none: skald does not work around that erratum",
               STR_ARGS(option_row_syntax(use->row).names));
}

static void store_page_size(struct option_state *state, const struct option_use *use) {
  uint64_t size;
  if (parse_number(use->value, &size) && is_power_of_two(size) && size <= 1ULL << 32)
    store(state, use, size);
  else
    refuse_value(state, use, "a power of two up to 4 GiB");
}

static void store_text(struct option_state *state, const struct option_use *use) {
  *(const char **)field_of(state, use) = use->value ? use->value : use->row->action.text;
}

static void append_text(struct option_state *state, const struct option_use *use) {
  text_vec *texts = field_of(state, use);
  vec_push(texts, use->value);
}

static void append_split(struct option_state *state, const struct option_use *use) {
  text_split(state->env->arena, use->value, use->row->action.text, field_of(state, use));
}

static void add_input(struct option_state *state, const struct option_use *use) {
  vec_push(&state->options.input.files,
           (struct input_argument){use->row->action.constant, use->value, state->flags});
}

static void add_just_symbols(struct option_state *state, const struct option_use *use) {
  vec_push(&state->options.input.files,
           (struct input_argument){ARGUMENT_FILE, use->value, {.gives_only_symbols = true}});
}

static void add_dynamic_flags(struct option_state *state, const struct option_use *use) {
  state->options.dynamic.flags |= (uint32_t)use->row->action.constant;
  state->options.dynamic.flags_1 |= use->row->action.constant >> 32;
}

static void add_listed_patterns(struct option_state *state, const struct option_use *use) {
  text_split(state->env->arena, use->row->action.text, " ",
             &state->options.exports.listed_patterns);
}

// Targets see the row's first spelling, however the option was written.
static void add_target_option(struct option_state *state, const struct option_use *use) {
  struct str names = option_row_syntax(use->row).names;
  struct str name = option_next_name(&names);
  vec_push(&state->options.machine.words,
           text_format(state->env->arena, "%.*s%s%s", STR_ARGS(name), use->value ? "=" : "",
                       use->value ? use->value : ""));
}

// A processor's version, as in -mv68, is no emulation. It is short for -mcpu=v68.
static void set_emulation(struct option_state *state, const struct option_use *use) {
  if (use->value[0] != 'v' || use->value[1] < '0' || use->value[1] > '9') {
    state->options.machine.emulation = use->value;
    return;
  }
  vec_push(&state->options.machine.words, text_format(state->env->arena, "-mcpu=%s", use->value));
  vec_push(&state->run.target_uses, (struct target_option_use){"-mcpu", use->value, LLD_REFUSES});
}

// Actions of single options.

static void set_incremental(struct option_state *state, const struct option_use *use) {
  state->options.output.incremental = true;
  state->run.explains_relink = use->value;
}

static void set_input_format(struct option_state *state, const struct option_use *use) {
  state->flags.is_binary = text_equal(use->value, "binary");
  if (!state->flags.is_binary && !text_equal(use->value, "default") &&
      !text_after(use->value, "elf"))
    refuse_value(state, use, "binary, default or an ELF format");
}

static void add_remapping(struct option_state *state, const struct option_use *use) {
  text_vec sides = {0};
  text_split(state->env->arena, use->value, strchr(use->value, '=') ? "=" : " \t", &sides);
  if (sides.count == 2)
    vec_push(&state->options.input.remappings, (struct remapping){sides.items[0], sides.items[1]});
  else
    refuse_value(state, use, "GLOB=FILE");
  vec_free(&sides);
}

static void read_remappings(struct option_state *state, const struct option_use *use) {
  struct str text;
  if (!mapped_file_open_text(state->env, use->value, &text))
    return;
  for (struct str line; list_file_next(&text, &line);)
    add_remapping(state, &(struct option_use){.name = use->value,
                                              .value = str_to_text(state->env->arena, line)});
}

static void set_output(struct option_state *state, const struct option_use *use) {
  state->options.output.path = use->value;
  state->options.output.is_named = true;
}

static void set_replay(struct option_state *state, const struct option_use *use) {
  state->env->log->replay_directory = use->value;
}

// %2c or %[comma] carries a comma of JSON past a compiler's -Wl. A % that begins no escape, or %00,
// stands for itself. Returns what follows the first character or escape of `text`.
static const char *decode_escape(const char *text, char *character) {
  static const struct {
    const char *escape;
    char character;
  } named[] = {{"%[comma]", ','},
               {"%[lbrace]", '{'},
               {"%[rbrace]", '}'},
               {"%[quot]", '"'},
               {"%[space]", ' '}};
  for (size_t i = 0; i < COUNT_OF(named); i++) {
    *character = named[i].character;
    if (text_after(text, named[i].escape))
      return text_after(text, named[i].escape);
  }
  bool is_code = *text == '%' && isxdigit((unsigned char)text[1]) &&
                 isxdigit((unsigned char)text[2]) && !text_after(text, "%00");
  *character = (char)(is_code ? strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : *text);
  return text + (is_code ? 3 : 1);
}

static void set_package_metadata(struct option_state *state, const struct option_use *use) {
  const char *text = use->value ? use->value : "";
  char *out = arena_array(state->env->arena, char, strlen(text) + 1);
  state->options.output.package_metadata = *text ? out : NULL;
  while (*text)
    text = decode_escape(text, out++);
}

static void bind_within_group(struct option_state *state, const struct option_use *use UNUSED) {
  state->options.dynamic.flags_1 |= DF_1_GROUP;
  state->options.symbols.in_objects = state->options.symbols.in_libraries = REPORT_ERROR;
}

static void push_state(struct option_state *state, const struct option_use *use UNUSED) {
  vec_push(&state->saved_flags, state->flags);
}

static void pop_state(struct option_state *state, const struct option_use *use) {
  if (!state->saved_flags.count) {
    diag_error(state->env->diag, "%s has no --push-state before it", use->name);
    return;
  }
  struct input_flags saved = state->saved_flags.items[--state->saved_flags.count];
  saved.is_lazy = state->flags.is_lazy;
  saved.group_number = state->flags.group_number;
  saved.is_binary = state->flags.is_binary;
  state->flags = saved;
}

static void set_group(struct option_state *state, const struct option_use *use) {
  state->flags.group_number =
      use->row->action.constant ? (uint32_t)state->options.input.files.count + 1 : 0;
}

static void set_lazy(struct option_state *state, const struct option_use *use) {
  bool is_lazy = use->row->action.constant;
  if (is_lazy == state->flags.is_lazy)
    diag_error(state->env->diag, "%s %s", use->name,
               is_lazy ? "does not nest; put --end-lib before it" : "has no --start-lib before it");
  state->flags.is_lazy = is_lazy;
}

static void undo_pie(struct option_state *state, const struct option_use *use UNUSED) {
  if (state->options.output.kind == OUTPUT_PIE)
    state->options.output.kind = OUTPUT_EXECUTABLE;
}

// Pairs of hexadecimal digits, which - and : may separate.
static bool parse_given_build_id(struct option_state *state, const char *text) {
  uint8_t *bytes = arena_array(state->env->arena, uint8_t, strlen(text));
  uint32_t size = 0;
  while (*(text += strspn(text, "-:"))) {
    if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]))
      return false;
    bytes[size++] = strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    text += 2;
  }
  state->options.output.build_id_kind = BUILD_ID_GIVEN;
  state->options.output.build_id_bytes = bytes;
  state->options.output.build_id_size = size;
  return size > 0;
}

static void drop_build_id(struct option_state *state, const struct option_use *use UNUSED) {
  state->chooses_build_id = true;
  state->options.output.build_id_kind = BUILD_ID_NONE;
}

static void set_build_id(struct option_state *state, const struct option_use *use) {
  static const struct {
    const char *name;
    enum build_id_kind kind;
    uint32_t size;
  } styles[] = {
      {"none", BUILD_ID_NONE, 0},  {"fast", BUILD_ID_XXH3, 8},  {"md5", BUILD_ID_MD5, 16},
      {"sha1", BUILD_ID_SHA1, 20}, {"tree", BUILD_ID_SHA1, 20}, {"sha256", BUILD_ID_SHA256, 32},
      {"uuid", BUILD_ID_UUID, 16},
  };
  state->chooses_build_id = true;
  if (!use->value) {
    state->options.output.build_id_kind = BUILD_ID_XXH3;
    state->options.output.build_id_size = BUILD_ID_DEFAULT_SIZE;
    return;
  }
  const char *style = use->value;
  for (size_t i = 0; i < COUNT_OF(styles); i++) {
    if (text_equal(style, styles[i].name)) {
      state->options.output.build_id_kind = styles[i].kind;
      state->options.output.build_id_size = styles[i].size;
      return;
    }
  }
  if (strncasecmp(style, "0x", 2) != 0 || !parse_given_build_id(state, style + 2))
    refuse_value(state, use, "fast, md5, sha1, sha256, uuid, none, or 0x and pairs of hex digits");
}

static void set_dynamic_linker(struct option_state *state, const struct option_use *use) {
  state->options.dynamic.linker = use->value;
  state->options.dynamic.no_linker = !use->value;
}

// A repeated -rpath is dropped, but a new one keeps even its empty parts: CMake pads it with
// colons, and later writes the installed path over them.
static void add_run_paths(struct option_state *state, const struct option_use *use) {
  text_vec *paths = &state->options.dynamic.rpaths;
  if (str_map_add(&state->known_run_paths, str_from(use->value), paths->count) != paths->count)
    return;
  const char *at = use->value;
  do {
    struct str path = {at, strcspn(at, ":")};
    str_map_add(&state->known_run_paths, path, paths->count);
    vec_push(paths, str_to_text(state->env->arena, path));
    at += path.size;
  } while (*at++);
}

// To GNU ld, -R with a file means --just-symbols.
static void add_run_directory(struct option_state *state, const struct option_use *use) {
  struct stat status;
  if (stat(use->value, &status) == 0 && !S_ISDIR(status.st_mode))
    add_just_symbols(state, use);
  else
    add_run_paths(state, use);
}

static void set_hash_style(struct option_state *state, const struct option_use *use) {
  state->options.dynamic.sysv_hash = !text_equal(use->value, "gnu");
  state->options.dynamic.gnu_hash = !text_equal(use->value, "sysv");
}

static void set_compression(struct option_state *state, const struct option_use *use) {
  state->options.debug.compression = text_equal(use->value, "none")   ? 0
                                     : text_equal(use->value, "zstd") ? ELFCOMPRESS_ZSTD
                                                                      : ELFCOMPRESS_ZLIB;
  state->options.debug.zdebug = text_equal(use->value, "zlib-gnu");
}

// METHOD or METHOD:LEVEL.
static bool parse_compression(const char *text, struct section_compression *request) {
  const char *zlib = text_after(text, "zlib"), *rest = zlib ? zlib : text_after(text, "zstd");
  if (!rest)
    return text_equal(text, "none");
  uint64_t level = 0;
  if (*rest && !(*rest == ':' && parse_in_base(rest + 1, 10, &level) && level <= (zlib ? 9 : 22)))
    return false;
  request->type = zlib ? ELFCOMPRESS_ZLIB : ELFCOMPRESS_ZSTD;
  request->level = (int)level;
  return true;
}

static void add_compression(struct option_state *state, const struct option_use *use) {
  struct section_compression request = {0};
  const char *method = split_off_name(state, use->value, &request.pattern);
  if (method && parse_compression(method, &request))
    vec_push(&state->options.debug.compressed_sections, request);
  else
    refuse_value(state, use, "GLOB=none, GLOB=zlib[:1 to 9] or GLOB=zstd[:1 to 22]");
}

static void set_separate_debug_file(struct option_state *state, const struct option_use *use) {
  if (use->value && !*use->value)
    refuse_value(state, use, "a file name");
  state->options.debug.is_separate = true;
  state->options.debug.separate_path = use->value;
}

static void set_last_partial_link(struct option_state *state, const struct option_use *use UNUSED) {
  state->is_relocatable = state->options.symbols.partial_bounds = true;
}

static void bind_lazily(struct option_state *state, const struct option_use *use UNUSED) {
  state->options.dynamic.flags &= ~DF_BIND_NOW;
  state->options.dynamic.flags_1 &= ~DF_1_NOW;
}

// table.def orders the values of --unresolved-symbols so that bit 0 of the index ignores objects,
// and bit 1 libraries.
static void set_unresolved(struct option_state *state, const struct option_use *use) {
  state->options.symbols.in_objects = use->choice_index & 1 ? REPORT_IGNORE : REPORT_ERROR;
  state->options.symbols.in_libraries = use->choice_index & 2 ? REPORT_IGNORE : REPORT_ERROR;
}

static void set_packing(struct option_state *state, const struct option_use *use) {
  state->options.relocs.pack_relr = strstr(use->value, "relr");
  state->options.relocs.pack_android = strstr(use->value, "android");
}

// A bare --threads, as gold has it, undoes --no-threads but not --thread-count.
static void set_threads(struct option_state *state, const struct option_use *use) {
  uint64_t count = state->run.threads == 1 ? 0 : state->run.threads;
  if (use->value && !parse_number(use->value, &count))
    refuse_value(state, use, "a number");
  state->run.threads = min_u64(count, POOL_MAX_WORKERS);
}

static void set_size_report(struct option_state *state, const struct option_use *use) {
  const char *extension = strrchr(use->value, '.');
  if (extension && text_equal(extension, ".json"))
    state->run.size_json_path = use->value;
  else if (extension && text_equal(extension, ".html"))
    state->run.size_page_path = use->value;
  else if ((extension && text_equal(extension, ".txt")) || text_equal(use->value, "-"))
    state->run.size_summary_path = use->value;
  else
    refuse_value(state, use, "a name that ends in .json, .html or .txt");
}

static void add_size_budget(struct option_state *state, const struct option_use *use) {
  struct size_budget budget;
  const char *digits = split_off_name(state, use->value, &budget.section_name);
  if (!digits || !*digits || !number_decode(str_from(digits), &budget.size)) {
    refuse_value(state, use, "SECTION=BYTES, such as .text=65536 or .text=64K");
    return;
  }
  vec_each (earlier, &state->run.size_budgets) {
    if (text_equal(earlier->section_name, budget.section_name)) {
      *earlier = budget;
      return;
    }
  }
  vec_push(&state->run.size_budgets, budget);
}

static void set_time_trace(struct option_state *state, const struct option_use *use) {
  state->writes_time_trace = true;
  state->run.time_trace_path = use->value;
}

static void set_paging(struct option_state *state, const struct option_use *use) {
  state->options.layout.paging = use->row->action.constant;
  state->flags.is_static = true;
}

static void add_address(struct option_state *state, const struct option_use *use,
                        named_address_vec *list, const char *name, const char *hex_digits) {
  struct named_address item = {.name = name};
  if (parse_in_base(hex_digits, 16, &item.addr))
    vec_push(list, item);
  else
    refuse_value(state, use, "a hexadecimal address");
}

static void add_section_start(struct option_state *state, const struct option_use *use) {
  const char *name, *digits = split_off_name(state, use->value, &name);
  if (digits)
    add_address(state, use, &state->options.layout.section_starts, name, digits);
  else
    refuse_value(state, use, "SECTION=ADDRESS");
}

static void add_segment_start(struct option_state *state, const struct option_use *use) {
  add_address(state, use, &state->options.layout.segment_starts, text_after(use->name, "-T"),
              use->value);
}

static void set_text_segment(struct option_state *state, const struct option_use *use) {
  const named_address_vec *starts = &state->options.layout.segment_starts;
  add_segment_start(state, use);
  state->options.layout.fixes_address = starts->count && vec_last(starts)->addr;
}

// -Ttext places .text, and is also what SEGMENT_START("text", ...) yields.
static void add_standard_start(struct option_state *state, const struct option_use *use) {
  add_segment_start(state, use);
  add_address(state, use, &state->options.layout.section_starts,
              text_format(state->env->arena, ".%s", text_after(use->name, "-T")), use->value);
}

static void set_image_base(struct option_state *state, const struct option_use *use) {
  struct named_address base = {.name = "text-segment"};
  if (parse_number(use->value, &base.addr))
    vec_push(&state->options.layout.segment_starts, base);
  else
    refuse_value(state, use, "a number");
}

static void add_unique(struct option_state *state, const struct option_use *use) {
  if (use->value)
    vec_push(&state->options.sections.unique_patterns, use->value);
  else
    state->options.sections.unique = true;
}

static void add_tombstone(struct option_state *state, const struct option_use *use) {
  struct tombstone tombstone;
  const char *number = split_off_name(state, use->value, &tombstone.pattern);
  if (number && parse_number(number, &tombstone.value))
    vec_push(&state->options.debug.tombstones, tombstone);
  else
    refuse_value(state, use, "GLOB=NUMBER");
}

static void reverse_sections(struct option_state *state, const struct option_use *use UNUSED) {
  vec_push(&state->options.order.shuffles, (struct section_shuffle){"*", .reverses = true});
}

// mold's form has a seed or nothing. lld's has a glob too, and gives 0 and -1 their own meanings.
static void shuffle_sections(struct option_state *state, const struct option_use *use) {
  struct section_shuffle shuffle = {.pattern = "*"};
  const char *value = use->value ? use->value : "*=0";
  const char *after_glob = split_off_name(state, value, &shuffle.pattern);
  const char *seed = after_glob ? after_glob : value;
  shuffle.reverses = after_glob && text_equal(seed, "-1");
  if (!parse_number(seed + (*seed == '-'), &shuffle.seed))
    refuse_value(state, use, "SEED or GLOB=SEED, where SEED is a number");
  else if (after_glob && !shuffle.seed && getentropy(&shuffle.seed, sizeof shuffle.seed) != 0)
    diag_error(state->env->diag, "%s: there is no source of randomness; give a seed", use->name);
  vec_push(&state->options.order.shuffles, shuffle);
}

static void set_plugin(struct option_state *state, const struct option_use *use) {
  struct lto_options *lto = &state->options.lto;
  state->follows_gcc_plugin = strstr(text_base_name(use->value), "lto_plugin");
  (state->follows_gcc_plugin ? &lto->gcc : &lto->llvm)->path = use->value;
}

// -pass-through has GCC's plugin add the libraries again after LTO. skald needs no such help, since
// it searches every archive again.
static void add_plugin_option(struct option_state *state, const struct option_use *use) {
  struct lto_options *lto = &state->options.lto;
  text_vec *texts = state->follows_gcc_plugin ? &lto->gcc.options : &lto->llvm.options;
  if (!text_after(use->value, "-pass-through="))
    vec_push(texts, use->value);
}

// LLVM's plugin spells most of lld's options with the same words, after some prefix.
static void add_llvm_option(struct option_state *state, const struct option_use *use) {
  vec_push(&state->options.lto.llvm.options,
           text_format(state->env->arena, "%s%s%s", text_after(use->name, use->row->action.text),
                       use->value ? "=" : "", use->value ? use->value : ""));
}

static void set_codegen_level(struct option_state *state, const struct option_use *use) {
  state->options.lto.codegen_level = text_after(use->name, "--lto-CG");
}

// Takes back the plugin's option that the row's text spells.
static void forget_llvm_option(struct option_state *state, const struct option_use *use) {
  text_vec *texts = &state->options.lto.llvm.options;
  size_t count = 0;
  vec_each (text, texts)
    if (!text_equal(*text, use->row->action.text))
      texts->items[count++] = *text;
  texts->count = count;
}

static void add_profile_path(struct option_state *state, const struct option_use *use) {
  vec_push(&state->options.lto.llvm.options,
           text_format(state->env->arena, "cs-profile-path=%s", use->value));
}

static void add_fixed_llvm_option(struct option_state *state, const struct option_use *use) {
  forget_llvm_option(state, use); // Older releases of LLVM refuse an option that is repeated.
  vec_push(&state->options.lto.llvm.options, use->row->action.text);
}

// The vocabulary of table.def. A plain `field` is in struct options; after RUN_, in run_options.
#define STATE_FIELD(field)                                                                         \
  .field_offset = offsetof(struct option_state, field),                                            \
  .field_size = sizeof(((struct option_state *)0)->field)
#define FIELD(field) STATE_FIELD(options.field)

#define STATE(field, value) .run = store_constant, STATE_FIELD(field), .constant = (value)
#define SET(field, value) STATE(options.field, value)
#define POSITIONAL(field, value) STATE(flags.field, value)
// One value for each word of the row's "one|two". The first also stands for an omitted word.
#define STATE_CHOICE(field, ...)                                                                   \
  .run = store_choice, STATE_FIELD(field), .choices = ((const uint64_t[]){__VA_ARGS__})
#define CHOICE(field, ...) STATE_CHOICE(options.field, __VA_ARGS__)
#define NUMBER(field) .run = store_number, FIELD(field)
#define PAGE_SIZE_IN(field) .run = store_page_size, FIELD(field)
#define TEXT(field) .run = store_text, FIELD(field)
#define APPEND(field) .run = append_text, FIELD(field)
#define APPEND_SPLIT(field, at) .run = append_split, FIELD(field), .text = (at)
#define RUN_SET(field, value) STATE(run.field, value)
#define RUN_NUMBER(field) .run = store_number, STATE_FIELD(run.field)
#define RUN_TEXT(field) .run = store_text, STATE_FIELD(run.field)
#define RUN_SET_TEXT(field, words) RUN_TEXT(field), .text = (words)
#define RUN_APPEND(field) .run = append_text, STATE_FIELD(run.field)
#define LIST(words) .run = add_listed_patterns, .text = (words)
#define INPUT(kind) CALL_WITH(add_input, kind)
#define DYNAMIC_FLAGS(flags, flags_1)                                                              \
  CALL_WITH(add_dynamic_flags, (flags) | (uint64_t)(flags_1) << 32)
#define LLVM_OPTION_AFTER(words) .run = add_llvm_option, .text = (words)
#define LLVM_OPTION(words) .run = add_fixed_llvm_option, .text = (words)
#define NO_LLVM_OPTION(words) .run = forget_llvm_option, .text = (words)
#define TARGET .run = add_target_option
#define ELSEWHERE(reaction, action) action, .elsewhere = (reaction)
#define INCIDENTAL(action) action, .is_incidental = true
#define CALL(function) .run = (function)
#define CALL_WITH(function, value) .run = (function), .constant = (value)
#define NO_EFFECT .run = NULL

#define HEADING(title) {.help = (title)},
#define OPTION(syntax, action, help) {syntax, {action}, help},

const struct option_row option_rows[] = {
#include "options/table.def"
};

const size_t option_row_count = COUNT_OF(option_rows);

struct option_syntax option_row_syntax(const struct option_row *row) {
  const char *text = row->syntax;
  const char *comma = strrchr(text, ',');
  const char *last_name = comma ? comma + 2 : text;
  const char *keyword = text_after(last_name, "-z ");
  const char *end = keyword ? keyword : last_name;
  end += strcspn(end, " =[");

  struct option_syntax syntax = {.names = {text, (size_t)(end - text)}};
  if (*end == '[') {
    syntax.value_kind = VALUE_OPTIONAL;
    syntax.value_name = (struct str){end + 2, strlen(end + 2) - 1};
  } else if (*end) {
    syntax.value_kind = VALUE_REQUIRED;
    syntax.value_name = str_from(end + 1);
  }
  return syntax;
}

struct str option_key(struct str name) {
  size_t dash_count = strspn(name.data, "-");
  return (struct str){name.data + dash_count, name.size - dash_count};
}

struct str option_next_name(struct str *names) {
  const char *comma = memchr(names->data, ',', names->size);
  struct str name = {names->data, comma ? (size_t)(comma - names->data) : names->size};
  size_t used = comma ? name.size + 2 : name.size;
  *names = (struct str){names->data + used, names->size - used};
  return name;
}
