// The patterns form a trie of their elements, which is run as a nondeterministic automaton. Few
// states are ever active together, and a text that leaves the trie is not read any further.
#include "script/glob_set.h"

#include "script/glob.h"

struct byte_class {
  uint64_t bits[4];
};

// Links are node ids. The root is node 0 and is nobody's child, so 0 also means none.
struct glob_node {
  uint64_t rank;      // Of the best pattern that ends here.
  uint64_t next_mask; // Bit (byte % 64) is set if `byte` may lead to a child.
  uint32_t first_byte_child, first_class_child, star_child, sibling;
  uint32_t label; // The byte that leads here, or the index of the class.
};

static uint32_t add_node(struct glob_set *set, uint32_t label, uint32_t sibling) {
  return vec_push(&set->nodes, (struct glob_node){.label = label, .sibling = sibling});
}

static uint32_t find_byte_child(const struct glob_set *set, uint32_t parent, uint8_t byte) {
  uint32_t child = set->nodes.items[parent].first_byte_child;
  while (child && set->nodes.items[child].label != byte)
    child = set->nodes.items[child].sibling;
  return child;
}

static uint32_t add_byte(struct glob_set *set, uint32_t parent, uint8_t byte) {
  uint32_t child = find_byte_child(set, parent, byte);
  if (!child) {
    child = add_node(set, byte, set->nodes.items[parent].first_byte_child);
    set->nodes.items[parent].first_byte_child = child;
    set->nodes.items[parent].next_mask |= 1ULL << byte % 64;
  }
  return child;
}

static uint32_t add_class(struct glob_set *set, uint32_t parent, struct str element) {
  struct byte_class members = {0};
  for (unsigned byte = 0; byte <= UINT8_MAX; byte++)
    members.bits[byte / 64] |= (uint64_t)glob_element_matches(element, byte) << byte % 64;
  uint32_t first = set->nodes.items[parent].first_class_child;
  for (uint32_t child = first; child; child = set->nodes.items[child].sibling)
    if (memcmp(&set->classes.items[set->nodes.items[child].label], &members, sizeof members) == 0)
      return child;

  uint32_t child = add_node(set, vec_push(&set->classes, members), first);
  set->nodes.items[parent].first_class_child = child;
  for (size_t i = 0; i < COUNT_OF(members.bits); i++)
    set->nodes.items[parent].next_mask |= members.bits[i];
  return child;
}

static uint32_t add_star(struct glob_set *set, uint32_t parent) {
  if (!set->nodes.items[parent].star_child) {
    uint32_t child = add_node(set, 0, 0);
    set->nodes.items[parent].star_child = child;
  }
  return set->nodes.items[parent].star_child;
}

uint64_t glob_set_add(struct glob_set *set, const char *pattern, uint64_t rank) {
  uint32_t node = set->nodes.count ? 0 : add_node(set, 0, 0);
  while (*pattern) {
    struct str element = {pattern, glob_element_size(pattern)};
    if (*pattern == '*') {
      node = add_star(set, node);
      element.size = strspn(pattern, "*");
    } else if (*pattern == '?' || element.size > 2) {
      node = add_class(set, node, element);
    } else {
      node = add_byte(set, node, pattern[element.size - 1]);
    }
    pattern += element.size;
  }
  return set->nodes.items[node].rank = max_u64(set->nodes.items[node].rank, rank);
}

struct run {
  const struct glob_set *set;
  id_vec stars;  // Once reached, a star stays active.
  id_vec states; // The other active nodes. Each has one parent, so none is listed twice.
  uint64_t best_rank;
  id_vec *all_ranks; // Or NULL.
};

static void note_match(struct run *run, uint64_t rank) {
  run->best_rank = max_u64(run->best_rank, rank);
  if (run->all_ranks && rank)
    vec_push(run->all_ranks, rank);
}

static void enter(struct run *run, uint32_t id) {
  const struct glob_node *nodes = run->set->nodes.items;
  vec_push(&run->states, id);
  uint32_t star = nodes[id].star_child;
  if (!star)
    return;
  note_match(run, nodes[star].rank);
  if (!nodes[star].next_mask)
    return;
  vec_each (active, &run->stars)
    if (*active == star)
      return;
  vec_push(&run->stars, star);
}

static ALWAYS_INLINE void step(struct run *run, uint32_t id, uint8_t byte) {
  const struct glob_set *set = run->set;
  const struct glob_node *nodes = set->nodes.items;
  if (!(nodes[id].next_mask >> byte % 64 & 1))
    return;
  uint32_t child = find_byte_child(set, id, byte);
  if (child)
    enter(run, child);
  for (child = nodes[id].first_class_child; child; child = nodes[child].sibling)
    if (set->classes.items[nodes[child].label].bits[byte / 64] >> byte % 64 & 1)
      enter(run, child);
}

static uint64_t match(const struct glob_set *set, struct str text, id_vec *all_ranks) {
  if (!set->nodes.count)
    return 0;
  struct run run = {.set = set, .all_ranks = all_ranks};
  id_vec previous = {0};
  enter(&run, 0);
  for (size_t at = 0; at < text.size && (run.states.count || run.stars.count); at++) {
    id_vec spare = previous;
    previous = run.states;
    run.states = spare;
    run.states.count = 0;
    // A star that this byte leads to begins with the next one.
    for (size_t i = 0, star_count = run.stars.count; i < star_count; i++)
      step(&run, run.stars.items[i], text.data[at]);
    vec_each (id, &previous)
      step(&run, *id, text.data[at]);
  }
  vec_each (id, &run.states)
    note_match(&run, set->nodes.items[*id].rank);
  vec_free(&previous);
  vec_free(&run.states);
  vec_free(&run.stars);
  return run.best_rank;
}

uint64_t glob_set_match(const struct glob_set *set, struct str text) {
  return match(set, text, NULL);
}

void glob_set_list_matches(const struct glob_set *set, struct str text, id_vec *ranks) {
  match(set, text, ranks);
}

void glob_set_free(struct glob_set *set) {
  vec_free(&set->nodes);
  vec_free(&set->classes);
}
