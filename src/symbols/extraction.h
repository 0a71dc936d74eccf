// Which archive members are linked, and in what order.
//
// GNU ld and lld each go along the command line once, but not alike. The answer here is always the
// whole answer of one of them, so it is theirs wherever they agree. It is lld's, under which the
// order of archives hardly matters, unless GNU ld's is the one that the build can have meant:
//
// - The policy asks for GNU ld's image.
// - lld's has a duplicate definition, or leaves out the member that initialises a common symbol.
// - The entry, a script or --wrap names something that a member defines. lld looks at those only
//   after the last input.
// - An --as-needed library wants a member's name, to which there is also a weak reference.
// - lld's links a member that uses an undefined name, and GNU ld's does without it.
//
// As ld.lld only the second is a reason. GNU ld's answer is never taken if it has a duplicate.
#pragma once

#include "symbols/pass.h"
#include "symbols/requests.h"

// The ids of the files that are linked, in order. `matches` are the names for --undefined-glob.
id_vec extraction_choose(struct interning *interning, const struct symbol_requests *requests,
                         const id_vec *matches);

// A pass at the point where an earlier resolution of the same files ended. It linked those that
// have `global_ids`.
struct pass extraction_resume(struct interning *interning, const struct symbol_requests *requests,
                              const uint32_t *const *global_ids);
