#include "plan/orphans.h"

#include <strings.h>

#include "options/options.h"
#include "plan/insertions.h"
#include "target/target.h"

// Orphans of one class go together, in the order of the inputs.
enum orphan_class {
  CLASS_NOTE,
  CLASS_RELOCS,
  CLASS_LARGE_CODE,
  CLASS_CODE,
  CLASS_LARGE_READ_ONLY,
  CLASS_READ_ONLY,
  CLASS_TLS_DATA,
  CLASS_TLS_ZEROS,
  CLASS_RELRO_COPIES,
  CLASS_WRITABLE_CODE,
  CLASS_DATA,
  CLASS_LARGE_DATA,
  CLASS_ZEROS,
  CLASS_LARGE_ZEROS,
  CLASS_NOT_LOADED,
  CLASS_DEBUG,
  CLASS_COUNT,
};

// If the script has a section of one of these names, the class follows it.
static const char *const usual_hosts[CLASS_COUNT][2] = {
    [CLASS_NOTE] = {".note.gnu.build-id", ".interp"},
    [CLASS_RELOCS] = {".rela.dyn", ".rel.dyn"},
    [CLASS_LARGE_CODE] = {".ltext", ".text"},
    [CLASS_CODE] = {".text"},
    [CLASS_LARGE_READ_ONLY] = {".lrodata", ".rodata"},
    [CLASS_READ_ONLY] = {".rodata"},
    [CLASS_TLS_DATA] = {".tdata"},
    [CLASS_TLS_ZEROS] = {".tbss", ".tdata"},
    [CLASS_RELRO_COPIES] = {".data.rel.ro", ".bss"},
    [CLASS_WRITABLE_CODE] = {".data"},
    [CLASS_DATA] = {".data"},
    [CLASS_LARGE_DATA] = {".ldata", ".data"},
    [CLASS_ZEROS] = {".bss"},
    [CLASS_LARGE_ZEROS] = {".lbss", ".bss"},
    [CLASS_NOT_LOADED] = {".comment"},
};

// A step in a list that orphans are put into. Node 0 stands before the first and after the last.
struct node {
  struct step step;
  uint32_t next;
  bool precedes_discard; // The plan has no step for /DISCARD/, but to an orphan it is a section.
};

struct placer {
  const struct plan *plan;
  const struct symbol_table *symbols;
  const struct output_summary *summaries;
  struct orphan_home *homes;
  uint32_t large_flag;
  bool has_relro;
  uint64_t now; // The arrival of the orphan that is being placed.
  VEC(struct node) nodes;
  uint32_t *output_nodes;      // By output id.
  uint32_t tails[CLASS_COUNT]; // The last orphan of each class.
  uint32_t likes[CLASS_COUNT]; // The section that it takes its regions from.
};

static uint32_t next_node(const struct placer *placer, uint32_t at) {
  return placer->nodes.items[at].next;
}

static uint32_t insert_after(struct placer *placer, uint32_t at, struct step step) {
  struct node node = {.step = step, .next = next_node(placer, at)};
  uint32_t added = vec_push(&placer->nodes, node);
  placer->nodes.items[at].next = added;
  if (step.kind == STATEMENT_OUTPUT)
    placer->output_nodes[step.id] = added;
  return added;
}

// 0 if the node is another kind of step.
static uint32_t output_at(const struct placer *placer, uint32_t at) {
  const struct step *step = &placer->nodes.items[at].step;
  return step->kind == STATEMENT_OUTPUT ? step->id : 0;
}

static const struct output_description *syntax_of(const struct placer *placer, uint32_t id) {
  return placer->plan->outputs.items[id].syntax;
}

// Whether this file chooses the section's place.
static bool is_orphan(const struct placer *placer, uint32_t id) {
  const struct plan_output *output = &placer->plan->outputs.items[id];
  return output->origin != ORIGIN_SCRIPT || output->is_floating;
}

