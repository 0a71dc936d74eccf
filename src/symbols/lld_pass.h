// lld's way along the command line. An archive stays available once it has been passed, the
// earliest member that defines a name supplies it, and a member's own references are followed at
// once, depth first.
#pragma once

#include "symbols/pass.h"

struct pass lld_pass_run(struct interning *interning, const name_request_vec *requests);

// After LTO. The files that the trial chose are all in place, and the compiled code may only add
// to them.
struct pass lld_pass_complete(struct interning *interning, const name_request_vec *requests);

// Acts on a request after any pass has ended.
void lld_pass_seek(struct pass *pass, struct name_request request);

// Goes on through the files that the interning has been given since the pass ended.
void lld_pass_continue(struct pass *pass);
