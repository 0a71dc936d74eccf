#include "plan/feeds.h"

#include "options/options.h"
#include "plan/entry.h"
#include "script/glob.h"

struct finder {
  struct plan *plan;
  struct symbol_table *symbols;
};

static struct symbol *edit(const struct finder *finder, const char *name) {
  return &writable(finder->symbols->items)[symbol_find(finder->symbols, str_from(name))];
}

static void add_feeds(const struct finder *finder, uint32_t fed_id, const text_vec *names) {
  vec_each (name, names) {
    uint32_t id = symbol_find(finder->symbols, str_from(*name));
    if (!id)
      continue;
    vec_push(&finder->plan->feeds, (struct keyed_id){fed_id, id});
    edit(finder, *name)->flags |= SYMBOL_ONLY_FEEDS;
  }
}

static void visit_assignment(void *context, const struct assignment *assignment,
                             const struct plan_symbol *symbol, bool is_in_section UNUSED) {
  const struct finder *finder = context;
  if (!plan_assignment_applies(symbol, assignment))
    return;
  struct reads reads = reads_of(finder->plan, assignment->value);
  add_feeds(finder, symbol->symbol_id, &reads.needed);
  add_feeds(finder, symbol->symbol_id, &reads.guarded);
  reads_free(&reads);
}

void feeds_find(const struct env *env, struct plan *plan, struct symbol_table *symbols) {
  const struct options *options = env->options;
  if (!options->policy.makes_gnu_image || !options->sections.gc_sections ||
      options->policy.leaves_room)
    return;
  struct finder finder = {plan, symbols};
  plan_visit_assignments(plan, visit_assignment, &finder);

  struct reads others = reads_of_plan(plan, false);
  const char *entry = options->output.entry ? options->output.entry : plan->script->entry;
  vec_push(&others.needed, entry ? entry : USUAL_ENTRY);
  vec_push(&others.needed, entry ? entry : LAST_RESORT_ENTRY);
  const text_vec *const lists[] = {&others.needed, &others.guarded, &options->symbols.undefined,
                                   &options->symbols.required, &plan->script->extern_symbols};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    vec_each (name, lists[i])
      edit(&finder, *name)->flags &= ~SYMBOL_ONLY_FEEDS;
  reads_free(&others);
  vec_each (pattern, &options->symbols.undefined_globs)
    vec_each (feed, &plan->feeds)
      if (glob_match(*pattern, symbol_name(symbols, feed->id)))
        writable(symbols->items)[feed->id].flags &= ~SYMBOL_ONLY_FEEDS;
}
