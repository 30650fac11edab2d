// With W in all and w on its first side, a cut gains D^2 W / (w (W - w)) in
// squared error, where D is that side's sum of deviations from the mean. Within
// a bin the denominator is least at one of the ends, so it remains to bound D.
#include "search/bound.h"

#include "search/order.h"

// With nothing beyond the bin on one side, a cut's side lies wholly inside it,
// and D^2 / w is at most the bin's sum of squared deviations.
static void bound_outer_bin(const Search *search, const Cuts *cuts, size_t k,
                            Bounds *bounds) {
  const double total = cuts->total[WEIGHT];
  const double mean = cuts->total[SUM] / total;
  const double weight = cuts->weight[k] - cuts->weight[k - 1];
  const double sum = cuts->sum[k] - cuts->sum[k - 1];
  const double squares = cuts->squares[k] + search->grid.squares_error -
                         mean * (2 * sum - mean * weight);
  const double most =
      weight < total ? larger(squares, 0) * total / (total - weight) : INFINITY;
  if (bound_reaches(bounds, k, most)) {
    bounds->ends[k] = most;
    bounds->sway[k] = 0;
  }
}

// A partial sum strays from the line between the bin's ends by at most
// sqrt(weight * squared deviations) / 2. With two classes D moves furthest by
// taking all of one class, which is tighter.
INLINE void bound_moments(const Search *search, const Cuts *cuts,
                          Bounds *bounds, bool two_classes) {
  const Cuts in = *cuts;
  const Bounds out = *bounds;
  const double total = in.total[WEIGHT];
  const double mean = in.total[SUM] / total;
  const double error = search->grid.squares_error;
  const double side = search->cases.weight == NULL
                          ? search->problem->min_leaf - COUNT_SLACK
                          : 0;
  const Double4 narrowest = ALL4(larger(side * (total - side), 0));
  for (size_t k = 1; k < in.size; k += 4) {
    const Double4 w0 = AT4(in.weight + k - 1);
    const Double4 w1 = AT4(in.weight + k);
    const Double4 d0 = AT4(in.sum + k - 1) - w0 * mean;
    const Double4 d1 = AT4(in.sum + k) - w1 * mean;
    const Double4 sum = AT4(in.sum + k) - AT4(in.sum + k - 1);
    const Double4 width = MIN4(w0 * (total - w0), w1 * (total - w1));
    const Double4 scale = total / MAX4(width, narrowest);
    if (two_classes) {
      const Double4 up = d0 + sum * (1 - mean);
      const Double4 down = d1 - sum * (1 - mean);
      AT4(out.ends + k) = MAX4(up * up, down * down) * scale;
      AT4(out.sway + k) = ALL4(0);
    } else {
      const Double4 spread =
          (w1 - w0) * (AT4(in.squares + k) + error) - sum * sum;
      AT4(out.ends + k) = MAX4(d0 * d0, d1 * d1) * scale;
      AT4(out.sway + k) = MAX4(spread, ALL4(0)) * scale * 0.25;
    }
  }
  const size_t last = in.size - 1;
  if (in.count[0] == 0) {
    bound_outer_bin(search, cuts, 1, bounds);
  }
  if (in.count[last] > search_count(search, in.total) - COUNT_SLACK) {
    bound_outer_bin(search, cuts, last, bounds);
  }
  // A penalty lowers both children's purity, and the parent's by this much.
  const double l2 = search->problem->objective.l2;
  bounds->extra = in.total[SUM] * mean * l2 / (total + l2);
}

// Gain is convex in the first side's two class weights, so it is greatest at a
// corner of the bin's box.
static void bound_binary_entropy(Worker *worker, const Search *search,
                                 const Cuts *cuts, Bounds *bounds) {
  Cuts corners = cuts_reserve(worker, search, 3 * cuts->size);
  cuts_begin(search, &corners, NULL, cuts->total);
  corners.weight[0] = cuts->weight[0];
  corners.sum[0] = cuts->sum[0];
  for (size_t k = 1; k < cuts->size; k++) {
    const double second = cuts->sum[k] - cuts->sum[k - 1];
    corners.weight[3 * k - 2] = cuts->weight[k - 1] + second;
    corners.sum[3 * k - 2] = corners.sum[3 * k] = cuts->sum[k];
    corners.weight[3 * k - 1] = cuts->weight[k] - second;
    corners.sum[3 * k - 1] = cuts->sum[k - 1];
    corners.weight[3 * k] = cuts->weight[k];
  }
  cuts_score_between(search, &corners, 0, 3 * cuts->size - 2);
  for (size_t k = 1; k < cuts->size; k++) {
    bounds->ends[k] = larger(LARGEST4(corners.gain + 3 * k - 3), 0);
    bounds->sway[k] = 0;
  }
  cuts_release(worker, &corners);
}

