// An algorithm is a rule handed to the grower: which splits to propose, and how
// to choose among them.
#ifndef DTREE_GROW_RULE_H
#define DTREE_GROW_RULE_H

#include "search/search.h"

typedef enum {
  PATH_ANY,
  PATH_TABLE, // totals by code, however small the node
  PATH_SORTED // sorted cases, however large
} SearchPath;

enum { NO_CHOICE = -1 };

// A proposal for each predictor tried at a node. Ties go to the first.
typedef struct {
  size_t count;
  const int *variables;
  Proposal *proposals;
} Ballot;

typedef struct {
  // A proposal whose gain is clearly short of `floor` need not be made.
  void (*propose_ordered)(Worker *worker, const Search *search, int variable,
                          const Track *track, double floor, Proposal *proposal);
  void (*propose_nominal)(Worker *worker, const Search *search, int variable,
                          double floor, Proposal *proposal);
  // Returns the winner's place, or NO_CHOICE. May pass verdicts on the rest.
  int (*choose)(const Search *search, const Ballot *ballot);
  void (*settle)(Worker *worker, const Search *search, Proposal *proposal);
  // Optional: the last word on a grown tree.
  void (*finish)(Worker *worker, const Problem *problem, const Sample *sample,
                 Tree *tree);
  SearchPath path;
  bool chooses_by_gain; // so that only the best gain need be exact
  bool tests;           // of significance
} Rule;

extern const Rule RULE_CART, RULE_C45, RULE_ID3, RULE_CHAID;

// The first greatest gain or, if the problem has split information, gain ratio.
int choose_greatest(const Search *search, const Ballot *ballot);

// Completes a winning cut or multiway split.
void settle_split(Worker *worker, const Search *search, Proposal *proposal);

#endif
