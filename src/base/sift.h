// Stable two-way partition. Item i goes to `moved` if side[i] is `moving`; the
// rest close up in `kept`, where all began.
#ifndef DTREE_BASE_SIFT_H
#define DTREE_BASE_SIFT_H

#include "base/compiler.h"

// Items are written to both sides, so `moved` needs this many spare slots.
enum { SIFT_SPARE = 8 };

// Call once, before any sifting.
void sift_prepare(void);

// `item` is 4 or 8 bytes.
void sift(const int *side, int moving, size_t count, void *kept, void *moved,
          size_t item);

#endif
