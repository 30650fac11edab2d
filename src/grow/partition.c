#include "grow/partition.h"

#include "base/parallel.h"
#include "base/sift.h"
#include "search/cases.h"

enum { MOST_ARRAYS = 4 };

typedef struct {
  const Assignment *assignment;
  size_t arrays;
  struct {
    void *kept, *moved;
    size_t item;
  } array[MOST_ARRAYS];
} Moving;

static void part_array(Worker *worker, size_t index, void *data) {
  const Moving *job = data;
  const Assignment *assignment = job->assignment;
  sift(assignment->branch, partition_smaller(assignment), assignment->cases,
       job->array[index].kept, job->array[index].moved, job->array[index].item);
  worker_tick(worker, assignment->cases);
}

static void add_array(Moving *job, void *kept, void *moved, size_t item) {
  if (kept != NULL) {
    job->array[job->arrays].kept = kept;
    job->array[job->arrays].moved = moved;
    job->array[job->arrays++].item = item;
  }
}

static void part_in_place(Worker *worker, Search *parent,
                          const Assignment *assignment,
                          Search *const *children) {
  const int smaller = partition_smaller(assignment);
  Cases kept = parent->cases;
  const Cases moved = cases_like(worker, &kept, assignment->own[smaller]);
  Moving job = {.assignment = assignment};
  add_array(&job, kept.row, moved.row, sizeof(uint32_t));
  add_array(&job, kept.label, moved.label, sizeof(uint32_t));
  add_array(&job, kept.sum, moved.sum, sizeof(double));
  add_array(&job, kept.count, moved.count, sizeof(double));
  add_array(&job, kept.weight, moved.weight, sizeof(double));
  parallel_for(worker, job.arrays, kept.size, part_array, &job);
  kept.size -= moved.size;
  children[smaller]->cases = moved;
  children[1 - smaller]->cases = kept;
  parent->cases = (Cases){0};
}

INLINE void append_case(Cases *to, const Cases *from, size_t i, double share) {
  const size_t at = to->size++;
  to->row[at] = from->row[i];
  if (from->label != NULL) {
    to->label[at] = from->label[i];
  } else {
    to->sum[at] = from->sum[i] * share;
  }
  if (to->count != NULL) {
    to->count[at] = one_or(from->count, i) * share;
  }
  if (from->weight != NULL) {
    to->weight[at] = from->weight[i] * share;
  }
}

static void part_by_copying(Worker *worker, const Search *parent,
                            const Assignment *assignment,
                            Search *const *children) {
  const Cases *from = &parent->cases;
  for (int branch = 0; branch < assignment->branches; branch++) {
    const bool shares = takes_shares(assignment, branch);
    const size_t size =
        assignment->own[branch] + (shares ? assignment->shared : 0);
    if (size > 0) {
      Cases *cases = &children[branch]->cases;
      *cases = cases_like(worker, from, size);
      if (shares && cases->count == NULL) {
        cases->count = NEW(worker, double, size);
      }
      cases->size = 0;
      children[branch]->grid.has_fractions |= shares;
    }
  }
  uint32_t *shared = NEW(worker, uint32_t, assignment->shared);
  for (uint32_t i = 0, found = 0; i < from->size; i++) {
    if (assignment->branch[i] == NO_BRANCH) {
      shared[found++] = i;
    } else {
      append_case(&children[assignment->branch[i]]->cases, from, i, 1);
    }
  }
  for (int branch = 0; branch < assignment->branches; branch++) {
    for (size_t i = 0;
         takes_shares(assignment, branch) && i < assignment->shared; i++) {
      append_case(&children[branch]->cases, from, shared[i],
                  assignment->shares[branch]);
    }
    worker_tick(worker, children[branch]->cases.size);
  }
  release(worker, shared);
}

void partition_cases(Worker *worker, Search *parent,
                     const Assignment *assignment, Search *const *children) {
  if (partition_is_plain(assignment)) {
    part_in_place(worker, parent, assignment, children);
  } else {
    part_by_copying(worker, parent, assignment, children);
  }
}
