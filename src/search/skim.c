// Each lane of a vector follows one track.
#include "search/skim.h"

#include "search/cuts.h"
#include "search/order.h"

#define OF_EACH(values, index)                                                 \
  ((Double4){(values)[(index)[0]], (values)[(index)[1]], (values)[(index)[2]], \
             (values)[(index)[3]]})
#define LANE_OF_EACH(slots, lane)                                              \
  ((Double4){(slots)[0][lane], (slots)[1][lane], (slots)[2][lane],             \
             (slots)[3][lane]})

typedef struct {
  double l2, pivot, total, total_sum;
  double least, most;         // rows on the first side
  Double4 weight, sum, count; // of the first side
  Double4 best;               // purity of both sides
} Skim;

// Scores the present cut. `next` is negative in lanes that have none here.
INLINE void score(Skim *skim, const Mask4 *next, const Double4 *count) {
  const Double4 part = skim->sum - skim->weight * skim->pivot;
  const Double4 rest = skim->total_sum - part;
  Double4 purity =
      SQUARES_PURITY(part * part, skim->weight + skim->l2, rest * rest,
                     (skim->total - skim->weight) + skim->l2);
  if (next != NULL) {
    purity = SELECT4(*next < 0, ALL4(-INFINITY), purity);
  }
  if (count != NULL) {
    purity = SELECT4((*count < skim->least) | (*count > skim->most),
                     ALL4(-INFINITY), purity);
  }
  skim->best = MAX4(purity, skim->best);
}

// min_leaf limits the position if cases are single rows, or else the weight if
// that is their count. Otherwise the bound goes without it.
INLINE void follow_lists(Skim *skim, const Cases cases, const Track *tracks,
                         const double *weights, bool has_ties) {
  const size_t margin =
      cases.count == NULL ? (size_t)clamp(skim->least, 0, INT_MAX) + 1 : 1;
  const bool counted = weights != NULL && cases.weight == NULL;
  const uint32_t mask = has_ties ? ENTRY_CASE : UINT32_MAX;
  const uint32_t *const list[] = {tracks[0].list, tracks[1].list,
                                  tracks[2].list, tracks[3].list};
  for (size_t i = 0; i + margin < cases.size; i++) {
    const size_t index[] = {list[0][i] & mask, list[1][i] & mask,
                            list[2][i] & mask, list[3][i] & mask};
    skim->sum += OF_EACH(cases.sum, index);
    skim->weight += weights == NULL ? ALL4(1) : OF_EACH(weights, index);
    if (i + 1 >= margin) {
      const Mask4 next = {(int32_t)list[0][i + 1], (int32_t)list[1][i + 1],
                          (int32_t)list[2][i + 1], (int32_t)list[3][i + 1]};
      score(skim, has_ties ? &next : NULL, counted ? &skim->weight : NULL);
    }
  }
}

// A track that has run out stays on its empty slot for missing values.
INLINE void follow_slots(Skim *skim, const Track *tracks, size_t lanes,
                         bool counts_differ) {
  const size_t bins = max_size(max_size(tracks[0].bins, tracks[1].bins),
                               max_size(tracks[2].bins, tracks[3].bins));
  for (size_t bin = 0; bin + 1 < bins; bin++) {
    const double *slots[SKIM_WIDTH];
#pragma GCC unroll 4
    for (size_t t = 0; t < SKIM_WIDTH; t++) {
      slots[t] = tracks[t].table + min_size(bin, tracks[t].bins) * lanes;
    }
    skim->weight += LANE_OF_EACH(slots, WEIGHT);
    skim->sum += LANE_OF_EACH(slots, SUM);
    if (counts_differ) {
      skim->count += LANE_OF_EACH(slots, WIDE_LANES - 1);
    }
    score(skim, NULL, counts_differ ? &skim->count : &skim->weight);
  }
}

VECTORISED void skim_tracks(const Search *search, const Track *tracks,
                            double *at_most) {
  const Objective *objective = &search->problem->objective;
  const double *weights = case_weights(&search->cases);
  const double *total = search->total;
  const double least = search->problem->min_leaf - COUNT_SLACK;
  Skim skim = {.l2 = objective->l2,
               .pivot = search->pivot,
               .total = total[WEIGHT],
               .total_sum = total[SUM] - total[WEIGHT] * search->pivot,
               .least = least,
               .most = search_count(search, total) - least,
               .best = ALL4(-INFINITY)};
  if (tracks->table != NULL && search->cases.weight != NULL) {
    follow_slots(&skim, tracks, WIDE_LANES, true);
  } else if (tracks->table != NULL) {
    follow_slots(&skim, tracks, objective->lanes, false);
  } else if (weights != NULL) {
    follow_lists(&skim, search->cases, tracks, weights, true);
  } else if ((tracks[0].list[-1] | tracks[1].list[-1] | tracks[2].list[-1] |
              tracks[3].list[-1]) != 0) {
    follow_lists(&skim, search->cases, tracks, NULL, true);
  } else {
    follow_lists(&skim, search->cases, tracks, NULL, false);
  }
  AT4(at_most) = skim.best - search_purity(search, total) +
                 TIES_IN_REACH * search->tolerance;
}
