#include "ensemble/member.h"

Member member_of(Worker *worker, Tree *tree, int predictors) {
  Member member = {.flat = flat_measure(tree, true),
                   .gains = ZEROS(worker, double, predictors),
                   .width = tree->width};
  Flat *flat = &member.flat;
  for (FlatField field = 0; field < FLAT_FIELDS; field++) {
    if (field < FLAT_FIRST_DOUBLE) {
      flat->integers[field] = NEW(worker, int, flat->length[field]);
    } else {
      flat->doubles[field] = NEW(worker, double, flat->length[field]);
    }
  }
  flat_write(tree, flat);
  tree_add_gains(tree, member.gains);
  tree_release(worker, tree);
  return member;
}

void member_release(Worker *worker, Member *member) {
  for (FlatField field = 0; field < FLAT_FIELDS; field++) {
    release(worker, member->flat.integers[field]);
    release(worker, member->flat.doubles[field]);
  }
  release(worker, member->gains);
}
