#include "ensemble/folds.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/urn.h"

// The places along the line are dealt in rounds, and chance decides within
// each.
typedef struct {
  uint64_t places, count, wanted;
  Random random;
} Deal;

static uint64_t chance_in_round(const Deal *deal, uint64_t round,
                                uint64_t bound) {
  Random random = random_stream(deal->random, round);
  return random_below(&random, bound);
}

// How many of the first `places` are wanted: one from each round.
static uint64_t wanted_before(const Deal *deal, uint64_t places) {
  const uint64_t round = ((places + 1) * deal->wanted - 1) / deal->places;
  if (round >= deal->wanted) {
    return deal->wanted;
  }
  const uint64_t start = round * deal->places / deal->wanted;
  const uint64_t end = (round + 1) * deal->places / deal->wanted;
  return round + (start + chance_in_round(deal, round, end - start) < places);
}

// How many of the first `places` go to the fold.
static uint64_t dealt_before(const Deal *deal, uint64_t places, uint64_t fold) {
  if (deal->wanted > 0) {
    const uint64_t wanted = wanted_before(deal, places);
    return fold == 0 ? wanted : places - wanted;
  }
  const uint64_t count = deal->count;
  const uint64_t rounds = places / count;
  const uint64_t turn =
      (fold + count - chance_in_round(deal, rounds, count)) % count;
  return rounds + (turn < places % count);
}

static uint64_t fold_at(const Deal *deal, uint64_t place) {
  if (deal->wanted > 0) {
    return wanted_before(deal, place + 1) == wanted_before(deal, place);
  }
  const uint64_t count = deal->count;
  return (place + chance_in_round(deal, place / count, count)) % count;
}

// Rows with one response, and the places that their copies fill.
typedef struct {
  const Ranked *rows;
  size_t size;
  uint64_t first, end;
} Stratum;

static void shuffle_copies(const Deal *deal, Stratum stratum, Random *random,
                           int *ids) {
  int *own = ids + stratum.first;
  for (size_t i = 0; i < stratum.end - stratum.first; i++) {
    const size_t other = random_below(random, i + 1);
    own[i] = own[other];
    own[other] = 1 + (int)fold_at(deal, stratum.first + i);
  }
}

// Each fold in turn draws from what the last one holds so far.
static void share_out_copies(Worker *worker, const Deal *deal, Stratum stratum,
                             Random *random, uint32_t *held) {
  const size_t last = deal->count - 1;
  for (size_t fold = 0; fold < last; fold++) {
    Urn urn = {.draws = (double)(dealt_before(deal, stratum.end, fold) -
                                 dealt_before(deal, stratum.first, fold))};
    for (size_t i = 0; i < stratum.size; i++) {
      urn.items += held[stratum.rows[i].index * deal->count + last];
    }
    for (size_t i = 0; i < stratum.size; i++) {
      uint32_t *own = held + stratum.rows[i].index * deal->count;
      own[fold] = (uint32_t)urn_take(&urn, own[last], random);
      own[last] -= own[fold];
      worker_tick(worker, 256);
    }
  }
}

static Ranked *line_up(Worker *worker, const Response *response, size_t rows) {
  Ranked *line = NEW(worker, Ranked, rows);
  for (uint32_t row = 0; row < rows; row++) {
    line[row] = (Ranked){response->classes > 0 ? response->labels[row]
                                               : response->numbers[row],
                         row};
  }
  sort_by_value(worker, line, rows);
  return line;
}

Folds folds_stratified(Worker *worker, const Response *response, size_t rows,
                       int count, size_t wanted, Random random) {
  const double *counts = response->counts;
  Deal deal = {.count = (uint64_t)count, .wanted = wanted, .random = random};
  for (size_t row = 0; row < rows; row++) {
    deal.places += (uint64_t)one_or(counts, row);
  }
  const bool by_rows = urn_pays(deal.places, rows);
  Ranked *line = line_up(worker, response, rows);
  uint32_t *held = by_rows ? ZEROS(worker, uint32_t, rows * deal.count) : NULL;
  uint32_t *start = NEW(worker, uint32_t, rows);
  int *ids = by_rows ? NULL : ZEROS(worker, int, deal.places);
  Stratum stratum = {.rows = line};
  for (size_t i = 0; i < rows; i++) {
    const size_t row = line[i].index;
    const uint32_t copies = (uint32_t)one_or(counts, row);
    start[row] = (uint32_t)stratum.end;
    stratum.end += copies;
    stratum.size++;
    if (by_rows) {
      held[(row + 1) * deal.count - 1] = copies;
    }
    if (i + 1 < rows && line[i + 1].value == line[i].value) {
      continue;
    }
    if (by_rows) {
      share_out_copies(worker, &deal, stratum, &random, held);
    } else {
      shuffle_copies(&deal, stratum, &random, ids);
    }
    stratum = (Stratum){line + i + 1, 0, stratum.end, stratum.end};
  }
  release(worker, line);
  return (Folds){count, ids, start, held};
}

double folds_held_out(const Folds *folds, size_t row, double copies, int fold) {
  if (folds->held != NULL) {
    return folds->held[row * (size_t)folds->count + (size_t)fold];
  }
  if (folds->start == NULL) {
    return copies * (folds->ids[row] == fold + 1);
  }
  size_t held = 0;
  for (size_t copy = 0; copy < (size_t)copies; copy++) {
    held += folds->ids[folds->start[row] + copy] == fold + 1;
  }
  return (double)held;
}
