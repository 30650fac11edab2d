#include "prune/pieces.h"

#include <string.h>

#include "model/route.h"

Pile pile_of_rows(Worker *worker, const Frame *frame,
                  const Response *response) {
  Pile pile = {NEW(worker, Piece, frame->rows), frame->rows};
  for (uint32_t row = 0; row < frame->rows; row++) {
    pile.pieces[row] =
        (Piece){row, response->labels[row] - 1, one_or(response->counts, row),
                row_weight(response, row)};
  }
  return pile;
}

// With nothing known, the shares stay as they were.
static double *shares_of(Worker *worker, const Node *node, Pile pile,
                         const int *branch, bool any_known) {
  double *shares = ZEROS(worker, double, node->branches);
  for (size_t i = 0; i < pile.size; i++) {
    if (branch[i] != NO_BRANCH) {
      shares[branch[i]] += pile.pieces[i].weight;
    }
  }
  for (int b = 0; b < node->branches && !any_known; b++) {
    shares[b] = node->children[b].weight;
  }
  shares_of_weights(shares, node->branches);
  return shares;
}

Deal deal_pile(Worker *worker, const Tree *tree, const Node *node,
               const Frame *frame, Pile pile) {
  const int branches = node->branches;
  // Counted two places up, so that filling leaves each start one place up.
  Deal deal = {.start = ZEROS(worker, size_t, branches + 2)};
  int *branch = NEW(worker, int, pile.size);
  for (size_t i = 0; i < pile.size; i++) {
    int via = VIA_OBSERVED;
    branch[i] =
        node_branch(node, tree->fractional, frame, pile.pieces[i].row, &via);
    deal.start[branch[i] + 2]++;
    if (via != VIA_OBSERVED) {
      deal.unknown += pile.pieces[i].count;
    }
  }
  const size_t shared = deal.start[1];
  double *shares =
      shared == 0 ? NULL
                  : shares_of(worker, node, pile, branch, shared < pile.size);
  deal.start[1] = 0;
  for (int b = 0; b < branches; b++) {
    deal.start[b + 2] +=
        deal.start[b + 1] + (shares != NULL && shares[b] > 0 ? shared : 0);
  }
  Piece *dealt = NEW(worker, Piece, deal.start[branches + 1]);
  size_t *next = deal.start + 1;
  for (size_t i = 0; i < pile.size; i++) {
    const Piece piece = pile.pieces[i];
    if (branch[i] != NO_BRANCH) {
      dealt[next[branch[i]]++] = piece;
      continue;
    }
    for (int b = 0; shares != NULL && b < branches; b++) {
      if (shares[b] > 0) {
        dealt[next[b]++] =
            (Piece){piece.row, piece.label, piece.count * shares[b],
                    piece.weight * shares[b]};
      }
    }
  }
  if (shared == 0) {
    deal.pieces = memcpy(pile.pieces, dealt, pile.size * sizeof(Piece));
    release(worker, dealt);
  } else {
    deal.pieces = deal.owned = dealt;
  }
  release(worker, shares);
  release(worker, branch);
  worker_tick(worker, 4 * pile.size + (size_t)branches);
  return deal;
}
