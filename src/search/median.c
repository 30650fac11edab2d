// A scan needs the deviation of every prefix and suffix of the cases. Taking
// cases one by one out of a list linked in order of response gives them all,
// as the median moves only a little at each step.
#include "search/median.h"

#include "search/order.h"

enum { AHEAD = 8 }; // ranks are scattered, so they are fetched early

// Ranks run from 1; 0 and size + 1 are the list's ends.
double ranking_make(Worker *worker, Search *search) {
  const Cases *cases = &search->cases;
  const double *weights = case_weights(cases);
  Ranked *items = NEW(worker, Ranked, cases->size);
  for (uint32_t i = 0; i < cases->size; i++) {
    items[i] = (Ranked){search->problem->response.numbers[cases->row[i]], i};
  }
  Ranking *ranking = &search->ranking;
  ranking->median = weighted_median(worker, items, cases->size, weights);
  ranking->rank = NEW(worker, uint32_t, cases->size);
  ranking->value = ZEROS(worker, double, 2 * (cases->size + 2));
  ranking->weight = ranking->value + cases->size + 2;
  double deviation = 0;
  for (uint32_t rank = 1; rank <= cases->size; rank++) {
    const Ranked item = items[rank - 1];
    ranking->rank[item.index] = rank;
    ranking->value[rank] = item.value - ranking->median;
    ranking->weight[rank] = one_or(weights, item.index);
    deviation += ranking->weight[rank] * fabs(ranking->value[rank]);
    ranking->total_weight += ranking->weight[rank];
    ranking->total_sum += ranking->weight[rank] * ranking->value[rank];
  }
  release(worker, items);
  return deviation;
}

typedef struct {
  uint32_t previous, next;
} Link;

// The balances are what lies below the median, less what lies at or above it.
typedef struct {
  const double *value, *weight;
  Link *links;
  uint32_t median, end;
  double weight_balance, sum_balance;
} Chain;

INLINE void shift_balance(Chain *chain, uint32_t rank, double times) {
  const double weight = times * chain->weight[rank];
  chain->weight_balance += weight;
  chain->sum_balance += weight * chain->value[rank];
}

INLINE double chain_deviation(Chain *chain) {
  const Link *links = chain->links;
  while (chain->weight_balance + 2 * chain->weight[chain->median] < 0 &&
         chain->median != chain->end) {
    shift_balance(chain, chain->median, 2);
    chain->median = links[chain->median].next;
  }
  while (chain->weight_balance > 0 && links[chain->median].previous != 0) {
    chain->median = links[chain->median].previous;
    shift_balance(chain, chain->median, -2);
  }
  return chain->value[chain->median] * chain->weight_balance -
         chain->sum_balance;
}

INLINE void chain_remove(Chain *chain, uint32_t rank) {
  const Link link = chain->links[rank];
  chain->links[link.previous].next = link.next;
  chain->links[link.next].previous = link.previous;
  shift_balance(chain, rank, 1 - 2 * (double)(rank < chain->median));
  chain->median = rank == chain->median ? link.next : chain->median;
}

INLINE void chain_prefetch(const Chain *chain, uint32_t rank) {
  __builtin_prefetch(chain->links + rank);
  __builtin_prefetch(chain->value + rank);
  __builtin_prefetch(chain->weight + rank);
}

INLINE Chain chain_of_all(const Search *search, Link *links) {
  Chain chain = {.value = search->ranking.value,
                 .weight = search->ranking.weight,
                 .links = links,
                 .median = 1,
                 .weight_balance = -search->ranking.total_weight,
                 .sum_balance = -search->ranking.total_sum,
                 .end = (uint32_t)search->cases.size + 1};
  for (uint32_t rank = 0; rank <= chain.end; rank++) {
    links[rank] = (Link){rank - 1, rank + 1};
  }
  return chain;
}

void median_terms(Worker *worker, const Search *search, Cuts *cuts,
                  const uint32_t *entries, size_t known, int missing) {
  const size_t size = search->cases.size;
  const uint32_t *rank = search->ranking.rank;
  Link *links = NEW(worker, Link, size + 2);
  cuts->parent = -search->impurity;
  for (int side = 0; side < 2; side++) {
    Chain chain = chain_of_all(search, links);
    for (size_t i = known; i < size && missing != side; i++) {
      chain_remove(&chain, rank[entries[i] & ENTRY_CASE]);
    }
    double *terms = side == 0 ? cuts->first_terms : cuts->second_terms;
    size_t k = side == 0 ? cuts->size - 1 : 0;
    terms[k] = -chain_deviation(&chain);
    cuts->parent = missing == NO_BRANCH ? terms[k] : cuts->parent;
    for (size_t step = 0; step < known; step++) {
      const uint32_t entry = entries[side == 0 ? known - 1 - step : step];
      const size_t later = min_size(step + AHEAD, known - 1);
      chain_prefetch(
          &chain,
          rank[entries[side == 0 ? known - 1 - later : later] & ENTRY_CASE]);
      chain_remove(&chain, rank[entry & ENTRY_CASE]);
      const double purity = -chain_deviation(&chain);
      if (side == 0) {
        terms[k - 1] = purity;
        k -= entry < ENTRY_TIED;
      } else {
        k += entry < ENTRY_TIED;
        terms[k] = purity;
      }
    }
  }
  release(worker, links);
  worker_tick(worker, 8 * size);
}
