// Which pattern of a version script or dynamic list claims a name. An exact name wins, in the first
// node that has it; then a glob; and a bare * last. Among globs, and among stars, "global:" beats
// "local:" and then the latest node wins, as in GNU ld.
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

// With `is_like_lld`, a glob in a later node wins even if it is local.
struct version_matcher *version_matcher_create(struct arena *arena, const version_node_vec *nodes,
                                               bool is_like_lld);

// May run concurrently, each thread with its own `scratch`.
struct version_match version_matcher_find(const struct version_matcher *matcher, struct str name,
                                          byte_vec *scratch);
