// ID3: a branch for each level, plain midpoints for numbers, and no split
// without gain.
#include "grow/rule.h"
#include "search/multiway.h"
#include "search/threshold.h"

// Per unit of weight, as in Weka.
static const double LEAST_GAIN = 1e-6;

// With a limit of one row, a branch may hold just a fraction of one.
static void propose_levels(Worker *worker, const Search *search, int variable,
                           double floor, Proposal *proposal) {
  (void)floor;
  multiway_propose(worker, search, variable, search->problem->min_leaf > 1,
                   proposal);
}

static int choose(const Search *search, const Ballot *ballot) {
  for (size_t i = 0; i < ballot->count; i++) {
    Proposal *proposal = &ballot->proposals[i];
    if (proposal->verdict == VERDICT_ELIGIBLE &&
        proposal->gain < LEAST_GAIN * search->total[WEIGHT]) {
      proposal->verdict = VERDICT_NO_GAIN;
    }
  }
  return choose_greatest(search, ballot);
}

const Rule RULE_ID3 = {.propose_ordered = threshold_propose,
                       .propose_nominal = propose_levels,
                       .choose = choose,
                       .settle = settle_split,
                       .chooses_by_gain = true};
