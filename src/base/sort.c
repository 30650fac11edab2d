#include "base/sort.h"

#include <string.h>

// Up to this many keys, comparing all pairs in vectors beats a radix sort.
enum { FEW_KEYS = 128, FEW_VALUES = 8, RADIX = 256 };

// Each item's place is the number that precede it: no branch to mispredict.
static void place_values(const Ranked *items, size_t count, Ranked *sorted) {
  for (size_t i = 0; i < count; i++) {
    size_t place = 0;
    for (size_t j = 0; j < i; j++) {
      place += items[j].value <= items[i].value;
    }
    for (size_t j = i + 1; j < count; j++) {
      place += items[j].value < items[i].value;
    }
    sorted[place] = items[i];
  }
}

static void merge(const Ranked *items, size_t middle, size_t count,
                  Ranked *merged) {
  size_t low = 0;
  size_t high = middle;
  while (low < middle && high < count) {
    const size_t take_high = items[high].value < items[low].value;
    *merged++ = items[low + ((high - low) & -take_high)];
    high += take_high;
    low += 1 - take_high;
  }
  memcpy(merged, items + low, (middle - low) * sizeof(Ranked));
  memcpy(merged + middle - low, items + high, (count - high) * sizeof(Ranked));
}

static bool is_sorted(const Ranked *items, size_t count) {
  size_t ordered = 1;
  while (ordered < count && items[ordered - 1].value <= items[ordered].value) {
    ordered++;
  }
  return ordered >= count;
}

static void merge_sort(Worker *worker, Ranked *items, size_t count) {
  if (is_sorted(items, count)) {
    return;
  }
  Ranked *spare = NEW(worker, Ranked, count);
  for (size_t start = 0; start < count; start += FEW_VALUES) {
    place_values(items + start, min_size(FEW_VALUES, count - start),
                 spare + start);
  }
  Ranked *from = spare;
  Ranked *to = items;
  for (size_t run = FEW_VALUES; run < count; run *= 2) {
    for (size_t start = 0; start < count; start += 2 * run) {
      merge(from + start, min_size(run, count - start),
            min_size(2 * run, count - start), to + start);
    }
    Ranked *merged = to;
    to = from;
    from = merged;
    worker_tick(worker, count);
  }
  if (from != items) {
    memcpy(items, from, count * sizeof(Ranked));
  }
  release(worker, spare);
}

// Counts the smaller keys, for 32 keys at a time. Equal keys have equal counts.
VECTORISED static uint32_t place_keys(const uint16_t *keys, size_t count,
                                      uint32_t *order) {
  int16_t signed_keys[FEW_KEYS + 32];
  int16_t smaller_keys[FEW_KEYS + 32];
  uint8_t taken[FEW_KEYS + 32];
  for (size_t i = 0; i < count; i += 16) {
    *(Short16 *)(signed_keys + i) = *(const Short16 *)(keys + i) ^ INT16_MIN;
  }
  for (size_t i = 0; i < count; i += 32) {
    const Short16 first = *(Short16 *)(signed_keys + i);
    const Short16 second =
        *(Short16 *)(signed_keys + i + (i + 16 < count ? 16 : 0));
    Short16 below_first = {0};
    Short16 below_second = {0};
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
      below_first -= first > signed_keys[j];
      below_second -= second > signed_keys[j];
    }
    *(Short16 *)(smaller_keys + i) = below_first;
    *(Short16 *)(smaller_keys + i + 16) = below_second;
    memset(taken + i, 0, 32);
  }
  uint32_t flags = 0;
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t earlier = taken[smaller_keys[i]]++;
    const uint32_t position = i | (earlier > 0 ? SAME_KEY : 0);
    order[(uint32_t)smaller_keys[i] + earlier] = position;
    flags |= position;
  }
  return flags & SAME_KEY;
}

bool sort_by_key(Worker *worker, const uint16_t *keys, size_t count,
                 uint32_t *order) {
  if (count <= FEW_KEYS) {
    return place_keys(keys, count, order) != 0;
  }
  uint32_t low[RADIX] = {0};
  uint32_t high[RADIX] = {0};
  for (size_t i = 0; i < count; i++) {
    low[keys[i] % RADIX]++;
    high[keys[i] / RADIX]++;
  }
  uint32_t low_start = 0;
  uint32_t high_start = 0;
  for (size_t digit = 0; digit < RADIX; digit++) {
    const uint32_t lows = low[digit];
    const uint32_t highs = high[digit];
    low[digit] = low_start;
    high[digit] = high_start;
    low_start += lows;
    high_start += highs;
  }
  uint32_t *by_low = NEW(worker, uint32_t, count);
  for (size_t i = 0; i < count; i++) {
    by_low[low[keys[i] % RADIX]++] = (uint32_t)i;
  }
  // Equal keys are neighbours among those with the same high digit.
  uint16_t last_low[RADIX];
  memset(last_low, UINT8_MAX, sizeof(last_low));
  uint32_t flags = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t key = keys[by_low[i]];
    const uint32_t position =
        by_low[i] | (last_low[key / RADIX] == key % RADIX ? SAME_KEY : 0);
    last_low[key / RADIX] = key % RADIX;
    order[high[key / RADIX]++] = position;
    flags |= position;
  }
  release(worker, by_low);
  return (flags & SAME_KEY) != 0;
}

// Many values are first ordered by their place between the extremes, which
// leaves few to compare unless they are very skewed.
void sort_by_value(Worker *worker, Ranked *items, size_t count) {
  double least = INFINITY;
  double greatest = -INFINITY;
  for (size_t i = 0; count > 2 * FEW_VALUES && i < count; i++) {
    least = smaller(items[i].value, least);
    greatest = larger(items[i].value, greatest);
  }
  const double scale = greatest > least ? UINT16_MAX / (greatest - least) : 0;
  if (!(scale > 0 && scale < INFINITY)) {
    merge_sort(worker, items, count);
    return;
  }
  uint16_t *keys = keys_reserve(worker, count);
  uint32_t *order = NEW(worker, uint32_t, count);
  Ranked *unsorted = NEW(worker, Ranked, count);
  for (size_t i = 0; i < count; i++) {
    keys[i] = (uint16_t)((items[i].value - least) * scale);
    unsorted[i] = items[i];
  }
  sort_by_key(worker, keys, count, order);
  size_t start = 0;
  for (size_t i = 0; i < count; i++) {
    items[i] = unsorted[order[i] & ~SAME_KEY];
    if (i + 1 == count || order[i + 1] < SAME_KEY) {
      if (i > start) {
        merge_sort(worker, items + start, i + 1 - start);
      }
      start = i + 1;
    }
  }
  release(worker, unsorted);
  release(worker, order);
  release(worker, keys);
  worker_tick(worker, 4 * count);
}

static double weight_of(const double *weights, Ranked item) {
  return weights == NULL ? 1 : weights[item.index];
}

double weighted_median(Worker *worker, Ranked *items, size_t count,
                       const double *weights) {
  sort_by_value(worker, items, count);
  double half = 0;
  for (size_t i = 0; i < count; i++) {
    half += weight_of(weights, items[i]) / 2;
  }
  const double slack = 1e-10 * half;
  size_t at = 0;
  double through = weight_of(weights, items[0]);
  while (at + 1 < count && through < half - slack) {
    through += weight_of(weights, items[++at]);
  }
  return through <= half + slack && at + 1 < count
             ? items[at].value / 2 + items[at + 1].value / 2
             : items[at].value;
}
