// The size report in a few lines, for a CI log, a review or the message about a budget.
#include <inttypes.h>

#include "options/options.h"
#include "report/report_file.h"
#include "report/size/budget.h"
#include "report/size/changes.h"
#include "report/size/forms.h"

enum { SUMMARY_ROW_COUNT = 10, MESSAGE_ROW_COUNT = 5 };
// Of a longer chain or name, the middle is left out.
enum { SUMMARY_END_STEPS = 3, MESSAGE_END_STEPS = 1, NAME_HEAD_SIZE = 160, NAME_TAIL_SIZE = 80 };

struct writer {
  const struct env *env;
  const struct size_sheet *sheet;
  FILE *stream;
  bool shows_growth;
  bool is_message; // About one section: it has one column of sizes, and nothing that shrank.
};

void size_printout_open(struct size_printout *printout) {
  printout->stream = open_memstream(&printout->text, &printout->size);
  if (!printout->stream)
    memory_exhausted();
}

void size_printout_close(struct size_printout *printout) {
  bool has_failed = ferror(printout->stream);
  if (fclose(printout->stream) != 0 || has_failed)
    memory_exhausted();
}

// ---- Words ----

const char *size_format_bytes(const struct env *env, uint64_t size) {
  const char *thousands = "";
  for (; size >= 1000; size /= 1000)
    thousands = text_format(env->arena, ",%03u%s", (unsigned)(size % 1000), thousands);
  return text_format(env->arena, "%u%s", (unsigned)size, thousands);
}

static const char *format_amount(const struct writer *writer, int64_t amount) {
  const char *sign = amount < 0 ? "-" : amount && writer->shows_growth ? "+" : "";
  return text_format(writer->env->arena, "%s%s", sign,
                     size_format_bytes(writer->env, size_magnitude(amount)));
}

static const char *at_character(const char *text) {
  while ((*text & 0xc0) == 0x80)
    text++;
  return text;
}

static const char *shorten(const struct writer *writer, const char *name) {
  size_t size = strlen(name);
  if (size <= NAME_HEAD_SIZE + NAME_TAIL_SIZE)
    return name;
  return text_format(writer->env->arena, "%.*s ... %s",
                     (int)(at_character(name + NAME_HEAD_SIZE) - name), name,
                     at_character(name + size - NAME_TAIL_SIZE));
}

// A library has its directory only if another has its name.
static const char *name_library(const struct writer *writer, const char *path) {
  vec_each (other, &writer->sheet->libraries)
    if (other->name != path && text_equal(text_base_name(other->name), text_base_name(path)))
      return path;
  return text_base_name(path);
}

// The second member of one name in an archive is "lib.a(util.o) #2".
static const char *name_object(const struct writer *writer, uint32_t number) {
  const struct size_object *objects = writer->sheet->objects.items, *object = &objects[number];
  const char *library = size_library_name(writer->sheet, object), *name = object->name;
  if (library)
    name = text_format(writer->env->arena, "%s(%s)", name_library(writer, library), name);
  unsigned count = 1;
  for (const struct size_object *other = objects; other < object; other++)
    count += other->library == object->library && text_equal(other->name, object->name);
  return count > 1 ? text_format(writer->env->arena, "%s #%u", name, count) : name;
}

static const char *describe_reason(const struct writer *writer, const struct size_reason *reason) {
  if (reason->symbol)
    return text_format(writer->env->arena, "%s is wanted by %s", shorten(writer, reason->symbol),
                       reason->kind == SIZE_REASON_OPTION ? "an option or a script"
                                                          : name_object(writer, reason->object));
  return reason->kind == SIZE_REASON_WHOLE_ARCHIVE ? "--whole-archive links every member"
                                                   : "no remaining reference wants it";
}

// ---- Tables ----

// A column is left out if its text is NULL.
static void print_row(const struct writer *writer, const char *first, const char *second,
                      const char *text) {
  fprintf(writer->stream, "  %13s", first);
  if (second)
    fprintf(writer->stream, " %13s", second);
  report_line(writer->env, writer->stream, "  %s", text);
}

