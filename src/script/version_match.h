// Which pattern of a version script or dynamic list claims a name. An exact name wins, then a
// glob in the latest node, and a bare * last; "global:" beats "local:" among equals.
#pragma once

#include "base/str.h"
#include "script/version_script.h"

struct version_matcher;

struct version_match {
  bool is_found;
  bool is_local;
  bool is_exact; // The pattern is no glob.
  uint32_t node_index;
};

struct version_matcher *version_matcher_create(struct arena *arena, const version_node_vec *nodes);

// May run concurrently, each thread with its own `scratch`.
struct version_match version_matcher_find(const struct version_matcher *matcher, struct str name,
                                          byte_vec *scratch);
