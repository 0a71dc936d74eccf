// Finds the nodes of a graph that no walk can tell apart, cycles included. This is the minimisation
// of an automaton by Hopcroft's method, in the form that Valmari and Lehtinen give it. It takes
// m log n steps, where comparing neighbours round after round takes a round for each link of a
// chain.
#pragma once

#include <stdint.h>

struct edge_list {
  const uint32_t *targets;
  uint32_t count;
};

// `leaders` names, for each node, the least node of its class. The nodes of a class have equally
// many edges. Splits classes until the n-th edges of a class all lead into one class.
void refine_classes(uint32_t *leaders, const struct edge_list *edges, uint32_t node_count);
