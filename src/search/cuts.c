#include "search/cuts.h"

#include <string.h>

#include "search/order.h"

Cuts cuts_reserve(Worker *worker, const Search *search, size_t groups) {
  const Objective *objective = &search->problem->objective;
  const bool has_terms =
      objective->by_class || objective->criterion == CRITERION_ABSOLUTE;
  const size_t length = groups + 8;
  const size_t stats = 2 * max_size(objective->lanes, WIDE_LANES);
  Cuts cuts = {.running =
                   NEW(worker, double, stats + (has_terms ? 8 : 6) * length)};
  cuts.weight = cuts.running + stats;
  cuts.sum = cuts.weight + length;
  cuts.gain = cuts.sum + length;
  cuts.at = (uint32_t *)(cuts.gain + length);
  cuts.count =
      search->cases.weight == NULL ? cuts.weight : cuts.gain + 2 * length;
  cuts.squares = cuts.gain + 3 * length;
  if (has_terms) {
    cuts.first_terms = cuts.squares + length;
    cuts.second_terms = cuts.first_terms + length;
  }
  return cuts;
}

// Scratch statistics, which follow the running ones.
INLINE double *rest_of(const Search *search, const Cuts *cuts) {
  const size_t lanes = search->problem->objective.lanes;
  double *rest = cuts->running + max_size(lanes, WIDE_LANES);
  stats_subtract(rest, cuts->total, cuts->running, lanes);
  return rest;
}

// Makes cut k from the running statistics.
static void record_classes(const Search *search, Cuts *cuts, size_t k) {
  const Objective *objective = &search->problem->objective;
  cuts->count[k] = search_count(search, cuts->running);
  cuts->weight[k] = cuts->running[WEIGHT];
  cuts->first_terms[k] = class_terms(objective, search->logs, cuts->running);
  cuts->second_terms[k] =
      class_terms(objective, search->logs, rest_of(search, cuts));
}

void cuts_begin(const Search *search, Cuts *cuts, const double *base,
                const double *total) {
  const Objective *objective = &search->problem->objective;
  cuts->size = 1;
  cuts->total = total;
  cuts->parent = search_purity(search, total);
  AT4(cuts->running) = ALL4(0);
  if (base != NULL) {
    memcpy(cuts->running, base, objective->lanes * sizeof(double));
  } else if (objective->by_class) {
    memset(cuts->running, 0, objective->lanes * sizeof(double));
  }
  if (objective->by_class) {
    record_classes(search, cuts, 0);
    return;
  }
  cuts->count[0] = search_count(search, cuts->running);
  cuts->weight[0] = cuts->running[WEIGHT];
  cuts->sum[0] = cuts->running[SUM];
}

// A tied entry rewrites the cut before it instead of adding one.
INLINE void add_entry_moments(const Search *search, Cuts *cuts,
                              const uint32_t *entries, size_t count,
                              const double *weights, bool counts_differ) {
  const double *sums = search->cases.sum;
  const double *counts = search->cases.count;
  const Cuts out = *cuts;
  size_t k = out.size - 1;
  double weight = out.weight[k];
  double rows = out.count[k];
  double sum = out.sum[k];
  for (size_t i = 0; i < count; i++) {
    const uint32_t entry = entries[i];
    const size_t index = entry & ENTRY_CASE;
    k += entry < ENTRY_TIED;
    out.weight[k] = weight += one_or(weights, index);
    out.sum[k] = sum += sums[index];
    out.at[k] = entry;
    if (counts_differ) {
      out.count[k] = rows += one_or(counts, index);
    }
  }
  cuts->size = k + 1;
}

