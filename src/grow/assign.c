// The router is asked once for each bin that a split does not divide, and for
// a case only if its key is the cut's own.
#include "grow/assign.h"

#include <string.h>

#include "base/parallel.h"
#include "model/route.h"

enum { ASK = -2, BY_KEY = -3, CASES_PER_CHUNK = 16384 };

typedef struct {
  const Search *search;
  const Split *split;
  CodeView view;
  int *branch;
  int8_t *by_code;
  uint16_t cut_key;
  int *by_level; // instead, for a factor that has too many levels to code
  atomic_size_t seconds, unplaced;
} Sorting;

static int8_t brief(int branch) {
  return (int8_t)(branch > INT8_MAX ? ASK : branch);
}

static void route_bins(const Coding *coding, Sorting *job) {
  const Bins *bins = &coding->bins;
  const Split *split = job->split;
  const size_t count = (size_t)bins->count;
  int8_t *by_code = job->by_code;
  if (split->kind == SPLIT_CUT) {
    job->cut_key = bins_key(bins, split->cut);
    const size_t bin = job->cut_key >> 8;
    memset(by_code, 0, bin);
    memset(by_code + bin, 1, count - bin);
    const double value = bins->atomic ? bins->high[bin] : bins->low[bin];
    by_code[bin] =
        brief(bin_is_divisible(bins, bin) ? BY_KEY : value > split->cut);
  } else if (coding->by_level && split->kind == SPLIT_LEVELS) {
    memset(by_code, ASK, count);
    for (int entry = 0; entry < split->entries; entry++) {
      by_code[(size_t)clamp(split->keys[entry] - 1, 0, MOST_BINS)] =
          brief(split->targets[entry]);
    }
  } else {
    for (size_t bin = 0; bin < count; bin++) {
      by_code[bin] =
          brief(bins->atomic ? split_branch(split, bins->edge[bin]) : ASK);
    }
  }
  by_code[count] = brief(split->missing);
}

static int *route_levels(Worker *worker, const Split *split, int levels) {
  int *by_level = NEW(worker, int, levels + 1);
  for (int level = 0; level <= levels; level++) {
    by_level[level] = split->missing;
  }
  for (int entry = 0; entry < split->entries; entry++) {
    by_level[(size_t)split->keys[entry] - 1] = split->targets[entry];
  }
  return by_level;
}

// For a case that its code alone does not place.
static int look_closer(const Sorting *job, size_t row, int verdict) {
  const Codes *codes = job->search->problem->codes;
  const Split *split = job->split;
  if (verdict == BY_KEY) {
    const uint16_t key = codes_key(codes, row, split->variable);
    if (key != job->cut_key) {
      return key > job->cut_key;
    }
  }
  const int branch = split_branch(split, split_value(split, codes->frame, row));
  return branch == NO_BRANCH ? split->missing : branch;
}

// Returns the sum of the branches, in which NO_BRANCH counts as 0.
INLINE size_t assign_cases(Sorting *job, size_t first, size_t end,
                           const Column *by_level, CodeView view) {
  const uint32_t *row = job->search->cases.row;
  const int8_t *by_code = job->by_code;
  int *branches = job->branch;
  size_t sum = 0;
  size_t unplaced = 0;
#pragma GCC unroll 4
  for (size_t i = first; i < end; i++) {
    int branch = by_level != NULL
                     ? job->by_level[column_level(by_level, row[i])]
                     : (int)by_code[view_code(view, row, i, end)];
    if (__builtin_expect(branch < 0, 0)) {
      branch = look_closer(job, row[i], branch);
      unplaced += branch == NO_BRANCH;
    }
    branches[i] = branch;
    sum += (size_t)branch;
  }
  if (unplaced > 0) {
    atomic_fetch_add(&job->unplaced, unplaced);
  }
  return sum + unplaced;
}

