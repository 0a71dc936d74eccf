// GNU ld's way along the command line. An archive is searched from its first member to its last,
// again and again until that adds nothing, and is then forgotten; a group repeats its archives in
// the same way. An --as-needed library counts only if it meets a reference when its turn comes.
//
// GNU ld would fail if a name were then still unmet. This goes on, as if all were one group.
#pragma once

#include "input/gather.h"
#include "symbols/pass.h"

// `requests` are sorted by position.
struct pass gnu_pass_run(struct interning *interning, const gathered_file_vec *gathered,
                         const name_request_vec *requests);
