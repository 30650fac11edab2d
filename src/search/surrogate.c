// A surrogate's agreement is the weight that it sends the primary's way. Each
// of its sides, or levels, follows the branch that most of its weight took.
#include "search/surrogate.h"

#include <string.h>

#include "base/parallel.h"
#include "search/order.h"

// Agreements this close, as a share of the node's weight, are a tie.
static const double SAME_AGREEMENT = 1e-10;

typedef struct {
  const Search *search;
  int primary, branches;
  // By case. One that the primary could not place has no weight or count.
  int *branch;
  double *weight, *count;
  double *signed_weight; // negative in the first branch
  double majority; // the weight of the heaviest branch, which must be beaten
  double tolerance;
  Split *found; // by predictor, with the agreeing weight as its statistic
} Imitation;

// The first heaviest branch among some entries.
static int heaviest(const Imitation *job, const uint32_t *entries, size_t count,
                    double *tally) {
  memset(tally, 0, (size_t)job->branches * sizeof(double));
  for (size_t i = 0; i < count; i++) {
    const size_t index = entries[i] & ENTRY_CASE;
    tally[job->branch[index]] += job->weight[index];
  }
  int best = 0;
  for (int branch = 1; branch < job->branches; branch++) {
    best = tally[branch] > tally[best] + job->tolerance ? branch : best;
  }
  return best;
}

// How many entries from one end it takes to reach two rows.
static size_t two_rows(const Imitation *job, const uint32_t *entries,
                       size_t known, bool from_end) {
  size_t taken = 0;
  for (double rows = 0; taken < known && rows < 2 - COUNT_SLACK; taken++) {
    rows +=
        job->count[entries[from_end ? known - 1 - taken : taken] & ENTRY_CASE];
  }
  return taken;
}

// With two branches, a side's heavier one has half of its weight and half of
// its lead.
static void agreement_of_two(const Imitation *job, const uint32_t *entries,
                             size_t known, double *agreement) {
  const double *signed_weight = job->signed_weight;
  double lead = 0;
  double weight = 0;
  for (size_t i = 0; i < known; i++) {
    agreement[i] = lead;
    lead += signed_weight[entries[i] & ENTRY_CASE];
    weight += fabs(signed_weight[entries[i] & ENTRY_CASE]);
  }
  SIMD for (size_t i = 0; i < known; i++) {
    agreement[i] =
        (weight + fabs(agreement[i]) + fabs(lead - agreement[i])) / 2;
  }
}

// The most that any cut could agree, with two branches.
static double most_agreement(const Imitation *job, const uint32_t *entries,
                             size_t known) {
  const double *signed_weight = job->signed_weight;
  double lead = 0;
  double least = 0;
  double greatest = 0;
  double weight = 0;
  for (size_t i = 0; i < known; i++) {
    lead += signed_weight[entries[i] & ENTRY_CASE];
    weight += fabs(signed_weight[entries[i] & ENTRY_CASE]);
    least = smaller(lead, least);
    greatest = larger(lead, greatest);
  }
  return (weight + larger(2 * greatest - lead, lead - 2 * least)) / 2;
}

// Writes the agreement of the cut before each entry.
static void agreement_of_cuts(const Imitation *job, const uint32_t *entries,
                              size_t known, double *tally, double *agreement) {
  const int *branch = job->branch;
  const double *weight = job->weight;
  double *from_end = tally + job->branches;
  memset(tally, 0, 2 * (size_t)job->branches * sizeof(double));
  memset(agreement, 0, (known + 1) * sizeof(double));
  double below = 0;
  double above = 0;
  for (size_t i = 0, j = known; i < known; i++) {
    const size_t low = entries[i] & ENTRY_CASE;
    const size_t high = entries[--j] & ENTRY_CASE;
    below = larger(tally[branch[low]] += weight[low], below);
    above = larger(from_end[branch[high]] += weight[high], above);
    agreement[i + 1] += below;
    agreement[j] += above;
  }
}

static void imitate_by_cut(Worker *worker, const Imitation *job,
                           const uint32_t *entries, size_t known, double *tally,
                           Split *split) {
  double *agreement = NEW(worker, double, known + 1);
  if (job->branches == 2) {
    agreement_of_two(job, entries, known, agreement);
  } else {
    agreement_of_cuts(job, entries, known, tally, agreement);
  }
  const size_t last = known - two_rows(job, entries, known, true);
  size_t cut = 0;
  double to_beat = 0;
  for (size_t i = two_rows(job, entries, known, false); i <= last && i < known;
       i++) {
    if (agreement[i] > to_beat && entries[i] < ENTRY_TIED) {
      cut = i;
      to_beat = agreement[i] + job->tolerance;
    }
  }
  if (cut > 0) {
    split->kind = SPLIT_INTERVALS;
    split->statistic = agreement[cut];
    split->entries = (int)cut; // until it wins a place
  }
  release(worker, agreement);
}

