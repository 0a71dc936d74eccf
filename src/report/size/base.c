// A large program's report has tens of megabytes, so YAJL hands over one token at a time and no
// tree is built. Fields may come in any order, and unknown ones are passed over.
#include "report/size/base.h"

#include <inttypes.h>
#include <nettle/base16.h>
#include <yajl/yajl_parse.h>

enum record_type {
  TOP,
  LIBRARY,
  OBJECT,
  SAVINGS,
  REGION,
  SHARE,
  ITEM,
  OTHER_NAME,
  RECORD_TYPE_COUNT
};

enum value_type {
  VALUE_TEXT,
  VALUE_HEX,   // The exact bytes of a text that is not UTF-8.
  VALUE_SIZE,  // uint64_t
  VALUE_INDEX, // uint32_t. It may be null, and then keeps its first value.
  VALUE_FLAG,  // Whether a size is above zero.
  VALUE_KIND,
  VALUE_LIST,
  VALUE_RECORD,
};

struct top {
  const char *format;
  uint64_t version, file_size;
};

#define FIELD(record, key, type, member)                                                           \
  { record, sizeof(key) - 1, key, type, offsetof member }
#define LIST(record, key, child)                                                                   \
  { record, sizeof(key) - 1, key, VALUE_LIST, child }
#define NAME(record, type)                                                                         \
  FIELD(record, "name", VALUE_TEXT, (type, name)),                                                 \
      FIELD(record, "name_hex", VALUE_HEX, (type, name))

// The commonest come first.
static const struct field {
  enum record_type record;
  size_t key_size;
  const char *key;
  enum value_type type;
  size_t place; // An offset in the record; for a list or a record, the type of what it holds.
} fields[] = {
    NAME(ITEM, struct size_item),
    FIELD(ITEM, "kind", VALUE_KIND, (struct size_item, kind)),
    FIELD(ITEM, "size", VALUE_SIZE, (struct size_item, size)),
    FIELD(SHARE, "object", VALUE_INDEX, (struct size_share, object)),
    FIELD(SHARE, "size", VALUE_SIZE, (struct size_share, size)),
    FIELD(SHARE, "file_size", VALUE_SIZE, (struct size_share, file_size)),
    LIST(SHARE, "items", ITEM),
    NAME(OTHER_NAME, struct size_other_name),
    FIELD(OTHER_NAME, "twin", VALUE_TEXT, (struct size_other_name, twin)),
    NAME(REGION, struct size_region),
    FIELD(REGION, "kind", VALUE_KIND, (struct size_region, kind)),
    FIELD(REGION, "size", VALUE_SIZE, (struct size_region, size)),
    FIELD(REGION, "file_size", VALUE_SIZE, (struct size_region, file_size)),
    FIELD(REGION, "memory_size", VALUE_FLAG, (struct size_region, is_loaded)),
    LIST(REGION, "shares", SHARE),
    LIST(REGION, "other_names", OTHER_NAME),
    NAME(OBJECT, struct size_object),
    FIELD(OBJECT, "library", VALUE_INDEX, (struct size_object, library)),
    {OBJECT, sizeof "saved" - 1, "saved", VALUE_RECORD, SAVINGS},
    NAME(LIBRARY, struct size_library),
    FIELD(TOP, "format", VALUE_TEXT, (struct top, format)),
    FIELD(TOP, "version", VALUE_SIZE, (struct top, version)),
    FIELD(TOP, "file_size", VALUE_SIZE, (struct top, file_size)),
    LIST(TOP, "libraries", LIBRARY),
    LIST(TOP, "objects", OBJECT),
    LIST(TOP, "sections", REGION),
};

// Only the sum of an object's savings matters, so this stands for any key among them.
static const struct field any_saving = {SAVINGS, 0, "saved", VALUE_SIZE,
                                        offsetof(struct size_object, totals.saved)};

