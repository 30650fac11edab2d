// C4.5 release 8, with the tolerances of Weka's J48.
#include <float.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "grow/rule.h"
#include "search/multiway.h"
#include "search/threshold.h"

// All per unit of weight, but for the last.
static const double EPSILON = 1e-6;
static const double AVERAGE_SLACK = 1e-3;
static const double COLLAPSE_SLACK = 1e-3;

// A number pays for its choice of cuts, by minimum description length.
static void propose_ordered(Worker *worker, const Search *search, int variable,
                            const Track *track, double floor,
                            Proposal *proposal) {
  (void)track;
  (void)floor;
  const double margin = EPSILON * search->total[WEIGHT];
  threshold_propose_c45(worker, search, variable, margin, proposal);
  if (proposal->verdict == VERDICT_ELIGIBLE) {
    const double cuts = (double)max_size(proposal->cuts_tried, 1);
    proposal->penalty = log2(cuts) * search->total[WEIGHT] /
                        search_count(search, search->total);
    proposal->gain -= proposal->penalty;
    proposal->verdict =
        proposal->gain > margin ? VERDICT_ELIGIBLE : VERDICT_NO_GAIN;
  }
}

static void propose_nominal(Worker *worker, const Search *search, int variable,
                            double floor, Proposal *proposal) {
  (void)floor;
  multiway_propose(worker, search, variable, false, proposal);
}

static bool is_many_valued(const Search *search, int variable) {
  const Column *column = &search->problem->codes->frame->columns[variable];
  return column->nominal && column->levels >= 0.3 * search->training_rows;
}

// NaN if there is nothing to average.
static double average_gain(const Search *search, const Ballot *ballot) {
  bool all_many_valued = true;
  for (size_t i = 0; i < ballot->count; i++) {
    all_many_valued &= is_many_valued(search, ballot->variables[i]);
  }
  double sum = 0;
  double count = 0;
  for (size_t i = 0; i < ballot->count; i++) {
    if (ballot->proposals[i].verdict == VERDICT_ELIGIBLE &&
        (all_many_valued || !is_many_valued(search, ballot->variables[i]))) {
      sum += ballot->proposals[i].gain;
      count++;
    }
  }
  return count > 0 ? sum / count : NAN;
}

static int choose(const Search *search, const Ballot *ballot) {
  const double weight = search->total[WEIGHT];
  const double needed = average_gain(search, ballot) - AVERAGE_SLACK * weight;
  int chosen = NO_CHOICE;
  double best = 0;
  for (size_t i = 0; i < ballot->count; i++) {
    Proposal *proposal = &ballot->proposals[i];
    if (proposal->verdict != VERDICT_ELIGIBLE) {
      continue;
    }
    const double divisor =
        search->problem->needs_split_info ? proposal->split_info : weight;
    if (proposal->gain < EPSILON || divisor < EPSILON) {
      proposal->verdict = VERDICT_NO_GAIN;
    } else if (!(proposal->gain >= needed)) {
      proposal->verdict = VERDICT_BELOW_AVERAGE;
    } else if (proposal->gain / divisor > best + EPSILON) {
      chosen = (int)i;
      best = proposal->gain / divisor;
    }
  }
  return chosen;
}

// A training value that is the midpoint but for rounding counts as below it.
// A cut between quantile bins must stay on their edge.
static void settle(Worker *worker, const Search *search, Proposal *proposal) {
  settle_split(worker, search, proposal);
  Split *split = &proposal->split;
  const double nudged =
      split->cut +
      2 * DBL_EPSILON * larger(fabs(split->low), fabs(split->high));
  if (split->kind == SPLIT_CUT && nudged < split->high &&
      !search->problem->codes->columns[split->variable].bins.atomic) {
    split->cut = nudged;
  }
}

// Removes subtrees that make no fewer training errors than their roots.
static void collapse(Worker *worker, Tree *tree) {
  double *below = ZEROS(worker, double, tree->size);
  for (size_t id = tree->size; id-- > 0;) {
    Node *node = tree->nodes[id];
    const double own = node_errors(node, tree->width);
    below[id] = node->branches == 0 ? own : below[id];
    if (node->parent != NULL) {
      below[node->parent->id] += below[id];
    }
    if (node->branches > 0 && below[id] >= own - COLLAPSE_SLACK) {
      node_collapse(node, STOP_PRUNED);
    }
  }
  release(worker, below);
  tree_index(worker, tree);
}

typedef struct {
  const Frame *frame;
  const Sample *sample;
  const Tree *tree;
  Stack *cuts; // by predictor: Ranked cuts, whose indices are nodes
} Snapping;

// Moves each of a predictor's cuts down to the nearest value in the whole
// training set, which sends no training row a different way.
static void snap_cuts(Worker *worker, size_t variable, void *data) {
  const Snapping *job = data;
  Ranked *ranked = job->cuts[variable].items;
  const size_t count = job->cuts[variable].size;
  if (count == 0) {
    return;
  }
  sort_by_value(worker, ranked, count);
  double *cuts = NEW(worker, double, 3 * (count + 1));
  double *top = cuts + count + 1; // of the values just below each cut
  double *bottom = top + count + 1;
  for (size_t i = 0; i <= count; i++) {
    cuts[i] = i < count ? ranked[i].value : INFINITY;
    top[i] = -INFINITY;
    bottom[i] = INFINITY;
  }
  for (size_t i = 0; i < job->sample->size; i++) {
    const double x = column_value(&job->frame->columns[variable],
                                  sample_row(job->sample, i));
    const size_t at = count_below(cuts, count, x);
    top[at] = larger(x, top[at]);
    bottom[at] = smaller(x, bottom[at]);
  }
  for (size_t i = 1; i <= count; i++) {
    top[i] = larger(top[i], top[i - 1]);
    bottom[count - i] = smaller(bottom[count - i], bottom[count - i + 1]);
  }
  for (size_t i = 0; i < count; i++) {
    Split *split = job->tree->nodes[ranked[i].index]->splits;
    split->cut = split->low = top[i];
    split->high = bottom[i + 1];
  }
  release(worker, cuts);
  release(worker, ranked);
  worker_tick(worker, 4 * job->sample->size);
}

static void finish(Worker *worker, const Problem *problem, const Sample *sample,
                   Tree *tree) {
  collapse(worker, tree);
  const Frame *frame = problem->codes->frame;
  Snapping job = {frame, sample, tree, ZEROS(worker, Stack, frame->width)};
  for (uint32_t id = 0; id < tree->size; id++) {
    const Split *split = tree->nodes[id]->splits;
    if (tree->nodes[id]->branches > 0 && split->kind == SPLIT_CUT &&
        split->cut < INFINITY) {
      PUSH(worker, &job.cuts[split->variable], Ranked) =
          (Ranked){split->cut, id};
    }
  }
  parallel_for(worker, (size_t)frame->width,
               sample->size * (size_t)frame->width, snap_cuts, &job);
  release(worker, job.cuts);
}

// Counting the gaps between values takes sorted cases.
const Rule RULE_C45 = {.propose_ordered = propose_ordered,
                       .propose_nominal = propose_nominal,
                       .choose = choose,
                       .settle = settle,
                       .finish = finish,
                       .path = PATH_SORTED};
