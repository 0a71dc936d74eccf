// Under TrustZone a processor runs two images that are linked apart. The non-secure one may enter
// the secure one only at a gateway: an SG instruction, in memory that is set aside for those.
//
// The compiler gives each entry function a second name, the body's, such as __acle_se_f for f. If
// the two have one address, the linker writes a veneer for the function, which is a gateway and a
// jump to the body:
//
//     f:  sg
//         b.w  __acle_se_f
//
// Otherwise the function has a gateway of its own. The import library tells the non-secure image's
// link where the gateways are, and tells later links of the secure image where they must stay.
// Arm's "Armv8-M Security Extensions: Requirements on Development Tools" (CMSE) has the rules.
//
// As in GNU ld and lld, only the output's symbol tables give the name f to the veneer. The secure
// image's own references to f lead straight to the body.
#pragma once

#include "base/number_map.h"
#include "model/symbol.h"

struct gateway {
  uint32_t symbol_id, body_id;
  bool has_veneer;
  uint32_t veneer_offset; // In SYNTHETIC_GATEWAYS.
  bool is_promised;       // The library of --in-implib lists it...
  uint64_t promised_addr; // ...with this value.
};

// Empty for -r, and for a target without gateways.
struct gateways {
  VEC(struct gateway) all;
  struct number_map veneer_values; // By symbol id: the offset with the mode bit, plus one.
  uint32_t veneer_size;
  uint32_t vector_size;    // With its padding, and the holes of veneers that are gone.
  bool is_vector_promised; // An earlier link has settled the vector's address...
  uint64_t vector_addr;    // ...as this.
};