// The lesser of two bounds. No cut beats classifying the bin's own cases for
// free. And each class's D moves furthest by taking all of that class or all
// the others, with entropy's gain at most the chi-square statistic's.
static void bound_classes(Worker *worker, const Search *search,
                          const Cuts *cuts, const double *table,
                          Bounds *bounds) {
  const Objective *objective = &search->problem->objective;
  const size_t classes = (size_t)objective->classes;
  const bool entropy = objective->criterion == CRITERION_ENTROPY;
  const double total = cuts->total[WEIGHT];
  double *share = NEW(worker, double, 3 * classes);
  double *worth = share + classes;
  double *d = worth + classes;
  for (size_t c = 0; c < classes; c++) {
    share[c] = cuts->total[FIRST_CLASS + c] / total;
    worth[c] = entropy && share[c] > 0 ? 1 / (share[c] * log(2)) : 1;
    d[c] = cuts->running[FIRST_CLASS + c] - cuts->running[WEIGHT] * share[c];
  }
  for (size_t k = cuts->size - 1; k > 0; k--) {
    const double *bin = table + (cuts->at[k] & ENTRY_CASE) * objective->lanes;
    double furthest = 0;
    for (size_t c = 0; c < classes; c++) {
      const double up = bin[FIRST_CLASS + c] * (1 - share[c]);
      const double down = (bin[WEIGHT] - bin[FIRST_CLASS + c]) * share[c];
      d[c] -= up - down;
      const double reach = larger(d[c] + up, down - d[c]);
      furthest += worth[c] * reach * reach;
    }
    const double w0 = cuts->weight[k - 1];
    const double w1 = cuts->weight[k];
    const double for_free =
        purity_of_terms(entropy, search->logs, cuts->first_terms[k - 1], w0) +
        purity_of_terms(entropy, search->logs, cuts->second_terms[k],
                        total - w1) +
        (entropy ? 0 : bin[WEIGHT]) - cuts->parent;
    const double least = smaller(w0 * (total - w0), w1 * (total - w1));
    const double by_reach = least > 0 ? furthest * total / least : INFINITY;
    bounds->ends[k] = larger(smaller(by_reach, for_free), 0);
    bounds->sway[k] = 0;
  }
  release(worker, share);
}

VECTORISED Bounds bounds_make(Worker *worker, const Search *search,
                              const Cuts *cuts, const double *table) {
  const Objective *objective = &search->problem->objective;
  Bounds bounds = {.ends = NEW(worker, double, 2 * (cuts->size + 4))};
  bounds.sway = bounds.ends + cuts->size + 4;
  if (cuts->size == 1) {
    bounds.most = -INFINITY;
    return bounds;
  }
  if (objective->by_class) {
    bound_classes(worker, search, cuts, table, &bounds);
  } else if (objective->criterion == CRITERION_ENTROPY) {
    bound_binary_entropy(worker, search, cuts, &bounds);
  } else if (objective->classes == 2) {
    bound_moments(search, cuts, &bounds, true);
  } else {
    bound_moments(search, cuts, &bounds, false);
  }
  Double4 ends = {0};
  Double4 sway = {0};
  AT4(bounds.ends + cuts->size) = AT4(bounds.sway + cuts->size) = ends;
  for (size_t k = 1; k < cuts->size; k += 4) {
    ends = MAX4(AT4(bounds.ends + k), ends);
    sway = MAX4(AT4(bounds.sway + k), sway);
  }
  const double root = sqrt(LARGEST4(ends)) + sqrt(LARGEST4(sway));
  bounds.most = root * root + bounds.extra;
  return bounds;
}
