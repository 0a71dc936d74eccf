// The main part of the map: the files and the script's statements in the order in which the linker
// met them, with what each placed.
#include <inttypes.h>

#include "report/members.h"

// The column of an assignment's text is the same for 32-bit and for 64-bit addresses.
enum { VALUE_WIDTH = 18 };

struct lister {
  const struct plan *plan;
  const gathered_file_vec *files;
  struct section_symbols symbols;
  struct listed_fill fill;
  size_t file_count;      // How many are listed so far.
  size_t statement_count; // Likewise, of the scripts' statements outside output sections.
};

// ---- Files ----

// A script's INPUT is searched as a group too, which matters only if it has an archive.
static bool is_group_listed(const gathered_file_vec *files, size_t first, size_t end) {
  bool is_listed = false;
  for (size_t i = first; i < end; i++)
    is_listed |= files->items[i].content == CONTENT_ARCHIVE;
  return is_listed && files->items[first].flags.group_number;
}

static void print_load(FILE *stream, const char *path) {
  fputs("LOAD ", stream);
  listing_line(stream, path);
}

// Lists the files that come before `position` on the command line.
static void print_files(const struct listing *listing, struct lister *lister, size_t position) {
  const struct gathered_file *files = lister->files->items;
  while (lister->file_count < min_u64(position, lister->files->count)) {
    size_t first = lister->file_count, end = first + 1;
    while (end < lister->files->count && files[first].flags.group_number &&
           files[end].flags.group_number == files[first].flags.group_number)
      end++;
    bool is_group = is_group_listed(lister->files, first, end);
    if (is_group)
      fputs("START GROUP\n", listing->stream);
    for (size_t i = first; i < end; i++)
      print_load(listing->stream, files[i].file->path);
    if (is_group)
      fputs("END GROUP\n", listing->stream);
    lister->file_count = end;
  }
}

// ---- Statements ----

static uint8_t type_assigned_by(const struct listing *listing, const struct statement *statement) {
  const char *name = statement->kind == STATEMENT_ASSIGNMENT ? statement->assignment.name : NULL;
  return name ? image_symbol_named(listing->image, name)->type : STT_NOTYPE;
}

static void print_value(const struct listing *listing, const struct placed_step *item) {
  listing_indent(listing);
  if (item->is_idle) {
    fprintf(listing->stream, "%-*s", VALUE_WIDTH, "[!provide]");
  } else {
    uint8_t type = type_assigned_by(listing, item->step.statement);
    listing_addr(listing, listing_without_mode(listing, type, item->value));
    fprintf(listing->stream, "%*s", VALUE_WIDTH - listing_addr_width(listing), "");
  }
  listing_indent(listing);
}

static void print_data(const struct listing *listing, const struct placed_step *item) {
  static const char *const keywords[] = {[1] = "BYTE", [2] = "SHORT", [4] = "LONG", [8] = "QUAD"};
  const struct data_item *data = &item->step.statement->data;
  uint64_t number;
  listing_indent(listing);
  listing_extent(listing, item->addr, data->size);
  if (data->text)
    fputs(" ASCIZ", listing->stream);
  else
    fprintf(listing->stream, " %s 0x%" PRIx64, keywords[data->size], item->value);
  if (data->value && !expr_fold(data->value, &number)) {
    fputc(' ', listing->stream);
    expr_print(listing->stream, data->value);
  }
  fputc('\n', listing->stream);
}

// The steps that may stand both inside and outside a section.
static void print_plain_step(const struct listing *listing, const struct placed_step *item) {
  if (item->step.kind == STATEMENT_ASSIGNMENT) {
    print_value(listing, item);
    listing_assignment(listing->stream, &item->step.statement->assignment);
  } else if (item->step.kind == STATEMENT_ASSERT) {
    print_value(listing, item);
    expr_print(listing->stream, item->step.statement->assertion);
    fputc('\n', listing->stream);
  }
}

static void print_inner_step(const struct listing *listing, struct lister *lister,
                             const struct placed_step *item) {
  if (item->step.kind == STATEMENT_INPUT) {
    // A description that sorts in several ways is several rules in a row.
    const struct plan_rule *rule = &lister->plan->rules.items[item->step.id];
    if (rule->syntax && rule->patterns == rule->syntax->patterns)
      listing_rule(listing->stream, rule->syntax);
    members_print(listing, &lister->symbols, item, lister->fill);
  } else if (item->step.kind == STATEMENT_DATA) {
    print_data(listing, item);
  } else if (item->step.kind == STATEMENT_FILL) {
    lister->fill = (struct listed_fill){item->step.statement->fill, item->value};
    fputs(" FILL mask 0x", listing->stream);
    members_print_pattern(listing->stream, lister->fill);
  } else {
    print_plain_step(listing, item);
    members_print_gap(listing, lister->fill, item->addr, item->size);
  }
}

// /DISCARD/, or a section that ONLY_IF_RO or ONLY_IF_RW rules out.
static void print_unplaced_output(FILE *stream, const struct output_description *syntax) {
  fputc('\n', stream);
  listing_line(stream, syntax->name);
  vec_each (statement, &syntax->statements)
    if ((*statement)->kind == STATEMENT_INPUT)
      listing_rule(stream, (*statement)->input);
}

