// What a target says about the gateways into a secure image. See model/gateways.h.
#pragma once

#include "target/attributes_abi.h"

struct gateway_abi {
  const char *body_prefix; // Added to an entry function's name, it names the code past the gateway.
  uint32_t veneer_size;
  uint32_t alignment; // Of both ends of the vector of veneers.
  const char *mapping_symbol;
  feature_bits lacking_features; // An output with any of these is for a processor with no gateways.
  const char *requirement;       // For that message: what to compile for.
  // Whether the `size` bytes of input code begin with the instruction that admits a caller.
  bool (*admits)(const uint8_t *code, uint64_t size);
  // `addr` is that of `bytes`. Returns false if the body is out of reach.
  bool (*write)(uint8_t *bytes, uint64_t addr, uint64_t body_addr);
};
