// A PROVIDE that is wanted makes what it reads wanted in turn: a member, or another PROVIDE.
#pragma once

#include "symbols/pass.h"
#include "symbols/requests.h"

// Extracts those members, once the pass has ended.
void provisions_meet(struct pass *pass, const struct symbol_requests *requests);
