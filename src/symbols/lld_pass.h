// lld's way along the command line. An archive stays available once it has been passed, the
// earliest member that defines a name supplies it, and a member's own references are followed at
// once, depth first.
#pragma once

#include "symbols/pass.h"

struct pass lld_pass_run(struct interning *interning, const name_request_vec *requests);

// Extracts members for the names that are open, after any pass has ended.
void lld_pass_follow(struct pass *pass);

// Goes on through the files that the interning has been given since the pass ended.
void lld_pass_continue(struct pass *pass);