// Each side's terms are built up from its own end, so neither loses accuracy
// by subtraction.
INLINE void add_entry_classes(const Search *search, Cuts *cuts,
                              const uint32_t *entries, size_t count,
                              bool entropy) {
  const Objective *objective = &search->problem->objective;
  const Cases cases = search->cases;
  const double *weights = case_weights(&cases);
  const double *logs = search->logs;
  const Cuts out = *cuts;
  size_t k = out.size - 1;
  double terms = out.first_terms[k];
  double total = out.weight[k];
  double rows = out.count[k];
  for (size_t i = 0; i < count; i++) {
    const size_t index = entries[i] & ENTRY_CASE;
    const double weight = one_or(weights, index);
    double *own = &out.running[FIRST_CLASS + cases.label[index]];
    terms += class_term(entropy, logs, *own + weight) -
             class_term(entropy, logs, *own);
    *own += weight;
    k += entries[i] < ENTRY_TIED;
    out.count[k] = rows += one_or(cases.count, index);
    out.weight[k] = total += weight;
    out.first_terms[k] = terms;
    out.at[k] = entries[i];
  }
  out.running[WEIGHT] = total;
  out.running[objective->count_lane] = rows;
  cuts->size = k + 1;

  double *rest = rest_of(search, cuts);
  out.second_terms[k] = terms = class_terms(objective, logs, rest);
  for (size_t i = count; i-- > 0;) {
    const size_t index = entries[i] & ENTRY_CASE;
    const double weight = one_or(weights, index);
    double *own = &rest[FIRST_CLASS + cases.label[index]];
    terms += class_term(entropy, logs, *own + weight) -
             class_term(entropy, logs, *own);
    *own += weight;
    out.second_terms[k - 1] = terms;
    k -= entries[i] < ENTRY_TIED;
  }
}

VECTORISED void cuts_add_entries(const Search *search, Cuts *cuts,
                                 const uint32_t *entries, size_t count) {
  const Objective *objective = &search->problem->objective;
  const Cases *cases = &search->cases;
  if (objective->by_class && objective->criterion == CRITERION_ENTROPY) {
    add_entry_classes(search, cuts, entries, count, true);
  } else if (objective->by_class) {
    add_entry_classes(search, cuts, entries, count, false);
  } else if (cases->weight != NULL) {
    add_entry_moments(search, cuts, entries, count, cases->weight, true);
  } else if (cases->count != NULL) {
    add_entry_moments(search, cuts, entries, count, cases->count, false);
  } else {
    add_entry_moments(search, cuts, entries, count, NULL, false);
  }
}

// An empty slot's cut is written, and then overwritten by the next.
INLINE void add_slot_moments(const Search *search, Cuts *cuts,
                             const double *table, size_t first, size_t end,
                             size_t lanes, bool counts_differ) {
  const size_t squares_lane = (size_t)search->problem->objective.squares_lane;
  const Cuts out = *cuts;
  size_t k = out.size;
  double weight = out.weight[k - 1];
  double rows = out.count[k - 1];
  double sum = out.sum[k - 1];
  for (size_t slot = first; slot < end; slot++) {
    const double *stats = table + slot * lanes;
    out.weight[k] = weight += stats[WEIGHT];
    out.sum[k] = sum += stats[SUM];
    out.squares[k] = stats[squares_lane];
    out.at[k] = AT_SLOT + (uint32_t)slot;
    if (counts_differ) {
      out.count[k] = rows += stats[WIDE_LANES - 1];
    }
    k += stats[WEIGHT] > 0;
  }
  cuts->size = k;
}

VECTORISED void cuts_add_slots(const Search *search, Cuts *cuts,
                               const double *table, size_t first, size_t end) {
  const Objective *objective = &search->problem->objective;
  const size_t lanes = objective->lanes;
  if (objective->by_class) {
    for (size_t slot = first; slot < end; slot++) {
      if (table[slot * lanes + WEIGHT] > 0) {
        stats_add(cuts->running, table + slot * lanes, lanes);
        cuts->at[cuts->size] = AT_SLOT + (uint32_t)slot;
        record_classes(search, cuts, cuts->size++);
      }
    }
  } else if (search->cases.weight != NULL) {
    add_slot_moments(search, cuts, table, first, end, WIDE_LANES, true);
  } else {
    add_slot_moments(search, cuts, table, first, end, lanes, false);
  }
}

