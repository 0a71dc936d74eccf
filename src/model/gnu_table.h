// GNU ld lays out common symbols, GOT slots, thunks and secure gateways in the order in which it
// walks a hash table of their names. That order shows in the image, so this is a model of the
// table, checked against images.
#pragma once

#include "model/symbol.h"

typedef VEC(uint64_t) gnu_hash_vec;

uint64_t gnu_table_hash(struct str name);

// `hashes` are those of distinct names, in the order in which they enter the table. Returns their
// indices in the order of the walk.
id_vec gnu_table_order(const gnu_hash_vec *hashes);

// The global symbols in the order of GNU ld's table, which they enter as files first mention them.
id_vec gnu_table_order_symbols(const struct symbol_table *symbols);