static enum orphan_class class_of(const struct placer *placer, uint32_t id) {
  const struct output_summary *summary = &placer->summaries[id];
  uint32_t traits = summary->traits;
  bool is_large = traits & placer->large_flag;
  if (!(traits & SHF_ALLOC))
    return text_after(syntax_of(placer, id)->name, ".debug") ? CLASS_DEBUG : CLASS_NOT_LOADED;
  if (summary->type == SHT_NOTE)
    return CLASS_NOTE;
  if (traits & SHF_TLS)
    return traits & TRAIT_CONTENTS ? CLASS_TLS_DATA : CLASS_TLS_ZEROS;
  // GNU ld's scripts lack this name, as it keeps copies of libraries' constants in .data.rel.ro.
  if (text_equal(syntax_of(placer, id)->name, ".bss.rel.ro"))
    return CLASS_RELRO_COPIES;
  if (!(traits & TRAIT_CONTENTS))
    return is_large ? CLASS_LARGE_ZEROS : CLASS_ZEROS;
  if ((traits & SHF_WRITE) && (traits & SHF_EXECINSTR) && !placer->plan->policy->makes_gnu_image)
    return CLASS_WRITABLE_CODE;
  if (traits & SHF_WRITE)
    return is_large ? CLASS_LARGE_DATA : CLASS_DATA;
  if (summary->type == SHT_RELA || summary->type == SHT_REL)
    return CLASS_RELOCS;
  if (traits & SHF_EXECINSTR)
    return is_large ? CLASS_LARGE_CODE : CLASS_CODE;
  return is_large ? CLASS_LARGE_READ_ONLY : CLASS_READ_ONLY;
}

#define ANY_TYPE UINT32_MAX

// The last section so far that has `type`, and whose traits agree with `wanted` in the bits of
// `mask`. 0 if there is none.
static uint32_t last_alike(const struct placer *placer, uint32_t type, uint32_t wanted,
                           uint32_t mask) {
  uint32_t found = 0;
  for (uint32_t at = next_node(placer, 0); at; at = next_node(placer, at)) {
    uint32_t id = output_at(placer, at);
    const struct output_summary *summary = &placer->summaries[id];
    if (summary->has_contents && summary->arrival <= placer->now &&
        !((summary->traits ^ wanted) & mask) && (type == ANY_TYPE || summary->type == type))
      found = id;
  }
  return found;
}

enum { LOADED = SHF_ALLOC | TRAIT_CONTENTS, KIND = LOADED | SHF_TLS };
enum { EXACT_KIND = KIND | SHF_WRITE | SHF_EXECINSTR };

static uint32_t most_similar(const struct placer *placer, uint32_t type, uint32_t traits) {
  uint32_t found = last_alike(placer, type, traits, EXACT_KIND);
  if (found)
    return found;
  if (traits & SHF_TLS)
    return last_alike(placer, ANY_TYPE, LOADED, KIND);
  if (!(traits & TRAIT_CONTENTS))
    return last_alike(placer, type, traits, SHF_ALLOC);
  if ((traits & SHF_EXECINSTR) && (!(traits & SHF_WRITE) || placer->plan->policy->makes_gnu_image))
    return last_alike(placer, type, traits, KIND | SHF_EXECINSTR);
  if (traits & SHF_WRITE)
    return last_alike(placer, type, traits, KIND);
  found = last_alike(placer, type, traits, KIND | SHF_WRITE);
  // Code may count as writable only because the constructors' table is in its section.
  return found || type != ANY_TYPE || placer->plan->policy->makes_gnu_image
             ? found
             : last_alike(placer, type, LOADED | SHF_EXECINSTR, KIND | SHF_EXECINSTR);
}

// A name counts for nothing if the section is of another kind, such as a .comment that is loaded.
static uint32_t usual_host(const struct placer *placer, enum orphan_class class, uint32_t traits) {
  for (size_t i = 0; i < COUNT_OF(usual_hosts[0]) && usual_hosts[class][i]; i++) {
    uint32_t id = plan_find_output(placer->plan, usual_hosts[class][i]);
    const struct plan_output *output = &placer->plan->outputs.items[id];
    const struct output_summary *summary = &placer->summaries[id];
    if (!output->is_disabled && !is_orphan(placer, id) && placer->output_nodes[id] &&
        (!summary->has_contents || !((summary->traits ^ traits) & SHF_ALLOC)))
      return id;
  }
  return 0;
}

static uint32_t region_of(const struct placer *placer, uint32_t id) {
  uint32_t host_id = placer->homes[id].host_id;
  return placer->plan->outputs.items[host_id ? host_id : id].region_id;
}