// A record that has begun and not ended.
struct frame {
  enum record_type type;
  char *record;
  const struct field *field; // Of the last key, or NULL if that is unknown.
  bool is_in_list;           // That field's list has begun.
};

struct reading {
  struct arena *arena;
  struct size_sheet *sheet;
  struct top top;
  struct size_share names; // Holds the other names of all regions.
  struct frame frames[RECORD_TYPE_COUNT];
  size_t depth;
  size_t unknown_depth; // How many brackets are open in the value of an unknown field.
  const char *problem;
};

// YAJL's callbacks return zero to stop.
static int refuse_value(struct reading *reading) {
  reading->problem = reading->depth ? text_format(reading->arena, "\"%s\" has a wrong value",
                                                  reading->frames[reading->depth - 1].field->key)
                                    : "it is not a JSON object";
  return 0;
}

static bool is_unknown(const struct reading *reading) {
  return reading->unknown_depth || (reading->depth && !reading->frames[reading->depth - 1].field);
}

// Where the next value goes, or NULL if the field has another type.
static void *place_for(const struct reading *reading, enum value_type type) {
  if (!reading->depth)
    return NULL;
  const struct frame *frame = &reading->frames[reading->depth - 1];
  return frame->field->type == type ? frame->record + frame->field->place : NULL;
}

static int take_null(void *context) {
  return is_unknown(context) || place_for(context, VALUE_INDEX) || refuse_value(context);
}

static int take_boolean(void *context, int value UNUSED) {
  return is_unknown(context) || refuse_value(context);
}

static int take_number(void *context, const char *digits, size_t digit_count) {
  struct reading *reading = context;
  if (is_unknown(reading))
    return 1;
  uint64_t number = 0, *size = place_for(reading, VALUE_SIZE);
  uint32_t *index = place_for(reading, VALUE_INDEX);
  bool *flag = place_for(reading, VALUE_FLAG);
  for (size_t i = 0; i < digit_count; i++)
    if (digits[i] < '0' || digits[i] > '9' || __builtin_mul_overflow(number, 10, &number) ||
        __builtin_add_overflow(number, digits[i] - '0', &number))
      return refuse_value(reading);
  if (size)
    *size += number;
  else if (index && number < UINT32_MAX)
    *index = (uint32_t)number;
  else if (flag)
    *flag = number;
  else
    return refuse_value(reading);
  return 1;
}

static bool decode_hex(struct arena *arena, struct str digits, const char **text) {
  struct base16_decode_ctx decoder;
  uint8_t *bytes = arena_array(arena, uint8_t, BASE16_DECODE_LENGTH(digits.size) + 1);
  size_t size;
  *text = (const char *)bytes;
  base16_decode_init(&decoder);
  return base16_decode_update(&decoder, &size, bytes, digits.size, digits.data) &&
         base16_decode_final(&decoder);
}

// A kind that a later release added counts as bytes without a symbol.
static enum size_item_kind kind_named(struct str name) {
  for (enum size_item_kind kind = 0; kind < SIZE_ITEM_KIND_COUNT; kind++)
    if (str_equal(name, str_from(size_item_kind_names[kind])))
      return kind;
  return SIZE_OF_SECTION;
}

static int take_string(void *context, const unsigned char *bytes, size_t size) {
  struct reading *reading = context;
  if (is_unknown(reading))
    return 1;
  struct str value = {(const char *)bytes, size};
  const char **text = place_for(reading, VALUE_TEXT), **exact = place_for(reading, VALUE_HEX);
  enum size_item_kind *kind = place_for(reading, VALUE_KIND);
  if (text)
    *text = *text ? *text : str_to_text(reading->arena, value);
  else if (kind)
    *kind = kind_named(value);
  else if (!exact || !decode_hex(reading->arena, value, exact))
    return refuse_value(reading);
  return 1;
}

