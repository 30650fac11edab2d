// Reads the `plan` and training `data` that R/bridge.R has checked.
#ifndef DTREE_GLUE_PLAN_H
#define DTREE_GLUE_PLAN_H

#include "base/random.h"
#include "glue/data.h"
#include "grow/plan.h"

// Also codes the predictors.
Plan read_plan(Worker *worker, SEXP arguments);

Random read_seed(SEXP list);

#endif