// A NOBITS orphan with no similar section follows the last loaded section, but not into a region
// that may be ROM.
static uint32_t host_in_ram(const struct placer *placer, uint32_t host) {
  enum { WRITABLE = SHF_ALLOC | SHF_WRITE };
  uint32_t writable_id = last_alike(placer, ANY_TYPE, WRITABLE, WRITABLE);
  bool is_elsewhere = writable_id && region_of(placer, writable_id) != region_of(placer, host);
  return is_elsewhere && !(placer->summaries[host].traits & SHF_WRITE) ? writable_id : host;
}

// The section that the first orphan of a class follows, or 0 if none is like it.
static uint32_t choose_host(const struct placer *placer, enum orphan_class class,
                            const struct output_summary *orphan) {
  // There is one TLS segment, best with .tdata before .tbss.
  uint32_t last_tls_id =
      orphan->traits & SHF_TLS ? last_alike(placer, ANY_TYPE, KIND, SHF_ALLOC | SHF_TLS) : 0;
  if (class == CLASS_TLS_ZEROS && last_tls_id)
    return last_tls_id;
  uint32_t host = usual_host(placer, class, orphan->traits);
  if (!host && last_tls_id)
    host = last_alike(placer, ANY_TYPE, KIND, KIND);
  if (!host)
    host = last_tls_id;
  if (!host)
    host = most_similar(placer, orphan->type, orphan->traits);
  if (host)
    return host;
  host = most_similar(placer, ANY_TYPE, orphan->traits);
  return host && class == CLASS_ZEROS ? host_in_ram(placer, host) : host;
}

static const char *first_member_name(const struct placer *placer, uint32_t id) {
  uint32_t first_id = placer->summaries[id].first_id;
  return first_id ? placer->symbols->sections->items[first_id].name : "";
}

// The section that begins the image, if it may be a vector table or a header that must stay there.
static uint32_t leading_table(const struct placer *placer) {
  for (uint32_t at = next_node(placer, 0); at; at = next_node(placer, at)) {
    uint32_t id = output_at(placer, at);
    if (placer->summaries[id].has_bytes && (placer->summaries[id].traits & KIND) == LOADED)
      return text_after(first_member_name(placer, id), ".data") ? 0 : id;
  }
  return 0;
}

// Whether `name` holds any of the parts between the dots of `dotted`, such as "exidx" of
// .ARM.exidx.
static bool holds_part_of(const char *name, const char *dotted) {
  enum { LEAST_PART_SIZE = 3 };
  for (size_t size; *dotted; dotted += size + !!dotted[size]) {
    size = strcspn(dotted, ".");
    for (const char *at = name; size >= LEAST_PART_SIZE && *at; at++)
      if (strncasecmp(at, dotted, size) == 0)
        return true;
  }
  return false;
}

// A symbol that nothing reads can be left wherever GNU ld leaves it.
static bool is_read(const struct placer *placer, const char *name) {
  uint32_t id = symbol_find(placer->symbols, str_from(name));
  return id && (placer->symbols->items[id].flags & SYMBOL_IS_REFERENCED);
}

// Whether a symbol stands for the start of the next section: because that section is placed by it,
// as with AT(_etext), or by its name, as with __exidx_start, _sdata and _sidata.
static bool marks_start(const struct placer *placer, const char *symbol, uint32_t next_id) {
  const struct output_description *next = syntax_of(placer, next_id);
  const struct output_summary *summary = &placer->summaries[next_id];
  bool may_depart = !placer->plan->policy->makes_gnu_image;
  if (expr_contains(next->address, EXPR_SYMBOL, symbol) ||
      expr_contains(next->load_address, EXPR_SYMBOL, symbol))
    return may_depart || summary->has_bytes;
  // Variables are copied or zeroed and tables are walked, but a program runs although the range of
  // its code or constants begins early.
  if (!may_depart && summary->type == SHT_PROGBITS && !(summary->traits & SHF_WRITE) &&
      ((summary->traits & SHF_EXECINSTR) || text_after(next->name, ".rodata")))
    return false;
  const char *section = next->name + strspn(next->name, ".");
  const char *after_s = text_after(symbol, "_s"), *after_si = text_after(symbol, "_si");
  return is_read(placer, symbol) &&
         ((after_s && text_equal(after_s, section)) ||
          (after_si && text_equal(after_si, section)) ||
          (holds_part_of(symbol, "start.begin") && holds_part_of(symbol, section)));
}

