// Training rows, or shares of them, dealt down a tree that is already grown.
#ifndef DTREE_PRUNE_PIECES_H
#define DTREE_PRUNE_PIECES_H

#include "data/frame.h"
#include "model/tree.h"

typedef struct {
  uint32_t row;
  int label; // from 0
  double count, weight;
} Piece;

typedef struct {
  Piece *pieces;
  size_t size;
} Pile;

// Branch b holds pieces[start[b]] up to pieces[start[b + 1]].
typedef struct {
  Piece *pieces;
  size_t *start;
  Piece *owned; // `pieces`, unless they were rearranged in place
  double unknown;
} Deal;

Pile pile_of_rows(Worker *worker, const Frame *frame, const Response *response);

// Fractional shares come from these pieces, not from the node's history.
Deal deal_pile(Worker *worker, const Tree *tree, const Node *node,
               const Frame *frame, Pile pile);

INLINE Pile deal_branch(const Deal *deal, int branch) {
  return (Pile){deal->pieces + deal->start[branch],
                deal->start[branch + 1] - deal->start[branch]};
}

INLINE void deal_release(Worker *worker, Deal *deal) {
  release(worker, deal->start);
  release(worker, deal->owned);
}

#endif
