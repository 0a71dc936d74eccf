// The child's side of a plugin's run, and the reports that it sends to the linker.
#pragma once

#include "lto/plugin.h"

enum host_report_kind {
  HOST_NOTE, // A message is about `file_id`, unless that is 0.
  HOST_WARNING,
  HOST_ERROR,
  HOST_SYMBOLS, // The list of `file_id`.
  HOST_OBJECT,  // Its path.
  HOST_DRAFTS,  // Their directory.
  // After either of these, the child keeps its temporary files until the linker hangs up.
  HOST_DONE,
  HOST_ENDS_LINK, // The plugin's options ask for no more than it has done.
};

// `size` bytes follow it.
struct host_report {
  enum host_report_kind kind;
  uint32_t file_id;
  uint64_t size;
};

_Noreturn void plugin_host_serve(const struct env *env, const struct plugin_job *job, int channel);
