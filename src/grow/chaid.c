// CHAID: merged categories, and the most significant predictor.
#include "grow/rule.h"
#include "search/merge.h"

static void propose_nominal(Worker *worker, const Search *search, int variable,
                            double floor, Proposal *proposal) {
  (void)floor;
  merge_propose(worker, search, variable, proposal);
}

static void propose_ordered(Worker *worker, const Search *search, int variable,
                            const Track *track, double floor,
                            Proposal *proposal) {
  (void)track;
  propose_nominal(worker, search, variable, floor, proposal);
}

static int choose(const Search *search, const Ballot *ballot) {
  const double needed = log(search->problem->chaid.alpha_split);
  int chosen = NO_CHOICE;
  double to_beat = INFINITY;
  for (size_t i = 0; i < ballot->count; i++) {
    Proposal *proposal = &ballot->proposals[i];
    if (proposal->verdict != VERDICT_ELIGIBLE) {
      continue;
    }
    const double log_p = proposal->split.adjusted;
    if (log_p > needed) {
      proposal->verdict = VERDICT_NOT_SIGNIFICANT;
    } else if (log_p < to_beat) {
      chosen = (int)i;
      to_beat = log_p * (1 + SAME_LOG_P);
    }
  }
  return chosen;
}

const Rule RULE_CHAID = {.propose_ordered = propose_ordered,
                         .propose_nominal = propose_nominal,
                         .choose = choose,
                         .settle = settle_split,
                         .path = PATH_TABLE,
                         .tests = true};
