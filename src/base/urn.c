#include "base/urn.h"

#include "base/tails.h"

static double log_chance(const Urn *urn, double own, double hits) {
  const double misses = urn->draws - hits;
  if (urn->replace) {
    const double share = own / urn->items;
    return log_choose(urn->draws, hits) + hits * log(share) +
           misses * log1p(-share);
  }
  return log_choose(own, hits) + log_choose(urn->items - own, misses) -
         log_choose(urn->items, urn->draws);
}

// The chance of one hit more, over the chance of `hits`.
static double step_up(const Urn *urn, double own, double hits) {
  const double misses = urn->draws - hits;
  const double others = urn->items - own;
  return misses / (hits + 1) *
         (urn->replace ? own / others : (own - hits) / (others - misses + 1));
}

// Inverts the distribution outwards from its mode.
static double count_hits(const Urn *urn, double own, double uniform) {
  const double mode =
      floor((urn->draws + 1) *
            (urn->replace ? own / urn->items : (own + 1) / (urn->items + 2)));
  double above = exp(log_chance(urn, own, mode));
  double below = above;
  double left = uniform - above;
  for (size_t step = 1; left > 0 && above + below > 1e-20; step++) {
    const double high = mode + (double)step;
    const double low = mode - (double)step;
    above = above > 0 ? above * step_up(urn, own, high - 1) : 0;
    below = below > 0 && low >= 0 ? below / step_up(urn, own, low) : 0;
    if (left <= above + below) {
      return left <= above ? high : low;
    }
    left -= above + below;
  }
  return mode;
}

double urn_take(Urn *urn, double own, Random *random) {
  double hits = own == 0 ? 0 : urn->draws;
  if (hits > 0 && own < urn->items) {
    hits = count_hits(urn, own, (double)(random_bits(random) >> 11) * 0x1p-53);
  }
  urn->items -= own;
  urn->draws -= hits;
  return hits;
}