static bool marks_stop(const struct placer *placer, const char *symbol,
                       const struct output_description *section) {
  const char *name = text_after(symbol, "__stop_");
  return name && text_equal(name, section->name) && is_read(placer, symbol);
}

// By the names that C libraries know: end, _end, __end__, __heap_start.
static bool marks_heap_start(const struct placer *placer, const char *symbol) {
  const char *bare = symbol + strspn(symbol, "_");
  return is_read(placer, symbol) &&
         (text_equal(bare, "end") || text_equal(bare, "end__") || text_equal(bare, "heap_start"));
}

static bool reads_heap_start(const struct placer *placer) {
  vec_each (symbol, &placer->plan->symbols)
    if (marks_heap_start(placer, symbol->name))
      return true;
  return false;
}

// The statements between an output section and the next. `end` is the last one's node.
struct gap {
  uint32_t end;
  uint32_t next_id; // The section after it; 0 at /DISCARD/ and at the end of the script.
};

static struct gap gap_after(const struct placer *placer, uint32_t host) {
  uint32_t end = placer->output_nodes[host];
  for (uint32_t at; (at = next_node(placer, end)); end = at) {
    uint32_t id = output_at(placer, at);
    if (host && placer->nodes.items[end].precedes_discard)
      break;
    if (id && syntax_of(placer, id)->overlay != OVERLAY_LATER)
      return (struct gap){end, id};
  }
  return (struct gap){end, 0};
}

// Whether an assignment to the location counter in the gap is meant for a section after it.
static bool moves_for_next(const struct placer *placer, struct gap gap, bool is_like_host) {
  const struct output_summary *next = &placer->summaries[gap.next_id];
  if (!gap.next_id)
    return placer->nodes.items[gap.end].precedes_discard;
  // A script that ends with such an assignment means it for the kinds of section that it lacks.
  if (is_orphan(placer, gap.next_id) && !is_like_host)
    return false;
  return !next->has_contents || (next->traits & SHF_ALLOC);
}

// By its name, or because a script that loads no headers begins the image with it under KEEP.
static bool is_vector_table(const struct placer *placer, uint32_t id, uint32_t leading_id) {
  const struct output_summary *summary = &placer->summaries[id];
  const char *name = first_member_name(placer, id);
  // A compiler names sections after functions and variables, such as those of std::vector.
  bool is_chosen_name = summary->is_first_kept || !strchr(name + !!*name, '.');
  return summary->has_bytes &&
         ((is_chosen_name && holds_part_of(name, "vector.intvec")) ||
          (id == leading_id && summary->is_first_kept && !placer->plan->reads_header_size));
}

// A host that is empty, or a boot header that merely has the orphan's flags, may stand before the
// vector table. Returns the table if an orphan after `host` would move it, and otherwise `host`.
static uint32_t past_vector_table(const struct placer *placer, uint32_t host) {
  uint32_t leading_id = leading_table(placer), region_id = region_of(placer, host);
  for (uint32_t at = placer->output_nodes[host]; (at = next_node(placer, at));) {
    const struct step *step = &placer->nodes.items[at].step;
    if (!region_id && step->kind == STATEMENT_ASSIGNMENT && !step->statement->assignment.name &&
        !expr_reads_dot(step->statement->assignment.value))
      break;
    uint32_t id = output_at(placer, at);
    if (!id || region_of(placer, id) != region_id)
      continue;
    if (placer->plan->outputs.items[id].address)
      break;
    if (is_vector_table(placer, id, leading_id))
      return id;
  }
  return host;
}

