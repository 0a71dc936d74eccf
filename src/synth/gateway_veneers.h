// The vector of veneers through which a secure image is entered. See model/gateways.h.
#pragma once

#include "synth/image.h"

// Before the layout. Reports entry functions that can have no gateway: for their processor, for a
// name that is not global, or for want of a place for the vector.
void gateway_veneers_check_inputs(const struct env *env, const struct image *image);

// After it. Reports gateways that are not where --in-implib has them, or have lost their bodies.
void gateway_veneers_check_addresses(const struct env *env, const struct image *image);
