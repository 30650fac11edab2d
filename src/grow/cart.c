// CART: binary splits. One that gains nothing may still be taken, since its
// children's splits may repay it.
#include "grow/rule.h"
#include "search/multiway.h"
#include "search/subset.h"
#include "search/threshold.h"

// What one unit of gain adds to a proposal's score.
static double worth(const Search *search, const Proposal *proposal) {
  return search->problem->needs_split_info
             ? 1 / larger(proposal->split_info, search->tolerance)
             : 1;
}

int choose_greatest(const Search *search, const Ballot *ballot) {
  double best = -INFINITY;
  for (size_t i = 0; i < ballot->count; i++) {
    const Proposal *proposal = &ballot->proposals[i];
    if (proposal->verdict == VERDICT_ELIGIBLE) {
      best = larger(proposal->gain * worth(search, proposal), best);
    }
  }
  for (size_t i = 0; i < ballot->count; i++) {
    const Proposal *proposal = &ballot->proposals[i];
    if (proposal->verdict == VERDICT_ELIGIBLE &&
        (proposal->gain + search->tolerance) * worth(search, proposal) >=
            best) {
      return (int)i;
    }
  }
  return NO_CHOICE;
}

void settle_split(Worker *worker, const Search *search, Proposal *proposal) {
  if (proposal->split.kind == SPLIT_CUT) {
    threshold_settle(search, proposal);
  } else if (proposal->split.entries == 0) {
    multiway_settle(worker, search, proposal);
  }
}

const Rule RULE_CART = {.propose_ordered = threshold_propose,
                        .propose_nominal = subset_propose,
                        .choose = choose_greatest,
                        .settle = settle_split,
                        .chooses_by_gain = true};