// Symbols after a section are taken to mark its end, and an assignment to the location counter to
// begin the next loaded section. Orphans go between the two, as in GNU ld, unless that would part a
// symbol from the section that it marks, or put them in the heap. Returns the node that they
// follow.
static uint32_t insertion_point(const struct placer *placer, uint32_t host, uint32_t id) {
  struct gap gap = gap_after(placer, host);
  bool is_loaded = placer->summaries[id].traits & SHF_ALLOC, ends_in_heap = false;
  uint32_t before_move = 0;
  for (uint32_t at = placer->output_nodes[host]; at != gap.end; at = next_node(placer, at)) {
    const struct step *step = &placer->nodes.items[next_node(placer, at)].step;
    if (step->kind != STATEMENT_ASSIGNMENT)
      continue;
    const char *name = step->statement->assignment.name;
    if (!name) {
      // Orphans with nothing to follow start where the script's first section would.
      if (host && !before_move)
        before_move = at;
      ends_in_heap = false;
    } else if (host && marks_stop(placer, name, syntax_of(placer, host))) {
      before_move = 0;
    } else if (is_loaded && expr_reads_dot(step->statement->assignment.value)) {
      ends_in_heap |= marks_heap_start(placer, name);
      if (!before_move && gap.next_id && marks_start(placer, name, gap.next_id)) {
        placer->homes[id].marked_id = gap.next_id;
        return at;
      }
    }
  }
  bool is_like_host = host && class_of(placer, id) == class_of(placer, host);
  return before_move && (ends_in_heap || moves_for_next(placer, gap, is_like_host)) ? before_move
                                                                                    : gap.end;
}

static bool calls_at(const struct placer *placer, uint32_t at, enum expr_kind function) {
  const struct step *step = &placer->nodes.items[at].step;
  return step->kind == STATEMENT_ASSIGNMENT && step->statement &&
         expr_contains(step->statement->assignment.value, function, NULL);
}

// Variables must not become read-only with the section that they happen to follow. Returns the
// first place from `wanted` on that RELRO does not cover.
static uint32_t outside_relro(const struct placer *placer, uint32_t wanted) {
  bool has_passed = !wanted;
  for (uint32_t at = next_node(placer, 0); at; at = next_node(placer, at)) {
    if (has_passed && calls_at(placer, at, EXPR_DATA_SEGMENT_ALIGN))
      break;
    if (calls_at(placer, at, EXPR_DATA_SEGMENT_RELRO_END)) {
      // RELRO may reach into the section after it, as into the first words of .got.plt.
      uint32_t next = next_node(placer, at);
      return !has_passed ? wanted : output_at(placer, next) ? next : at;
    }
    has_passed |= at == wanted;
  }
  return wanted;
}

// In GNU ld an orphan follows the last one of its class, yet has the regions of the section that is
// most like itself, unless an earlier orphan of the class found one that is exactly alike.
static void choose_own_regions(struct placer *placer, uint32_t id, enum orphan_class class) {
  const struct output_summary *last = &placer->summaries[placer->tails[class]];
  const struct output_summary *summary = &placer->summaries[id];
  if (!((placer->summaries[placer->likes[class]].traits ^ last->traits) & EXACT_KIND))
    return;
  uint32_t host = choose_host(placer, class, summary);
  if (!host)
    return;
  placer->likes[class] = host;
  placer->homes[id].host_id = is_orphan(placer, host) ? placer->homes[host].host_id : host;
  placer->homes[id].is_unlike_host = is_orphan(placer, host) && placer->homes[host].is_unlike_host;
}

static void append_commons(struct placer *placer, uint32_t id) {
  uint32_t last = 0;
  while (next_node(placer, last))
    last = next_node(placer, last);
  insert_after(placer, last, (struct step){STATEMENT_OUTPUT, id, NULL});
  if (!placer->tails[CLASS_ZEROS])
    placer->tails[CLASS_ZEROS] = placer->likes[CLASS_ZEROS] = id;
}

