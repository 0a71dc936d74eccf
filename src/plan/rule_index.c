#include "plan/rule_index.h"

#include "plan/exclusions.h"
#include "plan/rules.h"
#include "script/glob.h"
#include "script/glob_set.h"

// Up to this many patterns are tried in turn. More are worth an automaton.
enum { FEW_PATTERNS = 32 };

// TAIL_SUFFIX is a star and then plain text. GNU ld's default script tries one on every function.
enum tail_kind { TAIL_NONE, TAIL_ANY, TAIL_SUFFIX, TAIL_GLOB };

// One section pattern of one rule. Ids follow the order of the rules; 0 is none.
struct candidate {
  struct str tail; // What follows the literal prefix.
  enum tail_kind tail_kind;
  uint32_t next; // At the same node.
  uint32_t rule_id;
  bool tests_file;
  const struct input_rule *rule;
  const struct file_pattern *own_excluded; // As written. For lld, several patterns may share it.
  const struct exclusions *rule_exclusions, *own_exclusions; // Each may be NULL.
};

struct node {
  uint32_t first_candidate, last_candidate, candidate_count;
  uint32_t tails_id; // 1 + an index into `tails` (ranked by ~id); 0 if candidates are few.
};

// The tries' edges share one hash table, since a list of children would be walked for each byte.
struct edge {
  uint32_t parent, child;
  char byte;
};

// Whether a candidate's file patterns accept the last file that this worker tested against them.
struct verdict {
  const struct input_file *file;
  bool is_accepted;
};

struct worker_cache {
  const struct input_file *file;
  id_vec roots;                // For the file's own name and for its archive's.
  struct verdict *verdicts;    // By candidate; made on first use.
  char apart[CACHE_LINE_SIZE]; // Keeps workers off each other's cache lines.
};

enum { COMMON_ROOT = 1 };

struct rule_index {
  VEC(struct candidate) candidates;
  VEC(struct node) nodes;
  struct edge *edges;
  unsigned edge_bits;
  // A rule that names one file goes in a trie of that file's own, which no other has to search.
  struct str_map file_roots;
  // So does a rule with a file glob, if there are many. A glob's rank in the set is ~root.
  bool has_many_file_globs;
  struct glob_set file_globs;
  // A plain name with no colon stands for an archive's members, except to GNU ld 2.40. ST's scripts
  // end with /DISCARD/ : { libc.a(*) }, and mean nothing by it.
  bool names_whole_archives;
  VEC(struct glob_set) tails;
  VEC(struct exclusions *) exclusions;
  struct worker_cache *caches;
  unsigned worker_count;
};

// The edge, or the free place for it, whose `child` is 0.
static inline struct edge *find_edge(const struct rule_index *index, uint32_t parent, char byte) {
  uint64_t hash = ((uint64_t)parent << 8 | (uint8_t)byte) * UINT64_C(0x9e3779b97f4a7c15);
  for (uint64_t at = hash >> (64 - index->edge_bits);; at++) {
    struct edge *edge = &index->edges[bits_of(at, index->edge_bits - 1, 0)];
    if (!edge->child || (edge->parent == parent && edge->byte == byte))
      return edge;
  }
}

static void allocate_edges(struct rule_index *index, const struct plan *plan) {
  size_t most = 1;
  vec_each (rule, &plan->rules)
    for (const struct section_pattern *pattern = rule->patterns; pattern != rule->patterns_end;
         pattern = pattern->next)
      most += glob_literal_size(pattern->glob);
  index->edge_bits = log2_ceil(2 * most);
  index->edges = memory_alloc_zeroed((size_t)1 << index->edge_bits, sizeof *index->edges);
}

static uint32_t add_path(struct rule_index *index, uint32_t node, struct str prefix) {
  for (size_t i = 0; i < prefix.size; i++) {
    struct edge *edge = find_edge(index, node, prefix.data[i]);
    if (!edge->child)
      *edge = (struct edge){node, vec_push(&index->nodes, (struct node){0}), prefix.data[i]};
    node = edge->child;
  }
  return node;
}

// What the file's name or its archive's must match. NULL if that narrows nothing down.
static const char *file_key(const struct file_pattern *pattern) {
  if (*pattern->file && !text_equal(pattern->file, "*"))
    return pattern->file;
  return pattern->archive && *pattern->archive ? pattern->archive : NULL;
}

static bool has_many_file_globs(const struct plan *plan) {
  size_t count = 0;
  vec_each (rule, &plan->rules) {
    const char *key = rule->patterns != rule->patterns_end ? file_key(rule->syntax->file) : NULL;
    count += key && !glob_is_plain(key);
  }
  return count > FEW_PATTERNS;
}

