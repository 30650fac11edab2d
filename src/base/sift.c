#include "base/sift.h"

#include <string.h>

typedef struct {
  const int *side;
  int moving;
  size_t count;
  char *kept, *moved;
  size_t done, gone;
} Sieve;

INLINE void sift_singly(Sieve sieve, size_t item) {
  for (size_t i = sieve.done; i < sieve.count; i++) {
    uint64_t value = 0;
    memcpy(&value, sieve.kept + i * item, item);
    memcpy(sieve.kept + (i - sieve.gone) * item, &value, item);
    memcpy(sieve.moved + sieve.gone * item, &value, item);
    sieve.gone += sieve.side[i] == sieve.moving;
  }
}

#ifdef HAS_AVX2_COPIES

#include <immintrin.h>

static bool has_avx2;
static uint8_t set_bits[256][8]; // where each byte's bits are, lowest first

void sift_prepare(void) {
  has_avx2 = __builtin_cpu_supports("avx2");
  for (unsigned mask = 0; mask < 256; mask++) {
    for (unsigned bit = 0, found = 0; bit < 8; bit++) {
      set_bits[mask][found] = (uint8_t)bit;
      found += mask >> bit & 1;
    }
  }
}

#define AVX2 __attribute__((target("avx2,popcnt")))

AVX2 INLINE void store_chosen(char *to, __m256i words, unsigned mask) {
  const __m256i order =
      _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)set_bits[mask]));
  _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(words, order));
}

// Eight words at a time, of which a double takes two.
AVX2 INLINE Sieve sift_words(Sieve sieve, size_t item) {
  const size_t group = sizeof(__m256i) / item;
  for (; sieve.done + group <= sieve.count; sieve.done += group) {
    const void *side = sieve.side + sieve.done;
    const __m256i moves =
        item == sizeof(int)
            ? _mm256_cmpeq_epi32(_mm256_loadu_si256(side),
                                 _mm256_set1_epi32(sieve.moving))
            : _mm256_cmpeq_epi64(_mm256_cvtepi32_epi64(_mm_loadu_si128(side)),
                                 _mm256_set1_epi64x(sieve.moving));
    const unsigned mask =
        (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(moves));
    char *at = sieve.kept + sieve.done * item;
    const __m256i words = _mm256_loadu_si256((const __m256i *)at);
    store_chosen(at - sieve.gone * item, words, mask ^ 255);
    store_chosen(sieve.moved + sieve.gone * item, words, mask);
    sieve.gone += (size_t)__builtin_popcount(mask) * sizeof(int) / item;
  }
  return sieve;
}

AVX2 static void sift_groups(Sieve *sieve, size_t item) {
  *sieve = item == sizeof(int) ? sift_words(*sieve, sizeof(int))
                               : sift_words(*sieve, sizeof(double));
}

#else

void sift_prepare(void) {}

#endif

void sift(const int *side, int moving, size_t count, void *kept, void *moved,
          size_t item) {
  Sieve sieve = {side, moving, count, kept, moved, 0, 0};
#ifdef HAS_AVX2_COPIES
  if (has_avx2 && count >= 16) {
    sift_groups(&sieve, item);
  }
#endif
  if (item == sizeof(double)) {
    sift_singly(sieve, sizeof(double));
  } else {
    sift_singly(sieve, sizeof(int));
  }
}
