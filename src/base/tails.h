// The logs of upper tail probabilities, finite however far out, on any thread.
#ifndef DTREE_BASE_TAILS_H
#define DTREE_BASE_TAILS_H

// The statistics are positive and finite.
double log_chi_square_tail(double statistic, double freedom);
double log_f_tail(double statistic, double between, double within);

double log_choose(double n, double k);

#endif