// Gini by class, or squared error, four cuts at a time. Lanes past the end
// hold anything, and are dropped.
INLINE double score_squares(const Search *search, const Cuts *cuts,
                            bool by_class) {
  const Cuts in = *cuts;
  const double l2 = search->problem->objective.l2;
  const double pivot = search->pivot;
  const double weight = in.total[WEIGHT];
  const double sum = in.total[SUM] - weight * pivot;
  Double4 best = ALL4(-INFINITY);
  Mask4 left = (int64_t)(in.end - in.first) - (Mask4){0, 1, 2, 3};
  for (size_t k = in.first; k < in.end; k += 4, left -= 4) {
    const Double4 first = AT4(in.weight + k) + l2;
    const Double4 second = (weight - AT4(in.weight + k)) + l2;
    Double4 first_terms;
    Double4 second_terms;
    if (by_class) {
      first_terms = AT4(in.first_terms + k);
      second_terms = AT4(in.second_terms + k);
    } else {
      const Double4 part = AT4(in.sum + k) - AT4(in.weight + k) * pivot;
      first_terms = part * part;
      second_terms = (sum - part) * (sum - part);
    }
    Double4 gain =
        SQUARES_PURITY(first_terms, first, second_terms, second) - in.parent;
    gain = SELECT4(left > 0, gain, ALL4(-INFINITY));
    AT4(in.gain + k) = gain;
    best = MAX4(gain, best);
  }
  return LARGEST4(best);
}

INLINE double score_one_by_one(const Search *search, const Cuts *cuts,
                               const double *logs) {
  const Objective objective = search->problem->objective;
  const Cuts in = *cuts;
  const double weight = in.total[WEIGHT];
  const double sum = in.total[SUM];
  double best = -INFINITY;
  for (size_t k = in.first; k < in.end; k++) {
    const double first = in.weight[k];
    double gain = -in.parent;
    if (objective.criterion == CRITERION_ABSOLUTE) {
      gain += in.first_terms[k] + in.second_terms[k];
    } else if (objective.by_class) {
      gain += purity_of_terms(true, logs, in.first_terms[k], first) +
              purity_of_terms(true, logs, in.second_terms[k], weight - first);
    } else {
      gain += binary_purity(logs, first, in.sum[k]) +
              binary_purity(logs, weight - first, sum - in.sum[k]);
    }
    in.gain[k] = gain;
    best = larger(gain, best);
  }
  return best;
}

// Both sides must predict within the node's bounds, and in the right order.
// The cut after the last group parts only missing values, which have no order.
static double keep_monotone(const Search *search, const Cuts *cuts,
                            int direction) {
  const double l2 = search->problem->objective.l2;
  const double lower = search->lower - search->grid.centre;
  const double upper = search->upper - search->grid.centre;
  double best = -INFINITY;
  for (size_t k = cuts->first; k < cuts->end; k++) {
    const double first = cuts->sum[k] / (cuts->weight[k] + l2);
    const double second = (cuts->total[SUM] - cuts->sum[k]) /
                          (cuts->total[WEIGHT] - cuts->weight[k] + l2);
    const bool allowed = smaller(first, second) >= lower &&
                         larger(first, second) <= upper &&
                         direction * (second - first) >= 0;
    if (!allowed && k + 1 < cuts->size) {
      cuts->gain[k] = -INFINITY;
    }
    best = larger(cuts->gain[k], best);
  }
  return best;
}

VECTORISED double cuts_score(const Search *search, Cuts *cuts, double min_side,
                             int direction) {
  const Objective *objective = &search->problem->objective;
  const double least = min_side - COUNT_SLACK;
  const double most = search_count(search, cuts->total) - least;
  size_t first = 1;
  size_t end = cuts->size;
  while (first < end && cuts->count[first] < least) {
    first++;
  }
  while (end > first && cuts->count[end - 1] > most) {
    end--;
  }
  cuts->first = first;
  cuts->end = end;
  double best = 0;
  if (objective->criterion != CRITERION_SQUARES) {
    best = search->logs != NULL ? score_one_by_one(search, cuts, search->logs)
                                : score_one_by_one(search, cuts, NULL);
  } else if (objective->by_class) {
    best = score_squares(search, cuts, true);
  } else {
    best = score_squares(search, cuts, false);
  }
  return direction == 0 ? best : keep_monotone(search, cuts, direction);
}