static int take_key(void *context, const unsigned char *key, size_t size) {
  struct reading *reading = context;
  if (reading->unknown_depth)
    return 1;
  struct frame *frame = &reading->frames[reading->depth - 1];
  frame->field = frame->type == SAVINGS ? &any_saving : NULL;
  for (const struct field *field = fields; !frame->field && field < fields + COUNT_OF(fields);
       field++)
    if (field->record == frame->type && field->key_size == size && !memcmp(field->key, key, size))
      frame->field = field;
  return 1;
}

#define ADD_ZEROED(vec) memset(vec_extend(vec, 1), 0, vec_item_size(vec))

static void *add_record(struct reading *reading, enum record_type type, void *parent) {
  struct size_sheet *sheet = reading->sheet;
  switch (type) {
  case LIBRARY:
    return ADD_ZEROED(&sheet->libraries);
  case OBJECT:
    vec_push(&sheet->objects, (struct size_object){.library = SIZE_NO_LIBRARY});
    return vec_last(&sheet->objects);
  case SAVINGS:
    return parent;
  case REGION:
    return ADD_ZEROED(&sheet->regions);
  case SHARE:
    vec_push(&((struct size_region *)parent)->shares, (struct size_share){.object = UINT32_MAX});
    return vec_last(&((struct size_region *)parent)->shares);
  case ITEM:
    return ADD_ZEROED(&((struct size_share *)parent)->items);
  default:
    return ADD_ZEROED(&reading->names.other_names);
  }
}

static int begin_record(void *context) {
  struct reading *reading = context;
  if (is_unknown(reading)) {
    reading->unknown_depth++;
    return 1;
  }
  struct frame frame = {.type = TOP, .record = (char *)&reading->top};
  if (reading->depth) {
    const struct frame *parent = &reading->frames[reading->depth - 1];
    if (!parent->is_in_list && parent->field->type != VALUE_RECORD)
      return refuse_value(reading);
    frame.type = parent->field->place;
    frame.record = add_record(reading, frame.type, parent->record);
  }
  reading->frames[reading->depth++] = frame;
  return 1;
}

static int end_record(void *context) {
  struct reading *reading = context;
  if (reading->unknown_depth) {
    reading->unknown_depth--;
    return 1;
  }
  const struct frame *frame = &reading->frames[--reading->depth];
  // Each record that has a name begins with it.
  if (frame->type == TOP || frame->type == SAVINGS || frame->type == SHARE ||
      *(const char **)frame->record)
    return 1;
  reading->problem = "a record has no \"name\"";
  return 0;
}

static int begin_list(void *context) {
  struct reading *reading = context;
  if (is_unknown(reading)) {
    reading->unknown_depth++;
    return 1;
  }
  struct frame *frame = reading->depth ? &reading->frames[reading->depth - 1] : NULL;
  if (!frame || frame->field->type != VALUE_LIST || frame->is_in_list)
    return refuse_value(reading);
  frame->is_in_list = true;
  return 1;
}

static int end_list(void *context) {
  struct reading *reading = context;
  if (reading->unknown_depth)
    reading->unknown_depth--;
  else
    reading->frames[reading->depth - 1].is_in_list = false;
  return 1;
}

static void *allocate(void *context UNUSED, size_t size) {
  return memory_alloc(size, 1);
}

static void *reallocate(void *context UNUSED, void *block, size_t size) {
  return memory_resize(block, size, 1);
}

static void release(void *context UNUSED, void *block) {
  memory_free(block);
}

static const char *at_place(struct arena *arena, struct str before, const char *problem) {
  size_t line = 1, column = 1;
  for (size_t i = 0; i < before.size; i++) {
    line += before.data[i] == '\n';
    column = before.data[i] == '\n' ? 1 : column + 1;
  }
  return text_format(arena, "at line %zu, column %zu, %s", line, column, problem);
}