static void settle_cut(Worker *worker, const Imitation *job, Split *split) {
  const Search *search = job->search;
  uint32_t *owned = NULL;
  const uint32_t *entries =
      order_column(worker, search, split->variable, &owned);
  const size_t known = count_known(entries, search->cases.size);
  const size_t cut = (size_t)split->entries;
  double *tally = NEW(worker, double, job->branches);
  split->low = entry_value(search, split->variable, entries[cut - 1]);
  split->high = entry_value(search, split->variable, entries[cut]);
  split_reserve(worker, split, 2);
  split->keys[0] = split->cut = cut_between(split->low, split->high);
  split->keys[1] = INFINITY;
  split->targets[0] = heaviest(job, entries, cut, tally);
  split->targets[1] = heaviest(job, entries + cut, known - cut, tally);
  release(worker, tally);
  release(worker, owned);
}

// A level that is evenly divided follows the heaviest branch overall.
static void imitate_by_levels(Worker *worker, const Imitation *job,
                              const uint32_t *entries, size_t known,
                              double *tally, Split *split) {
  const Column *column =
      &job->search->problem->codes->frame->columns[split->variable];
  const int majority = heaviest(job, entries, known, tally);
  split_reserve(worker, split, (int)min_size(known, (size_t)column->levels));
  split->entries = 0;
  for (size_t start = 0, end = 0; start < known; start = end) {
    end = end_of_tie(entries, start, known);
    const int best = heaviest(job, entries + start, end - start, tally);
    if (tally[best] > 0) {
      split->statistic += tally[best];
      split->keys[split->entries] =
          entry_value(job->search, split->variable, entries[start]);
      split->targets[split->entries++] =
          tally[majority] >= tally[best] - job->tolerance ? majority : best;
    }
  }
}

// A monotone predictor cannot stand in, since that would undo its order.
static void imitate(Worker *worker, size_t variable, void *data) {
  const Imitation *job = data;
  const Search *search = job->search;
  const Problem *problem = search->problem;
  Split *split = &job->found[variable];
  *split = split_blank(SPLIT_LEVELS, (int)variable);
  split->statistic = 0;
  if ((int)variable == job->primary ||
      (problem->monotone != NULL && problem->monotone[variable] != 0)) {
    return;
  }
  uint32_t *owned = NULL;
  const uint32_t *entries = order_column(worker, search, (int)variable, &owned);
  const size_t known = count_known(entries, search->cases.size);
  double *tally = NEW(worker, double, 2 * (size_t)job->branches);
  if (problem->codes->frame->columns[variable].nominal) {
    imitate_by_levels(worker, job, entries, known, tally, split);
  } else if (job->branches > 2 ||
             most_agreement(job, entries, known) > job->majority) {
    imitate_by_cut(worker, job, entries, known, tally, split);
  }
  release(worker, tally);
  release(worker, owned);
  worker_tick(worker, 4 * known);
}

int surrogates_find(Worker *worker, const Search *search, const Split *primary,
                    const int *branch, int branches, Split *surrogates) {
  const Cases *cases = &search->cases;
  const size_t width = (size_t)search->problem->codes->frame->width;
  Imitation job = {.search = search,
                   .primary = primary->variable,
                   .branches = branches,
                   .branch = NEW(worker, int, cases->size),
                   .weight = NEW(worker, double, 3 * cases->size),
                   .tolerance = SAME_AGREEMENT * search->total[WEIGHT],
                   .found = NEW(worker, Split, width)};
  job.count = job.weight + cases->size;
  job.signed_weight = job.count + cases->size;
  double *tally = ZEROS(worker, double, branches);
  double total = 0;
  for (size_t i = 0; i < cases->size; i++) {
    const bool placed = branch[i] != NO_BRANCH;
    job.branch[i] = placed ? branch[i] : 0;
    job.count[i] = placed ? one_or(cases->count, i) : 0;
    job.weight[i] = placed ? one_or(case_weights(cases), i) : 0;
    job.signed_weight[i] = job.weight[i] * (2 * job.branch[i] - 1);
    total += job.weight[i];
    job.majority = larger(tally[job.branch[i]] += job.weight[i], job.majority);
  }
  parallel_for(worker, width, 2 * width * cases->size, imitate, &job);

  int count = 0;
  for (; count < MOST_SURROGATES; count++) {
    Split *best = NULL;
    for (size_t j = 0; j < width; j++) {
      if (job.found[j].statistic >
          (best == NULL ? job.majority : best->statistic) + job.tolerance) {
        best = &job.found[j];
      }
    }
    if (best == NULL) {
      break;
    }
    if (best->kind == SPLIT_INTERVALS) {
      settle_cut(worker, &job, best);
    }
    best->gain = primary->gain;
    best->adjusted = (best->statistic - job.majority) / (total - job.majority);
    best->statistic /= total;
    surrogates[count] = *best;
    *best = (Split){0};
  }
  for (size_t j = 0; j < width; j++) {
    split_release(worker, &job.found[j]);
  }
  release(worker, tally);
  release(worker, job.branch);
  release(worker, job.weight);
  release(worker, job.found);
  return count;
}
