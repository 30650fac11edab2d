#include "search/skim.h"

#include "search/cuts.h"
#include "search/order.h"

#define OF_EACH(values, index)                                                 \
  ((Double4){(values)[(index)[0]], (values)[(index)[1]], (values)[(index)[2]], \
             (values)[(index)[3]]})

// Each lane of a vector follows one list.
INLINE void skim(const Search *search, const uint32_t *const *lists,
                 const double *weights, bool has_ties, double *at_most) {
  const Cases cases = search->cases;
  const double l2 = search->problem->objective.l2;
  const double pivot = search->pivot;
  const double total = search->total[WEIGHT];
  const double total_sum = search->total[SUM] - total * pivot;
  // min_leaf limits the position if cases are single rows, or else the weight
  // if that is their count. Otherwise the bound goes without it.
  const double least = search->problem->min_leaf - COUNT_SLACK;
  const size_t margin = cases.count == NULL ? (size_t)larger(least, 0) + 1 : 1;
  const double lightest = cases.weight == NULL ? least : 0;
  const uint32_t *const list[] = {lists[0], lists[1], lists[2], lists[3]};
  Double4 weight = {0};
  Double4 sum = {0};
  Double4 best = ALL4(-INFINITY);
  for (size_t i = 0; i + margin < cases.size; i++) {
    const uint32_t mask = has_ties ? ENTRY_CASE : UINT32_MAX;
    const size_t index[] = {list[0][i] & mask, list[1][i] & mask,
                            list[2][i] & mask, list[3][i] & mask};
    sum += OF_EACH(cases.sum, index);
    weight += weights == NULL ? ALL4(1) : OF_EACH(weights, index);
    if (i + 1 < margin) {
      continue;
    }
    const Double4 part = sum - weight * pivot;
    const Double4 rest = total_sum - part;
    Double4 purity = SQUARES_PURITY(part * part, weight + l2, rest * rest,
                                    (total - weight) + l2);
    if (has_ties) {
      const Mask4 next = {(int32_t)list[0][i + 1], (int32_t)list[1][i + 1],
                          (int32_t)list[2][i + 1], (int32_t)list[3][i + 1]};
      purity = SELECT4(next < 0, ALL4(-INFINITY), purity);
    }
    if (weights != NULL) {
      purity = SELECT4((weight < lightest) | (total - weight < lightest),
                       ALL4(-INFINITY), purity);
    }
    best = MAX4(purity, best);
  }
  AT4(at_most) = best - search_purity(search, search->total) +
                 TIES_IN_REACH * search->tolerance;
}

VECTORISED void skim_lists(const Search *search, const uint32_t *const *lists,
                           double *at_most) {
  const double *weights = case_weights(&search->cases);
  if (weights != NULL) {
    skim(search, lists, weights, true, at_most);
  } else if ((lists[0][-1] | lists[1][-1] | lists[2][-1] | lists[3][-1]) != 0) {
    skim(search, lists, NULL, true, at_most);
  } else {
    skim(search, lists, NULL, false, at_most);
  }
}