// Returns what is wrong, or NULL.
static const char *parse(struct reading *reading, struct str text) {
  static const yajl_callbacks callbacks = {
      .yajl_null = take_null,
      .yajl_boolean = take_boolean,
      .yajl_number = take_number,
      .yajl_string = take_string,
      .yajl_start_map = begin_record,
      .yajl_map_key = take_key,
      .yajl_end_map = end_record,
      .yajl_start_array = begin_list,
      .yajl_end_array = end_list,
  };
  yajl_handle parser =
      yajl_alloc(&callbacks, &(yajl_alloc_funcs){allocate, reallocate, release, NULL}, reading);
  yajl_config(parser, yajl_dont_validate_strings, 1);
  const char *problem = NULL;
  if (yajl_parse(parser, (const unsigned char *)text.data, text.size) != yajl_status_ok)
    problem = at_place(reading->arena,
                       (struct str){text.data, min_u64(yajl_get_bytes_consumed(parser), text.size)},
                       reading->problem ? reading->problem : "it is not valid JSON");
  else if (yajl_complete_parse(parser) != yajl_status_ok)
    problem = at_place(reading->arena, text, "it is cut short");
  yajl_free(parser);
  return problem;
}

static bool adds_up(const struct size_region *region) {
  uint64_t size = region->size, file_size = region->file_size;
  vec_each (share, &region->shares) {
    uint64_t left = share->size;
    vec_each (item, &share->items)
      if (__builtin_sub_overflow(left, item->size, &left))
        return false;
    if (left || __builtin_sub_overflow(size, share->size, &size) ||
        __builtin_sub_overflow(file_size, share->file_size, &file_size))
      return false;
  }
  return !size && !file_size;
}

// A report from which something was filtered would show that as growth.
static const char *check(const struct reading *reading) {
  const struct size_sheet *sheet = reading->sheet;
  if (!sheet->objects.count)
    return "it has no \"objects\"";
  vec_each (object, &sheet->objects)
    if (object->library != SIZE_NO_LIBRARY && object->library >= sheet->libraries.count)
      return text_format(reading->arena, "the library of %s is not listed", object->name);
  uint64_t file_size = 0;
  vec_each (region, &sheet->regions) {
    vec_each (share, &region->shares)
      if (share->object >= sheet->objects.count)
        return text_format(reading->arena, "an object in %s is not listed", region->name);
    if (!adds_up(region))
      return text_format(reading->arena, "the sizes in %s do not add up", region->name);
    file_size += region->file_size;
  }
  return file_size == reading->top.file_size ? NULL : "its sections do not add up to its file";
}

static bool judge(const struct env *env, const char *path, const struct reading *reading,
                  const char *problem) {
  const struct top *top = &reading->top;
  bool is_ours = top->format && text_equal(top->format, SIZE_FORMAT_NAME);
  if (is_ours && top->version > SIZE_FORMAT_VERSION)
    diag_error(env->diag,
               "--size-report-base: %s is of version %" PRIu64
               ", and this skald reads up to version %d; make the base again with this skald",
               path, top->version, SIZE_FORMAT_VERSION);
  else if (!is_ours && (!problem || top->format || !reading->depth))
    diag_error(env->diag,
               "--size-report-base: %s is not a size report in JSON; name a file that "
               "--size-report=NAME.json wrote",
               path);
  else if (problem || (problem = check(reading)))
    diag_error(env->diag,
               "--size-report-base: %s is damaged: %s; make it again with --size-report=NAME.json",
               path, problem);
  else
    return true;
  return false;
}

bool size_base_read(const struct env *env, const struct mapped_file *file,
                    struct size_sheet *sheet) {
  struct str text;
  if (!mapped_file_text(env, file, &text))
    return false;
  struct reading reading = {.arena = env->arena, .sheet = sheet};
  if (!judge(env, file->path, &reading, parse(&reading, text))) {
    size_share_free(&reading.names);
    return false;
  }
  // A comparison looks these up by name alone, so any share may hold them.
  if (!sheet->regions.count)
    vec_push(&sheet->regions, (struct size_region){.name = ""});
  vec_push(&sheet->regions.items->shares, reading.names);
  size_sheet_add_up(sheet);
  return true;
}
