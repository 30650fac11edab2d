// SplitMix64 (Steele, Lea and Flood, 2014). Every tree and node derives a
// stream of its own, so that no draw depends on the order of work.
#ifndef DTREE_BASE_RANDOM_H
#define DTREE_BASE_RANDOM_H

#include "base/compiler.h"

typedef struct {
  uint64_t state;
} Random;

INLINE uint64_t random_bits(Random *random) {
  random->state += 0x9E3779B97F4A7C15U;
  uint64_t bits = random->state;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

INLINE Random random_stream(Random parent, uint64_t index) {
  Random mixed = {random_bits(&parent) + index};
  return (Random){random_bits(&mixed)};
}

// A whole number from 0 to bound - 1, for a bound below 2^32.
INLINE size_t random_below(Random *random, size_t bound) {
  const uint64_t bits = random_bits(random);
  const uint64_t carry = ((bits & UINT32_MAX) * bound) >> 32;
  return (size_t)(((bits >> 32) * bound + carry) >> 32);
}

#endif
