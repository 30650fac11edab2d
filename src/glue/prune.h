// What fitting and pruning both read and write.
#ifndef DTREE_GLUE_PRUNE_H
#define DTREE_GLUE_PRUNE_H

#include "glue/trees.h"
#include "prune/complexity.h"
#include "prune/pessimistic.h"

Yardstick read_yardstick(Worker *worker, SEXP pruning, int classes);
Pessimism read_pessimism(SEXP pruning);

// Relative to the root's risk, with room for `cv` and `cv_se`.
SEXP write_path(Path path);

enum { PATH_CV = 3, PATH_CV_SE };

#endif