static void assign_chunk(Worker *worker, size_t chunk, void *data) {
  Sorting *job = data;
  const Column *columns = job->search->problem->codes->frame->columns;
  const size_t first = chunk * CASES_PER_CHUNK;
  const size_t end = min_size(first + CASES_PER_CHUNK, job->search->cases.size);
  const CodeView view = job->view;
  size_t seconds = 0;
  if (job->by_level != NULL) {
    seconds =
        assign_cases(job, first, end, &columns[job->split->variable], view);
  } else if (view_is_plain(view)) {
    seconds = assign_cases(job, first, end, NULL, plain_view(view));
  } else {
    seconds = assign_cases(job, first, end, NULL, view);
  }
  atomic_fetch_add_explicit(&job->seconds, seconds, memory_order_relaxed);
  worker_tick(worker, end - first);
}

static void count_branches(Assignment *assignment) {
  memset(assignment->own, 0, (size_t)assignment->branches * sizeof(size_t));
  assignment->shared = 0;
  for (size_t i = 0; i < assignment->cases; i++) {
    const int branch = assignment->branch[i];
    ++*(branch == NO_BRANCH ? &assignment->shared : &assignment->own[branch]);
  }
}

static bool wants_levels(const Search *search, const Split *split) {
  const Codes *codes = search->problem->codes;
  const size_t levels = (size_t)codes->frame->columns[split->variable].levels;
  return split->kind == SPLIT_LEVELS &&
         !codes->columns[split->variable].by_level &&
         levels < 32 * search->cases.size;
}

Assignment assign_by_split(Worker *worker, const Search *search,
                           const Split *split, int branches) {
  const Codes *codes = search->problem->codes;
  const size_t size = search->cases.size;
  Assignment assignment = {.cases = size,
                           .branches = branches,
                           .branch = NEW(worker, int, size),
                           .own = NEW(worker, size_t, branches)};
  int8_t by_code[MOST_BINS + 1];
  Sorting job = {.search = search,
                 .split = split,
                 .branch = assignment.branch,
                 .by_code = by_code};
  if (split->kind == SPLIT_LINEAR) {
    memset(by_code, ASK, sizeof(by_code));
    job.view = (CodeView){codes->by_row, 0, false};
  } else if (wants_levels(search, split)) {
    job.by_level = route_levels(worker, split,
                                codes->frame->columns[split->variable].levels);
  } else {
    route_bins(&codes->columns[split->variable], &job);
    job.view = codes_view(codes, split->variable, size);
  }
  parallel_for(worker, blocks_of(size, CASES_PER_CHUNK), size, assign_chunk,
               &job);
  release(worker, job.by_level);
  if (branches == 2) {
    assignment.shared = job.unplaced;
    assignment.own[1] = job.seconds;
    assignment.own[0] = size - assignment.shared - assignment.own[1];
  } else {
    count_branches(&assignment);
  }
  return assignment;
}

void assign_the_rest(Worker *worker, const Search *search, Node *node,
                     Assignment *assignment) {
  if (assignment->shared == 0) {
    return;
  }
  const Cases *cases = &search->cases;
  double *weight = ZEROS(worker, double, assignment->branches);
  for (size_t i = 0; i < cases->size; i++) {
    if (assignment->branch[i] != NO_BRANCH) {
      weight[assignment->branch[i]] += one_or(case_weights(cases), i);
    }
  }
  if (search->problem->missing == MISSING_FRACTIONAL) {
    shares_of_weights(weight, assignment->branches);
    assignment->shares = weight;
    return;
  }
  int heaviest = 0;
  for (int branch = 1; branch < assignment->branches; branch++) {
    heaviest = weight[branch] > weight[heaviest] ? branch : heaviest;
  }
  node->splits->missing = heaviest;
  for (size_t i = 0; i < cases->size; i++) {
    int via = VIA_OBSERVED;
    if (assignment->branch[i] == NO_BRANCH) {
      assignment->branch[i] = node_branch(
          node, false, search->problem->codes->frame, cases->row[i], &via);
    }
  }
  count_branches(assignment);
  release(worker, weight);
}

void assignment_release(Worker *worker, Assignment *assignment) {
  release(worker, assignment->branch);
  release(worker, assignment->own);
  release(worker, assignment->shares);
}
