// Thunks. A branch holds its distance in a few bits: AArch64's BL reaches 128 MiB, PowerPC's
// 32 MiB. The compiler cannot know how far the callee will be. So the ABIs (such as "ELF for the
// Arm 64-bit Architecture", which says "veneer") reserve scratch registers at each call, and let
// the linker lead the branch to a few instructions nearby that reach further:
//
//   bl f   becomes   bl f.thunk     f.thunk: adrp x16, f
//                                            add  x16, x16, :lo12:f
//                                            br   x16
//
// A thunk may also switch instruction sets, as between ARM and Thumb. Under branch target
// identification (BTI), its indirect jump may need a second thunk near f, a landing pad. On
// x86-64, which reserves no register, a landing pad restores those that the thunk has used, and a
// relay, a plain jump halfway, is preferred to both.
//
// Thunks take room, which moves code and can put more branches out of range, so they are added in
// rounds with the layout. In each, far_branches.c finds the branches, thunks.c gives each a thunk,
// shared if possible, and islands.c makes room beside input sections. thunk_writer.c then writes
// the thunks and redirects the branches. target/thunk.h is the targets' side of it. For GNU ld's
// image, gnu_thunks.c does the sharing and placing instead.
//
// "Veneer" here means only the other use of islands: holding an instruction that would trip a
// processor's erratum at its own address (veneers.h).
#pragma once

#include "layout/layout.h"
#include "relax/gnu_serials.h"
#include "synth/tables.h"

struct thunks;

// From here on, `chunks` may gain islands.
struct thunks *thunks_create(const struct env *env, const struct tables *tables,
                             const struct layout *layout, struct gnu_history history,
                             struct chunks *chunks);

// A step of the layout's refit. Returns whether any section grew.
bool thunks_refit(struct thunks *thunks);

// Local symbols for the thunks and veneers, and the mapping symbols within them and the PLT.
added_symbol_vec thunks_list_symbols(const struct thunks *thunks);

// The rest is for a relink, which leaves thunks and veneers to a link of all the objects.
bool thunks_are_any(const struct thunks *thunks);

// Whether a file's code has had a hazard or has moved in any round, or has an island.
bool thunks_concern_file(const struct thunks *thunks, uint32_t file_id);

// Whether any of these sections has a hazard at its address.
bool thunks_find_hazard(const struct tables *tables, struct chunks *chunks, const id_vec *code_ids);