static uint32_t root_for(struct rule_index *index, const struct file_pattern *pattern) {
  const char *key = file_key(pattern);
  if (!key || (!glob_is_plain(key) && !index->has_many_file_globs))
    return COMMON_ROOT;
  // The set keeps the highest rank, so it finds the root of an earlier glob of the same meaning.
  uint32_t root = glob_is_plain(key)
                      ? str_map_add(&index->file_roots, str_from(key), index->nodes.count)
                      : ~glob_set_add(&index->file_globs, key, (uint32_t)~index->nodes.count);
  if (root == index->nodes.count)
    vec_push(&index->nodes, (struct node){0});
  return root;
}

static enum tail_kind kind_of_tail(const char *tail) {
  if (*tail != '*')
    return *tail ? TAIL_GLOB : TAIL_NONE;
  return !tail[1] ? TAIL_ANY : glob_is_plain(tail + 1) ? TAIL_SUFFIX : TAIL_GLOB;
}

static const struct exclusions *add_exclusions(const struct env *env, struct rule_index *index,
                                               const struct file_pattern *patterns) {
  if (!patterns)
    return NULL;
  vec_push(&index->exclusions, exclusions_create(env->arena, patterns));
  return *vec_last(&index->exclusions);
}

static void add_candidate(const struct env *env, struct rule_index *index, uint32_t rule_id,
                          const struct input_rule *rule, const struct section_pattern *pattern) {
  // The patterns of one description are added one after another, and share its exclusions.
  const struct candidate *last = vec_last(&index->candidates);
  struct str prefix = {pattern->glob, glob_literal_size(pattern->glob)};
  const char *tail = pattern->glob + prefix.size;
  struct candidate candidate = {
      .tail = str_from(tail),
      .tail_kind = kind_of_tail(tail),
      .rule_id = rule_id,
      .tests_file = rule->file->archive || !text_equal(rule->file->file, "*") || rule->excluded ||
                    pattern->excluded,
      .rule = rule,
      .rule_exclusions =
          last->rule == rule ? last->rule_exclusions : add_exclusions(env, index, rule->excluded),
      .own_excluded = pattern->excluded,
      .own_exclusions = last->own_excluded == pattern->excluded
                            ? last->own_exclusions
                            : add_exclusions(env, index, pattern->excluded),
  };
  uint32_t id = vec_push(&index->candidates, candidate);
  uint32_t node_id = add_path(index, root_for(index, rule->file), prefix);
  struct node *node = &index->nodes.items[node_id];
  if (node->last_candidate)
    index->candidates.items[node->last_candidate].next = id;
  else
    node->first_candidate = id;
  node->last_candidate = id;
  node->candidate_count++;
}

static void index_tails(struct rule_index *index, struct node *node) {
  struct glob_set tails = {0};
  for (uint32_t id = node->first_candidate; id; id = index->candidates.items[id].next)
    glob_set_add(&tails, index->candidates.items[id].tail.data, ~id);
  node->tails_id = vec_push(&index->tails, tails) + 1;
}

static bool is_chosen(const struct plan *plan, const struct plan_rule *rule,
                      enum rule_choice choice) {
  if (choice == RULES_UNDER_KEEP)
    return rule->syntax && rule->syntax->is_kept;
  if (choice == RULES_MIXED && !rule_is_mixed(rule))
    return false;
  return !rule->output_id || !plan->outputs.items[rule->output_id].is_disabled;
}

struct rule_index *rule_index_create(const struct env *env, const struct plan *plan,
                                     enum rule_choice choice) {
  struct rule_index *index = arena_new(env->arena, struct rule_index);
  vec_push(&index->candidates, (struct candidate){0});
  allocate_edges(index, plan);
  index->has_many_file_globs = has_many_file_globs(plan);
  index->names_whole_archives = !plan->policy->makes_gnu_image;
  while (index->nodes.count <= COMMON_ROOT)
    vec_push(&index->nodes, (struct node){0});
  for (uint32_t id = 0; id < plan->rules.count; id++) {
    const struct plan_rule *rule = &plan->rules.items[id];
    if (!is_chosen(plan, rule, choice))
      continue;
    for (const struct section_pattern *pattern = rule->patterns; pattern != rule->patterns_end;
         pattern = pattern->next)
      add_candidate(env, index, id, rule->syntax, pattern);
  }
  vec_each (node, &index->nodes)
    if (node->candidate_count > FEW_PATTERNS)
      index_tails(index, node);
  index->worker_count = pool_size(env->pool);
  index->caches = arena_array(env->arena, struct worker_cache, index->worker_count);
  return index;
}

void rule_index_destroy(struct rule_index *index) {
  for (unsigned worker = 0; worker < index->worker_count; worker++) {
    memory_free(index->caches[worker].verdicts);
    vec_free(&index->caches[worker].roots);
  }
  vec_each (tails, &index->tails)
    glob_set_free(tails);
  vec_free(&index->tails);
  vec_each (exclusions, &index->exclusions)
    exclusions_destroy(*exclusions);
  vec_free(&index->exclusions);
  glob_set_free(&index->file_globs);
  vec_free(&index->candidates);
  vec_free(&index->nodes);
  memory_free(index->edges);
  str_map_free(&index->file_roots);
}

