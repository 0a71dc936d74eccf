// GNU ld's way along the command line. An archive is searched from its first member to its last,
// again and again until that adds nothing, and is then forgotten; a group repeats its archives in
// the same way. An --as-needed library counts only if it meets a reference when its turn comes.
#pragma once

#include "input/gather.h"
#include "symbols/pass.h"

// `requests` are sorted by position. GNU ld leaves undefined what is unmet at the end; with
// `goes_back`, this goes on as if all the inputs were one group.
struct pass gnu_pass_run(struct interning *interning, const gathered_file_vec *gathered,
                         const name_request_vec *requests, bool goes_back);

// Goes along the line once more, from the gathered file `first_source`, and links the archive
// members that `pass` wants. Each adds one opening to the interning's.
void gnu_pass_search_again(struct pass *pass, const gathered_file_vec *gathered,
                           uint32_t first_source);
