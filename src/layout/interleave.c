// GNU ld's order for patterns that share parentheses but not a sorting command, as in
// *(SORT(.init_array.*) .init_array). It is that of a binary search tree which takes the sections
// in the order of the inputs, even those that are dead or that an earlier rule has placed. Each
// descends by the comparison of its own pattern, and one that is not sorted goes last.
#include <stdlib.h>

#include "layout/state.h"
#include "plan/rule_index.h"
#include "plan/rules.h"

struct node {
  uint32_t id;
  uint32_t stand_in_id; // The section that it is sorted as.
  const struct plan_rule *rule;
  bool is_member;
  struct node *children[2];
};

// What one description matches.
struct mixture {
  const struct layout *layout;
  VEC(struct node) nodes;
  const struct plan_rule *sorted_rule;
  bool sorts_several_ways;
};

static int compare_stand_ins(const void *first, const void *second, void *context) {
  const struct mixture *mixture = context;
  const struct node *a = first, *b = second;
  int order =
      layout_compare_members(mixture->layout, mixture->sorted_rule, a->stand_in_id, b->stand_in_id);
  return order ? order : (a->id > b->id) - (a->id < b->id);
}

// With only one way of sorting, an unsorted section ranks with the greatest section so far. That
// spares the tree, which takes quadratic time for inputs that are in order already.
static void order_by_stand_ins(struct mixture *mixture, uint32_t *members) {
  uint32_t greatest_id = mixture->nodes.items[0].id;
  vec_each (node, &mixture->nodes) {
    if (layout_compare_members(mixture->layout, mixture->sorted_rule, node->id, greatest_id) > 0)
      greatest_id = node->id;
    node->stand_in_id = rule_is_sorted(node->rule) ? node->id : greatest_id;
  }
  qsort_r(mixture->nodes.items, mixture->nodes.count, sizeof(struct node), compare_stand_ins,
          mixture);
  vec_each (node, &mixture->nodes)
    if (node->is_member)
      *members++ = node->id;
}

static void order_by_tree(struct mixture *mixture, uint32_t *members) {
  struct node *root = NULL, **last = &root;
  vec_each (node, &mixture->nodes) {
    struct node **link = rule_is_sorted(node->rule) ? &root : last;
    while (*link) {
      int order = layout_compare_members(mixture->layout, node->rule, node->id, (*link)->id);
      link = &(*link)->children[order >= 0];
    }
    *link = node;
    if (link == last)
      last = &node->children[1];
  }
  // Rotations bring each node to the root in turn, so that a deep tree needs no stack.
  while (root) {
    struct node *lesser = root->children[0];
    if (lesser) {
      root->children[0] = lesser->children[1];
      lesser->children[1] = root;
      root = lesser;
      continue;
    }
    if (root->is_member)
      *members++ = root->id;
    root = root->children[1];
  }
}

static void add_node(struct mixture *mixture, struct node node) {
  vec_push(&mixture->nodes, node);
  if (!rule_is_sorted(node.rule))
    return;
  mixture->sorts_several_ways |=
      mixture->sorted_rule && !orders_equal(node.rule->order, mixture->sorted_rule->order);
  mixture->sorted_rule = node.rule;
}

// `first_ids` has for each mixed rule the first one of its description, which indexes `mixtures`.
static void collect_nodes(const struct layout *layout, const uint32_t *first_ids,
                          struct mixture *mixtures) {
  const struct section_table *sections = layout->matches->sections;
  struct rule_index *index = rule_index_create(layout->env, layout->plan, RULES_MIXED);
  for (uint32_t id = 1; id < sections->count; id++) {
    uint32_t rule_id = layout->matches->rule_ids[id];
    bool is_member = first_ids[rule_id] && chunks_has(layout->chunks, id);
    if (!first_ids[rule_id] && id >= SYNTHETIC_COUNT && sections->items[id].kind != SECTION_UNUSED)
      rule_id = rule_index_find(index, 0, section_file(sections, id), &sections->items[id]);
    if (first_ids[rule_id])
      add_node(&mixtures[first_ids[rule_id]],
               (struct node){
                   .id = id, .rule = &layout->plan->rules.items[rule_id], .is_member = is_member});
  }
  rule_index_destroy(index);
}

void layout_interleave(struct layout *layout) {
  const struct plan_rule *rules = layout->plan->rules.items;
  size_t count = layout->plan->rules.count;
  uint32_t *first_ids = arena_array(layout->env->arena, uint32_t, count);
  bool has_work = false;
  // The runs of a description are adjacent in memory, and the first takes over the others.
  for (uint32_t id = 1; id < count; id++) {
    if (!rule_is_mixed(&rules[id]))
      continue;
    first_ids[id] = rules[id].patterns == rules[id].syntax->patterns ? id : first_ids[id - 1];
    struct tally part = layout->runs[id].tally, *whole = &layout->runs[first_ids[id]].tally;
    layout->runs[id].tally = (struct tally){0};
    tally_add(whole, &part);
    has_work |= whole->count > 1;
  }
  if (!has_work)
    return;
  struct mixture *mixtures = arena_array(layout->env->arena, struct mixture, count);
  collect_nodes(layout, first_ids, mixtures);
  for (uint32_t id = 1; id < count; id++) {
    struct mixture *mixture = &mixtures[id];
    mixture->layout = layout;
    if (mixture->sorted_rule && !mixture->sorts_several_ways)
      order_by_stand_ins(mixture, layout->runs[id].members);
    else
      order_by_tree(mixture, layout->runs[id].members);
    vec_free(&mixture->nodes);
  }
}