static void print_note(const struct writer *writer, const char *text) {
  print_row(writer, "", writer->is_message ? NULL : "",
            text_format(writer->env->arena, "  %s", text));
}

static void print_chain(const struct writer *writer, const struct size_reason *first) {
  size_t count = 0, step = 0;
  size_t end_steps = writer->is_message ? MESSAGE_END_STEPS : SUMMARY_END_STEPS;
  for (const struct size_reason *at = first; at; at = size_reason_next(writer->sheet, at))
    count++;
  size_t skipped_count = count > 2 * end_steps + 1 ? count - 2 * end_steps : 0;
  for (const struct size_reason *at = first; at; at = size_reason_next(writer->sheet, at), step++)
    if (step < end_steps || step >= end_steps + skipped_count)
      print_note(writer, describe_reason(writer, at));
    else if (step == end_steps)
      print_note(writer, text_format(writer->env->arena, "... %zu more steps", skipped_count));
}

enum table { TABLE_REFERENCES, TABLE_SECTIONS, TABLE_LIBRARIES, TABLE_OBJECTS, TABLE_SYMBOLS };

static const char *describe_change(const struct writer *writer, enum table table,
                                   const struct size_change *change) {
  struct arena *arena = writer->env->arena;
  const char *text = change->name;
  if (table == TABLE_REFERENCES)
    return text_format(
        arena, "%s: %u new member%s",
        describe_reason(writer, &writer->sheet->objects.items[change->object].reason),
        change->member_count, change->member_count == 1 ? "" : "s");
  if (table == TABLE_LIBRARIES)
    text = name_library(writer, text);
  else if (table == TABLE_OBJECTS)
    text = name_object(writer, change->object);
  else if (table == TABLE_SYMBOLS)
    text =
        text_format(arena, "%s in %s", shorten(writer, text), name_object(writer, change->object));
  return writer->shows_growth
             ? text_format(arena, "%-7s  %s", size_presence_name(change->presence), text)
             : text;
}

static void print_change(const struct writer *writer, enum table table,
                         const struct size_change *change) {
  const char *text = describe_change(writer, table, change);
  if (writer->is_message)
    print_row(writer, format_amount(writer, size_change_amount(change)), NULL, text);
  else if (table == TABLE_SYMBOLS)
    print_row(writer, format_amount(writer, change->file), change->region->name, text);
  else
    print_row(writer, format_amount(writer, change->file), format_amount(writer, change->memory),
              text);
  const struct size_reason *reason = &writer->sheet->objects.items[change->object].reason;
  bool is_explained = writer->shows_growth ? change->presence == SIZE_ADDED : writer->is_message;
  if (table == TABLE_OBJECTS && is_explained && reason->kind)
    print_chain(writer, reason);
}

// Debug information and symbol tables would crowd out the symbols, and have rows as sections.
static bool has_row(const struct writer *writer, enum table table,
                    const struct size_change *change) {
  if (writer->is_message && size_change_amount(change) <= 0)
    return false;
  return table != TABLE_SYMBOLS || change->kind == SIZE_OF_SYMBOL || change->region->is_loaded ||
         change->region->base_is_loaded;
}

static void print_heading(const struct writer *writer, enum table table) {
  static const char *const titles[][2] = {
      [TABLE_REFERENCES] = {"New references", "New references"},
      [TABLE_SECTIONS] = {"Largest sections", "Changed sections"},
      [TABLE_LIBRARIES] = {"Largest libraries", "Changed libraries"},
      [TABLE_OBJECTS] = {"Largest objects", "Changed objects"},
      [TABLE_SYMBOLS] = {"Largest symbols", "Changed symbols"}};
  const char *title = titles[table][writer->shows_growth];
  if (writer->is_message) {
    fprintf(writer->stream, "  %s:\n", title);
    return;
  }
  fputc('\n', writer->stream);
  print_row(writer, table == TABLE_SYMBOLS ? "Size" : "File",
            table == TABLE_SYMBOLS ? "Section" : "Memory", title);
}

