#include "search/cuts.h"

#include <string.h>

#include "search/order.h"

static const size_t MOST_EXACT_SQUARES = (size_t)1 << 26;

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
    stats_copy(cuts->running, base, objective->lanes);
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

// Each side's terms are built up from its own end, so neither loses accuracy by
// subtraction. With `whole`, the squares of counts are exact, and one pass
// does.
INLINE void add_entry_classes(const Search *search, Cuts *cuts,
                              const uint32_t *entries, size_t count,
                              bool entropy, bool whole) {
  const Objective *objective = &search->problem->objective;
  const Cases cases = search->cases;
  const double *weights = whole ? NULL : case_weights(&cases);
  const double *counts = whole ? NULL : cases.count;
  const double *logs = search->logs;
  const Cuts out = *cuts;
  size_t k = out.size - 1;
  double terms = out.first_terms[k];
  double other_terms = out.second_terms[k];
  double total = out.weight[k];
  double rows = out.count[k];
  for (size_t i = 0; i < count; i++) {
    const size_t index = entries[i] & ENTRY_CASE;
    const double weight = one_or(weights, index);
    const size_t lane = FIRST_CLASS + cases.label[index];
    double *own = &out.running[lane];
    other_terms -= 2 * (out.total[lane] - *own) - 1;
    terms += class_term(entropy, logs, *own + weight) -
             class_term(entropy, logs, *own);
    *own += weight;
    k += entries[i] < ENTRY_TIED;
    out.count[k] = rows += one_or(counts, index);
    out.weight[k] = total += weight;
    out.first_terms[k] = terms;
    if (whole) {
      out.second_terms[k] = other_terms;
    }
    out.at[k] = entries[i];
  }
  out.running[WEIGHT] = total;
  out.running[objective->count_lane] = rows;
  cuts->size = k + 1;
  if (whole) {
    return;
  }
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
    add_entry_classes(search, cuts, entries, count, true, false);
  } else if (objective->by_class && case_weights(cases) == NULL &&
             cases->size < MOST_EXACT_SQUARES) {
    add_entry_classes(search, cuts, entries, count, false, true);
  } else if (objective->by_class) {
    add_entry_classes(search, cuts, entries, count, false, false);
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

// Both sides' purity at the four cuts from k.
INLINE void purity_of_four(const Cuts *in, size_t k, double l2, double pivot,
                           Criterion criterion, bool by_class,
                           Double4 *purity) {
  const double weight = in->total[WEIGHT];
  const Double4 first = AT4(in->weight + k);
  const Double4 second = weight - first;
  Double4 first_terms = {0};
  Double4 second_terms = {0};
  if (by_class || criterion == CRITERION_ABSOLUTE) {
    first_terms = AT4(in->first_terms + k);
    second_terms = AT4(in->second_terms + k);
  } else if (criterion == CRITERION_SQUARES) {
    const Double4 part = AT4(in->sum + k) - first * pivot;
    const Double4 rest = (in->total[SUM] - weight * pivot) - part;
    first_terms = part * part;
    second_terms = rest * rest;
  } else {
    const Double4 part = AT4(in->sum + k);
    const Double4 rest = in->total[SUM] - part;
    const Double4 others[] = {first - part, second - rest};
    add_xlogx4(&first_terms, &part, 1);
    add_xlogx4(&first_terms, &others[0], 1);
    add_xlogx4(&second_terms, &rest, 1);
    add_xlogx4(&second_terms, &others[1], 1);
  }
  if (criterion == CRITERION_ENTROPY) {
    add_xlogx4(&first_terms, &first, -1);
    add_xlogx4(&second_terms, &second, -1);
  }
  *purity =
      criterion == CRITERION_SQUARES
          ? SQUARES_PURITY(first_terms, first + l2, second_terms, second + l2)
          : first_terms + second_terms;
}

// Lanes past the end hold anything, and are dropped.
INLINE double score_by_fours(const Search *search, const Cuts *cuts,
                             Criterion criterion, bool by_class) {
  const Cuts in = *cuts;
  const double l2 = search->problem->objective.l2;
  const double pivot = search->pivot;
  Double4 best = ALL4(-INFINITY);
  Mask4 left = (int64_t)(in.end - in.first) - (Mask4){0, 1, 2, 3};
  for (size_t k = in.first; k < in.end; k += 4, left -= 4) {
    Double4 purity;
    purity_of_four(&in, k, l2, pivot, criterion, by_class, &purity);
    const Double4 gain = SELECT4(left > 0, purity - in.parent, ALL4(-INFINITY));
    AT4(in.gain + k) = gain;
    best = MAX4(gain, best);
  }
  return LARGEST4(best);
}

// Entropy from whole counts, by table.
INLINE double score_whole_entropy(const Cuts *cuts, const double *logs,
                                  bool by_class) {
  const Cuts in = *cuts;
  const int64_t weight = (int64_t)in.total[WEIGHT];
  const int64_t sum = (int64_t)in.total[SUM];
  double best = -INFINITY;
  for (size_t k = in.first; k < in.end; k++) {
    const int64_t first = (int64_t)in.weight[k];
    const int64_t second = weight - first;
    double terms = 0;
    if (by_class) {
      terms = in.first_terms[k] + in.second_terms[k];
    } else {
      const int64_t part = (int64_t)in.sum[k];
      terms = (logs[part] + logs[first - part]) +
              (logs[sum - part] + logs[second - (sum - part)]);
    }
    in.gain[k] = terms - (logs[first] + logs[second]) - in.parent;
    best = larger(in.gain[k], best);
  }
  return best;
}

INLINE double score_all(const Search *search, const Cuts *cuts, bool by_class) {
  const Criterion criterion = search->problem->objective.criterion;
  if (criterion == CRITERION_SQUARES) {
    return score_by_fours(search, cuts, CRITERION_SQUARES, by_class);
  }
  if (criterion == CRITERION_ABSOLUTE) {
    return score_by_fours(search, cuts, CRITERION_ABSOLUTE, false);
  }
  return search->logs != NULL
             ? score_whole_entropy(cuts, search->logs, by_class)
             : score_by_fours(search, cuts, CRITERION_ENTROPY, by_class);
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

VECTORISED double cuts_score_between(const Search *search, Cuts *cuts,
                                     size_t first, size_t end) {
  cuts->first = first;
  cuts->end = end;
  return search->problem->objective.by_class ? score_all(search, cuts, true)
                                             : score_all(search, cuts, false);
}

double cuts_score(const Search *search, Cuts *cuts, double min_side,
                  int direction) {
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
  const double best = cuts_score_between(search, cuts, first, end);
  return direction == 0 ? best : keep_monotone(search, cuts, direction);
}