static struct str path_of(const struct input_file *file) {
  return str_from(file->path ? file->path : "");
}

static bool file_matches(const struct rule_index *index, const struct file_pattern *pattern,
                         const struct input_file *file) {
  const char *archive = file->archive_path;
  if (!pattern->archive)
    return glob_match(pattern->file, path_of(file)) ||
           (archive && index->names_whole_archives && glob_is_plain(pattern->file) &&
            glob_match(pattern->file, str_from(archive)));
  if (*pattern->archive ? !archive || !glob_match(pattern->archive, str_from(archive)) : !!archive)
    return false;
  return !*pattern->file || glob_match(pattern->file, path_of(file));
}

static bool accepts_file(const struct rule_index *index, struct worker_cache *cache, uint32_t id) {
  if (!cache->verdicts)
    cache->verdicts = memory_alloc_zeroed(index->candidates.count, sizeof(struct verdict));
  struct verdict *verdict = &cache->verdicts[id];
  if (verdict->file != cache->file) {
    const struct candidate *candidate = &index->candidates.items[id];
    verdict->file = cache->file;
    verdict->is_accepted = file_matches(index, candidate->rule->file, cache->file) &&
                           !exclusions_have(candidate->rule_exclusions, cache->file) &&
                           !exclusions_have(candidate->own_exclusions, cache->file);
  }
  return verdict->is_accepted;
}

static bool ends_with(struct str text, struct str suffix) {
  return text.size >= suffix.size &&
         str_equal((struct str){text.data + text.size - suffix.size, suffix.size}, suffix);
}

// `rest` is the section's name after the candidate's prefix.
static bool accepts(const struct rule_index *index, struct worker_cache *cache, uint32_t id,
                    const char *rest, uint32_t flags) {
  const struct candidate *candidate = &index->candidates.items[id];
  const struct input_rule *rule = candidate->rule;
  if (candidate->tail_kind == TAIL_NONE && *rest)
    return false;
  if ((~flags & rule->required_flags) || (flags & rule->forbidden_flags))
    return false;
  if (candidate->tests_file && !accepts_file(index, cache, id))
    return false;
  if (candidate->tail_kind == TAIL_SUFFIX)
    return ends_with(str_from(rest),
                     (struct str){candidate->tail.data + 1, candidate->tail.size - 1});
  return candidate->tail_kind != TAIL_GLOB || glob_match(candidate->tail.data, str_from(rest));
}

// No candidate of the node before this one has a tail that matches. 0 if none has.
static uint32_t first_to_try(const struct rule_index *index, const struct node *node,
                             const char *rest) {
  if (LIKELY(!node->tails_id))
    return node->first_candidate;
  uint32_t rank = glob_set_match(&index->tails.items[node->tails_id - 1], str_from(rest));
  return rank ? ~rank : 0;
}

// The first candidate under `node` that accepts the section, or `best` if that is earlier.
static uint32_t search(const struct rule_index *index, struct worker_cache *cache, uint32_t node,
                       const struct section *section, uint32_t after_id, uint32_t best) {
  const struct node *nodes = index->nodes.items;
  for (const char *rest = section->name; node; rest++) {
    for (uint32_t id = first_to_try(index, &nodes[node], rest); id && id < best;
         id = index->candidates.items[id].next)
      if (index->candidates.items[id].rule_id > after_id &&
          accepts(index, cache, id, rest, section->flags))
        best = id;
    node = find_edge(index, node, *rest)->child;
  }
  return best;
}

static void add_file_roots(const struct rule_index *index, struct str path, id_vec *roots) {
  size_t first = roots->count;
  glob_set_list_matches(&index->file_globs, path, roots);
  for (size_t i = first; i < roots->count; i++)
    roots->items[i] = ~roots->items[i];
  const uint32_t *root = str_map_find(&index->file_roots, path);
  if (root)
    vec_push(roots, *root);
}

uint32_t rule_index_find_after(const struct rule_index *index, unsigned worker,
                               const struct input_file *file, const struct section *section,
                               uint32_t after_id) {
  struct worker_cache *cache = &index->caches[worker];
  if (cache->file != file) {
    cache->file = file;
    cache->roots.count = 0;
    add_file_roots(index, path_of(file), &cache->roots);
    if (file->archive_path)
      add_file_roots(index, str_from(file->archive_path), &cache->roots);
  }
  uint32_t best = search(index, cache, COMMON_ROOT, section, after_id, UINT32_MAX);
  vec_each (root, &cache->roots)
    best = search(index, cache, *root, section, after_id, best);
  return best == UINT32_MAX ? RULE_NONE : index->candidates.items[best].rule_id;
}

uint32_t rule_index_find(const struct rule_index *index, unsigned worker,
                         const struct input_file *file, const struct section *section) {
  return rule_index_find_after(index, worker, file, section, RULE_NONE);
}
