// One node's rows, as the split search sees them, and what the search returns.
#ifndef DTREE_SEARCH_SEARCH_H
#define DTREE_SEARCH_SEARCH_H

#include "data/codes.h"
#include "model/tree.h"
#include "search/objective.h"

typedef enum {
  MISSING_LEARN,
  MISSING_SURROGATE,
  MISSING_FRACTIONAL,
  MISSING_IMPUTE
} MissingMethod;

// Size limits forgive this much, since fractions of rows do not add exactly.
static const double COUNT_SLACK = 1e-6;

typedef struct {
  double alpha_merge, alpha_split;
  bool exhaustive, likelihood_ratio;
} ChaidOptions;

// What is the same at every node.
typedef struct {
  const Codes *codes;
  Response response;
  Objective objective;
  MissingMethod missing;
  double min_leaf;
  const int *monotone; // by predictor: 1, -1 or 0; or NULL
  const int *linear;   // by predictor: may it join a linear split; or NULL
  const double *fills; // by predictor, under MISSING_IMPUTE
  bool needs_split_info;
  bool charges_levels; // whether a factor pays for its choice of subsets
  ChaidOptions chaid;
} Problem;

// A case is a row, or the share of it that reached the node.
typedef struct {
  size_t size;
  uint32_t *row;
  uint32_t *label; // from 0, if the objective is by class; else `sum`
  double *sum;     // weight * (response - centre)
  double *count;   // NULL: 1
  double *weight;  // NULL: the count
} Cases;

// Weights and sums are rounded to a grid coarse enough that any of them add
// exactly. So totals depend on no order, thread count or subtraction.
typedef struct {
  double centre;
  double sum_step, weight_step; // the grids; 0 where nothing was rounded
  double response_error;        // what the response itself may be out by
  double squares_error;         // squares are not on a grid
  bool has_fractions;           // these are on no grid either
  int version;                  // how often it has been made finer
} Grid;

// Each listed predictor's cases in order of value, as described in order.h.
typedef struct {
  uint32_t *entries;
  size_t stride;
} Lists;

// For the absolute criterion: the cases in order of response.
typedef struct {
  uint32_t *rank;         // by case
  double *value, *weight; // by rank, the values measured from the median
  double median, total_weight, total_sum;
} Ranking;

typedef struct {
  const Problem *problem;
  Cases cases;
  Grid grid;
  double *total;      // the statistics of all the cases
  const double *logs; // for xlogx_by()
  double pivot;       // for purity()
  double impurity;    // times weight, in the units of gains
  // Gains closer than this differ only by rounding, and are a tie.
  double tolerance;
  double lower, upper;  // monotone bounds on the prediction
  double training_rows; // at the root

  // At most one of these; with neither, the search works from the codes.
  double *table;
  Lists lists;
  bool sorts; // with neither: sort each predictor rather than total it
  Ranking ranking;
} Search;

// What has been made ready of one predictor at a node: its slots, or its cases
// in order, or neither.
typedef struct {
  const double *table;
  size_t bins;
  const uint32_t *list;
} Track;

typedef enum {
  VERDICT_ABSENT, // no split to offer
  VERDICT_ELIGIBLE,
  VERDICT_ONE_LARGE_BRANCH,
  VERDICT_SMALL_BRANCH,
  VERDICT_NO_GAIN,
  VERDICT_BELOW_AVERAGE,
  VERDICT_NOT_SIGNIFICANT
} Verdict;

// One predictor's best split. Most lose, so the costly details wait for
// proposal_settle().
typedef struct {
  Verdict verdict;
  int branches;
  double gain;
  double penalty;    // what came off the gain for a wide choice of splits
  double split_info; // times weight
  size_t cuts_tried;
  size_t cases_sorted;
  uint32_t below, above; // a cut's neighbours, as in Cuts.at
  Split split;           // owns its keys, targets and fills
} Proposal;

INLINE const double *case_weights(const Cases *cases) {
  return cases->weight != NULL ? cases->weight : cases->count;
}

INLINE double search_count(const Search *search, const double *stats) {
  return stats[search->problem->objective.count_lane];
}

INLINE double search_purity(const Search *search, const double *stats) {
  return purity(&search->problem->objective, search->logs, search->pivot,
                stats);
}

INLINE bool search_learns_missing(const Search *search) {
  return search->problem->missing == MISSING_LEARN;
}

// A split with nothing but its kind and predictor decided.
INLINE Split split_blank(SplitKind kind, int variable) {
  return (Split){.kind = kind,
                 .variable = variable,
                 .missing = NO_BRANCH,
                 .cut = NAN,
                 .low = NAN,
                 .high = NAN,
                 .statistic = NAN,
                 .adjusted = NAN};
}

INLINE void split_reserve(Worker *worker, Split *split, int entries) {
  split->entries = entries;
  split->keys = NEW(worker, double, entries);
  split->targets = NEW(worker, int, entries);
}

INLINE void split_release(Worker *worker, Split *split) {
  release(worker, split->keys);
  release(worker, split->targets);
  release(worker, split->fills);
}

// The split information of two branches, with the unknown as a third.
INLINE double binary_split_info(double first, double known, double all) {
  return xlogx(all) - xlogx(first) - xlogx(known - first) - xlogx(all - known);
}

#endif