// Whether a section has an input section or a statement other than a rule, even if it is empty.
static bool has_contents(struct placed_steps steps) {
  vec_each (item, &steps) {
    if (item->step.kind != STATEMENT_INPUT)
      return true;
    for (uint32_t i = 0; i < item->member_count; i++)
      if (item->members[i] >= SYNTHETIC_COUNT)
        return true;
  }
  return false;
}

static void print_output(const struct listing *listing, struct lister *lister,
                         const struct placed_step *item, struct placed_steps steps) {
  const struct plan_output *planned = &lister->plan->outputs.items[item->step.id];
  const struct output_section *output = &listing->image->placement->outputs[item->step.id];
  bool is_empty = !output->index && !has_contents(steps);
  if (planned->origin == ORIGIN_SYMBOL_TABLE || (planned->origin == ORIGIN_ORPHAN && is_empty))
    return;
  if (planned->is_disabled) {
    print_unplaced_output(listing->stream, planned->syntax);
    return;
  }
  fputc('\n', listing->stream);
  if (item->is_idle && is_empty) {
    diag_print_escaped(listing->stream, output->name);
  } else {
    listing_column(listing->stream, output->name, 0, LISTING_NAME_WIDTH);
    listing_extent(listing, output->addr, output->size);
    if (output->load_addr != output->addr) {
      fputs(" load address ", listing->stream);
      listing_addr(listing, output->load_addr);
    }
  }
  fputc('\n', listing->stream);
  lister->fill = (struct listed_fill){planned->syntax->fill, item->value};
  vec_each (inner, &steps)
    print_inner_step(listing, lister, inner);
}

// /DISCARD/ has no step, so it is listed after the statement that precedes it in the script.
// `listed` is the latest statement, or NULL at the start.
static void print_discards_after(const struct listing *listing, struct lister *lister,
                                 const struct statement *listed) {
  const statement_vec *statements = &lister->plan->commands->statements;
  for (; lister->statement_count < statements->count; lister->statement_count++) {
    const struct statement *next = statements->items[lister->statement_count];
    if (next->kind == STATEMENT_OUTPUT && text_equal(next->output->name, "/DISCARD/")) {
      print_files(listing, lister, next->place.source->position);
      print_unplaced_output(listing->stream, next->output);
    } else if (next != listed && next->kind != STATEMENT_CLASS) {
      return;
    }
  }
}

// ---- The whole ----

static void print_end(const struct listing *listing, struct lister *lister) {
  const struct env *env = listing->env;
  print_files(listing, lister, SIZE_MAX);
  vec_each (start, &env->options->layout.section_starts) {
    fputs("Address of section ", listing->stream);
    diag_print_escaped(listing->stream, start->name);
    fprintf(listing->stream, " set to 0x%" PRIx64 "\n", start->addr);
  }
  enum raw_format format = lister->plan->raw_format;
  fputs("OUTPUT(", listing->stream);
  diag_print_escaped(listing->stream, env->options->output.path);
  fprintf(listing->stream, " %s)\n", format ? raw_format_name(format) : env->target->format_name);
}

static bool is_unloaded_orphan(const struct listing *listing, struct step step) {
  if (step.kind != STATEMENT_OUTPUT ||
      listing->image->matches->plan->outputs.items[step.id].origin == ORIGIN_SCRIPT)
    return false;
  const struct output_section *output = &listing->image->placement->outputs[step.id];
  bool is_unlisted =
      !output->index &&
      (!output->member_count || output->members[output->member_count - 1] < SYNTHETIC_COUNT);
  return is_unlisted || !(output->flags & SHF_ALLOC);
}

// Some readers stop at the line OUTPUT. The unloaded orphans that follow the last section of a
// user's script, such as the debug sections, are listed after it. Returns where they may begin.
static size_t find_appendix(const struct listing *listing, struct placed_steps steps) {
  size_t count = steps.count;
  while (count && !listing->image->matches->plan->default_script &&
         (steps.items[count - 1].step.kind != STATEMENT_OUTPUT ||
          is_unloaded_orphan(listing, steps.items[count - 1].step)))
    count--;
  return count;
}

static void print_outer_step(const struct listing *listing, struct lister *lister,
                             const struct layout *layout, const struct placed_step *item) {
  const struct statement *statement = item->step.statement;
  if (statement && statement->place.source)
    print_files(listing, lister, statement->place.source->position);
  if (item->step.kind == STATEMENT_OUTPUT)
    print_output(listing, lister, item, layout_steps(layout, item->step.id));
  else
    print_plain_step(listing, item);
  print_discards_after(listing, lister, statement);
}

void list_layout(const struct listing *listing, const struct tables *tables,
                 const struct layout *layout, const gathered_file_vec *files) {
  struct lister lister = {.plan = listing->image->matches->plan,
                          .files = files,
                          .symbols = members_index_symbols(listing, tables)};
  if (lister.plan->default_script)
    print_files(listing, &lister, SIZE_MAX);
  print_discards_after(listing, &lister, NULL);
  struct placed_steps steps = layout_steps(layout, 0);
  size_t appendix = find_appendix(listing, steps);
  for (size_t i = 0; i < steps.count; i++)
    if (i < appendix || !is_unloaded_orphan(listing, steps.items[i].step))
      print_outer_step(listing, &lister, layout, &steps.items[i]);
  print_end(listing, &lister);
  for (size_t i = appendix; i < steps.count; i++)
    if (is_unloaded_orphan(listing, steps.items[i].step))
      print_outer_step(listing, &lister, layout, &steps.items[i]);
  members_free_symbols(&lister.symbols);
}
