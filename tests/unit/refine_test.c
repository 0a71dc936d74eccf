// Partition refinement against the plain method, on seeded random graphs.
#include "base/refine.h"

#include "support.h"

enum { NODE_LIMIT = 40, EDGE_LIMIT = 3, GRAPH_COUNT = 2000 };

struct graph {
  uint32_t node_count;
  uint32_t leaders[NODE_LIMIT], targets[NODE_LIMIT][EDGE_LIMIT];
  struct edge_list edges[NODE_LIMIT];
};

static bool look_alike(const struct graph *graph, const uint32_t *leaders, uint32_t a, uint32_t b) {
  bool is_alike = leaders[a] == leaders[b];
  for (uint32_t n = 0; is_alike && n < graph->edges[a].count; n++)
    is_alike = leaders[graph->targets[a][n]] == leaders[graph->targets[b][n]];
  return is_alike;
}

static void refine_by_rounds(const struct graph *graph, uint32_t *leaders) {
  uint32_t before[NODE_LIMIT];
  do {
    memcpy(before, leaders, sizeof before);
    for (uint32_t node = 0; node < graph->node_count; node++)
      for (leaders[node] = 0; !look_alike(graph, before, leaders[node], node);)
        leaders[node]++;
  } while (memcmp(before, leaders, sizeof before) != 0);
}

static void agrees_with_rounds(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (unsigned i = 0; i < GRAPH_COUNT; i++) {
    struct graph graph = {.node_count = 1 + random_below(&seed, NODE_LIMIT)};
    uint32_t class_count = 1 + random_below(&seed, 4), expected[NODE_LIMIT];
    for (uint32_t node = 0; node < graph.node_count; node++) {
      uint32_t leader = node < class_count ? node : random_below(&seed, class_count);
      graph.leaders[node] = leader;
      graph.edges[node] = (struct edge_list){graph.targets[node], (leader + i) % (EDGE_LIMIT + 1)};
      for (uint32_t n = 0; n < EDGE_LIMIT; n++)
        graph.targets[node][n] = random_below(&seed, graph.node_count);
    }
    memcpy(expected, graph.leaders, sizeof expected);
    refine_by_rounds(&graph, expected);
    refine_classes(graph.leaders, graph.edges, graph.node_count);
    assert_memory_equal(graph.leaders, expected, sizeof expected);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_rounds)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