// Returns false for an orphan that goes after everything else.
static bool place_orphan(struct placer *placer, uint32_t id, enum orphan_class class) {
  const struct plan_output *outputs = placer->plan->outputs.items;
  const struct output_summary *summary = &placer->summaries[id];
  struct orphan_home *home = &placer->homes[id];
  // An orphan that --section-start places goes last, or the sections after it would move with it.
  if (outputs[id].origin == ORIGIN_SYMBOL_TABLE || outputs[id].address ||
      !(summary->has_contents || outputs[id].is_floating))
    return false;
  // GNU ld ends the script with a .bss for common symbols that have none, though the heap be there.
  if (placer->plan->policy->makes_gnu_image &&
      text_equal(first_member_name(placer, id), "COMMON") && !reads_heap_start(placer)) {
    append_commons(placer, id);
    return true;
  }
  uint32_t tail = placer->tails[class], at = placer->output_nodes[tail];
  bool is_loaded = class < CLASS_NOT_LOADED;
  if (tail) {
    *home = placer->homes[tail];
    if (is_loaded && placer->plan->policy->makes_gnu_image)
      choose_own_regions(placer, id, class);
  } else {
    uint32_t host = is_loaded ? choose_host(placer, class, summary) : usual_host(placer, class, 0);
    if (!host && !is_loaded)
      return false;
    if (!host) {
      host = leading_table(placer);
      home->is_unlike_host = true;
    } else if (class < CLASS_TLS_DATA && !placer->plan->default_script &&
               (!placer->summaries[host].has_contents ||
                host != usual_host(placer, class, summary->traits))) {
      host = past_vector_table(placer, host);
    }
    if (is_orphan(placer, host))
      *home = placer->homes[host];
    else
      home->host_id = host;
    placer->likes[class] = host;
    at = insertion_point(placer, host, id);
    if (placer->has_relro && is_loaded && class >= CLASS_WRITABLE_CODE)
      at = outside_relro(placer, at);
  }
  // The orphan between this one and a marking symbol may be empty, and then restores no alignment.
  if (!home->marked_id)
    home->marked_id = placer->homes[output_at(placer, next_node(placer, at))].marked_id;
  insert_after(placer, at, (struct step){STATEMENT_OUTPUT, id, NULL});
  placer->tails[class] = id;
  return true;
}

static bool is_discard(const struct statement *statement) {
  return statement->kind == STATEMENT_OUTPUT && text_equal(statement->output->name, "/DISCARD/");
}

static bool has_step(const struct statement *statement) {
  return statement->kind != STATEMENT_CLASS && !is_discard(statement);
}

static void list_steps(struct placer *placer) {
  const statement_vec *written = &placer->plan->commands->statements;
  size_t index = 0; // Of the next statement that has a step.
  uint32_t at = vec_push(&placer->nodes, (struct node){0});
  while (index < written->count && !has_step(written->items[index]))
    index++;
  for (size_t i = 0; i < placer->plan->settled_step_count; i++) {
    const struct step *step = &placer->plan->steps.items[i];
    at = insert_after(placer, at, *step);
    if (index == written->count || written->items[index] != step->statement)
      continue;
    while (++index < written->count && !has_step(written->items[index]))
      placer->nodes.items[at].precedes_discard |= is_discard(written->items[index]);
  }
}

step_vec orphans_place(const struct env *env, const struct plan *plan,
                       const struct symbol_table *symbols, const struct output_summary *summaries,
                       struct orphan_home *homes) {
  struct placer placer = {.plan = plan,
                          .symbols = symbols,
                          .summaries = summaries,
                          .homes = homes,
                          .has_relro = env->options->layout.relro,
                          .large_flag = env->target->sections.large_flag,
                          .output_nodes = arena_array(env->arena, uint32_t, plan->outputs.count)};
  list_steps(&placer);
  step_vec steps = {0}, last = {0};
  id_vec tls_zeros = {0};
  keyed_id_vec arrivals = {0};
  for (uint32_t id = 1; id < plan->outputs.count; id++)
    if (is_orphan(&placer, id))
      vec_push(&arrivals, (struct keyed_id){summaries[id].arrival, id});
  sort_by_key(arrivals.items, arrivals.count);
  vec_each (arrival, &arrivals) {
    uint32_t id = arrival->id;
    placer.now = arrival->key;
    struct step step = {STATEMENT_OUTPUT, id, NULL};
    enum orphan_class class = class_of(&placer, id);
    // ELF wants the header of a group before those of its members.
    if (summaries[id].type == SHT_GROUP)
      vec_push(&steps, step);
    else if (class == CLASS_TLS_ZEROS && !plan->outputs.items[id].address)
      vec_push(&tls_zeros, id);
    else if (!place_orphan(&placer, id, class))
      vec_push(&last, step);
  }
  // .tbss orphans are placed last, since they must follow all initialized thread-local data.
  vec_each (id, &tls_zeros)
    place_orphan(&placer, *id, CLASS_TLS_ZEROS);
  for (uint32_t node = next_node(&placer, 0); node; node = next_node(&placer, node))
    vec_push(&steps, placer.nodes.items[node].step);
  vec_append(&steps, &last);
  insertions_apply_late(plan, &steps);
  vec_free(&arrivals);
  vec_free(&last);
  vec_free(&tls_zeros);
  vec_free(&placer.nodes);
  return steps;
}