static void print_table(const struct writer *writer, enum table table,
                        const size_change_vec *changes) {
  size_t count = 0, limit = writer->is_message ? MESSAGE_ROW_COUNT : SUMMARY_ROW_COUNT;
  vec_each (change, changes) {
    if (!has_row(writer, table, change))
      continue;
    if (!count)
      print_heading(writer, table);
    if (count++ < limit)
      print_change(writer, table, change);
  }
  if (count > limit && !writer->is_message)
    print_row(writer, "", "",
              text_format(writer->env->arena, "and %s more",
                          size_format_bytes(writer->env, count - limit)));
}

// ---- The two texts ----

static void print_budgets(const struct writer *writer) {
  const struct env *env = writer->env;
  vec_each (budget, &env->run->size_budgets) {
    uint64_t size = size_budget_use(writer->sheet, budget->section_name);
    report_line(env, writer->stream, "%s: %s bytes, %s %s its budget of %s", budget->section_name,
                size_format_bytes(env, size),
                size_format_bytes(env, max_u64(size, budget->size) - min_u64(size, budget->size)),
                size > budget->size ? "over" : "under", size_format_bytes(env, budget->size));
  }
}

void size_print_summary(const struct env *env, const struct size_sheet *sheet, FILE *stream) {
  struct writer writer = {env, sheet, stream, .shows_growth = sheet->base_path};
  struct size_changes changes = size_changes_list(env, sheet, NULL, writer.shows_growth);
  const struct size_totals *now = &sheet->totals, *base = &sheet->base_totals;
  report_line(env, stream, "%s: %s bytes in the file, %s in memory", env->options->output.path,
              size_format_bytes(env, now->file_size), size_format_bytes(env, now->memory_size));
  if (writer.shows_growth && !changes.sections.count && !changes.objects.count &&
      !changes.items.count)
    report_line(env, stream, "Since %s: no change", sheet->base_path);
  else if (writer.shows_growth)
    report_line(env, stream, "Since %s: %s bytes in the file, %s in memory", sheet->base_path,
                format_amount(&writer, size_growth(now->file_size, base->file_size)),
                format_amount(&writer, size_growth(now->memory_size, base->memory_size)));
  print_budgets(&writer);
  print_table(&writer, TABLE_REFERENCES, &changes.references);
  print_table(&writer, TABLE_SECTIONS, &changes.sections);
  print_table(&writer, TABLE_LIBRARIES, &changes.libraries);
  print_table(&writer, TABLE_OBJECTS, &changes.objects);
  print_table(&writer, TABLE_SYMBOLS, &changes.items);
  size_changes_free(&changes);
}

// Returns the section's growth.
static int64_t print_section(const struct writer *writer, const char *section_name) {
  struct size_changes changes =
      size_changes_list(writer->env, writer->sheet, section_name, writer->shows_growth);
  int64_t growth = changes.sections.count ? size_change_amount(changes.sections.items) : 0;
  if (writer->shows_growth)
    report_line(writer->env, writer->stream, "  Since %s: %s bytes", writer->sheet->base_path,
                format_amount(writer, growth));
  print_table(writer, TABLE_REFERENCES, &changes.references);
  print_table(writer, TABLE_OBJECTS, &changes.objects);
  print_table(writer, TABLE_SYMBOLS, &changes.items);
  size_changes_free(&changes);
  return growth;
}

void size_print_causes(const struct env *env, const struct size_sheet *sheet,
                       const char *section_name, uint64_t excess, FILE *stream) {
  struct writer writer = {env, sheet, stream, .shows_growth = sheet->base_path, .is_message = true};
  int64_t growth = print_section(&writer, section_name);
  if (writer.shows_growth && (growth < 0 || (uint64_t)growth < excess)) {
    writer.shows_growth = false;
    print_section(&writer, section_name);
  }
}
