// Of R's library, only functions that cannot raise a warning are called.
#include "base/tails.h"

#include <Rmath.h>

#include "base/compiler.h"

enum { MOST_TERMS = 10000 };

// Merging two classes' groups makes most of the tests, on one degree of
// freedom, where the tail is a normal one and far cheaper.
double log_chi_square_tail(double statistic, double freedom) {
  if (freedom > 1 || statistic > 1000) {
    return pchisq(statistic, freedom, 0, 1);
  }
  const double root = sqrt(statistic / 2);
  return root < 0.5 ? log1p(-erf(root)) : log(erfc(root));
}

// The incomplete beta ratio at x = 1 - y is x^a y^b / B(a, b) over this
// continued fraction (DiDonato and Morris, 1992). `below` is a - (a + b) x.
static double beta_fraction(double a, double b, double x, double y,
                            double below) {
  double top[] = {1, a / (a + 1) * (below + 1)};
  double bottom[] = {0, 1};
  double gap = 1; // between the last two values, times both their bottoms
  for (int term = 1; term < MOST_TERMS; term++) {
    const double n = term;
    const double shrink = x / (a + 2 * n - 1);
    const double shared = n * (b - n) * shrink;
    const double numerator = (a + n - 1) * (a + b + n - 1) * shrink * shared;
    const double denominator =
        n + shared + (a + n) / (a + 2 * n + 1) * (below + 1 + n * (1 + y));
    // Dividing through by the denominator keeps everything in range.
    const double scale = 1 / (1 + fabs(denominator));
    const double next_top = denominator * top[1] + numerator * top[0];
    const double next_bottom = denominator * bottom[1] + numerator * bottom[0];
    top[0] = top[1] * scale;
    top[1] = next_top * scale;
    bottom[0] = bottom[1] * scale;
    bottom[1] = next_bottom * scale;
    gap *= fabs(numerator) * scale * scale;
    if (gap <= 1e-15 * fabs(top[1] * bottom[0])) {
      break;
    }
  }
  return top[1] / bottom[1];
}

// R's pf() will not do: on large data it underflows, and then the strongest
// predictors would all tie.
double log_f_tail(double statistic, double between, double within) {
  const double a = within / 2;
  const double b = between / 2;
  const double odds = statistic * between / within;
  const double x = 1 / (1 + odds);
  const double y = odds * x;
  const double below = (statistic - 1) * b * x;
  const double front = -a * log1p(odds) + b * log(y) - lbeta(a, b);
  if (below * (a + b + 2) > a - b) {
    return front - log(beta_fraction(a, b, x, y, below));
  }
  return log1p(-exp(front) / beta_fraction(b, a, y, x, -below));
}

double log_choose(double n, double k) {
  if (k < 0 || k > n) {
    return -INFINITY;
  }
  return k == 0 || k == n ? 0 : -log1p(n) - lbeta(n - k + 1, k + 1);
}
