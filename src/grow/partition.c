#include "grow/partition.h"

#include "base/parallel.h"
#include "base/sift.h"
#include "search/cases.h"
#include "search/order.h"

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

static bool takes_shares(const Assignment *assignment, int branch) {
  return assignment->shared > 0 && assignment->shares[branch] > 0;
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

typedef struct {
  const Assignment *assignment;
  Lists from;
  // By case: its index among its child's own cases, or among the shared. In a
  // plain split, the top bit says that it moves to the smaller child.
  uint32_t *place;
  Lists moved;
  Search *const *children;
  int *sharers; // the branches that take shares and want lists
  size_t sharer_count;
} Listing;

INLINE void part_entries(const Listing *job, uint32_t *kept, uint32_t *moved,
                         bool flagged) {
  const uint32_t *place = job->place;
  const size_t size = job->assignment->cases;
  size_t gone = 0;
  uint32_t changed = 0; // a bit for each side: a new value since its last entry
  for (size_t i = 0; i < size; i++) {
    const uint32_t old = kept[i];
    const uint32_t to = place[flagged ? old & ENTRY_CASE : old];
    const uint32_t side = to >> 31;
    uint32_t entry = to & ENTRY_CASE;
    if (flagged) {
      changed |= (old >> 31) - 1;
      entry |= (old & ENTRY_MISSING) | ~(changed >> side) << 31;
      changed &= ~(side + 1);
    }
    kept[i - gone] = moved[gone] = entry;
    gone += side;
  }
}

static void part_list_in_place(Worker *worker, size_t list, void *data) {
  const Listing *job = data;
  uint32_t *kept = list_entries(job->from, list);
  uint32_t *moved = list_entries(job->moved, list);
  moved[-1] = kept[-1];
  if (kept[-1] != 0) {
    part_entries(job, kept, moved, true);
  } else {
    part_entries(job, kept, moved, false);
  }
  worker_tick(worker, job->assignment->cases);
}

typedef struct {
  uint32_t *next; // NULL if the child wants no list
  size_t value;   // which distinct value it was last given, from 1
} Cursor;

INLINE void append_entry(Cursor *cursor, uint32_t entry, size_t value) {
  *cursor->next++ = entry | (cursor->value == value ? ENTRY_TIED : 0);
  cursor->value = value;
}

static void part_list_by_copying(Worker *worker, size_t list, void *data) {
  const Listing *job = data;
  const Assignment *assignment = job->assignment;
  const uint32_t *from = list_entries(job->from, list);
  Cursor *cursors = ZEROS(worker, Cursor, assignment->branches);
  for (int branch = 0; branch < assignment->branches; branch++) {
    if (job->children[branch] != NULL) {
      cursors[branch].next = list_entries(job->children[branch]->lists, list);
      cursors[branch].next[-1] = from[-1];
    }
  }
  size_t value = 0;
  for (size_t i = 0; i < assignment->cases; i++) {
    const size_t index = from[i] & ENTRY_CASE;
    const uint32_t entry = job->place[index] | (from[i] & ENTRY_MISSING);
    const int branch = assignment->branch[index];
    value += from[i] < ENTRY_TIED;
    if (branch == NO_BRANCH) {
      for (size_t s = 0; s < job->sharer_count; s++) {
        const int sharer = job->sharers[s];
        append_entry(&cursors[sharer],
                     entry + (uint32_t)assignment->own[sharer], value);
      }
    } else if (cursors[branch].next != NULL) {
      append_entry(&cursors[branch], entry, value);
    }
  }
  release(worker, cursors);
  worker_tick(worker, 2 * assignment->cases);
}

static void part_lists_in_place(Worker *worker, Search *parent, Listing *job) {
  const Assignment *assignment = job->assignment;
  const Codes *codes = parent->problem->codes;
  const int smaller = partition_smaller(assignment);
  uint32_t gone = 0;
  for (uint32_t i = 0; i < assignment->cases; i++) {
    const uint32_t moves = assignment->branch[i] == smaller;
    job->place[i] = (i - gone) ^ (((i - gone) ^ (gone | 1U << 31)) & -moves);
    gone += moves;
  }
  job->moved = lists_reserve(worker, codes, gone);
  parallel_for(worker, (size_t)codes->lists,
               (size_t)codes->lists * assignment->cases, part_list_in_place,
               job);
  if (job->children[smaller] != NULL) {
    job->children[smaller]->lists = job->moved;
  } else {
    release(worker, job->moved.entries);
  }
  if (job->children[1 - smaller] != NULL) {
    job->children[1 - smaller]->lists = parent->lists;
    parent->lists.entries = NULL;
  }
}

static void part_lists_by_copying(Worker *worker, const Codes *codes,
                                  Listing *job) {
  const Assignment *assignment = job->assignment;
  uint32_t *placed = ZEROS(worker, uint32_t, assignment->branches + 1);
  for (size_t i = 0; i < assignment->cases; i++) {
    job->place[i] = placed[assignment->branch[i] + 1]++;
  }
  job->sharers = NEW(worker, int, assignment->branches);
  for (int branch = 0; branch < assignment->branches; branch++) {
    Search *child = job->children[branch];
    if (child != NULL) {
      child->lists = lists_reserve(worker, codes, child->cases.size);
      job->sharers[job->sharer_count] = branch;
      job->sharer_count += takes_shares(assignment, branch);
    }
  }
  parallel_for(worker, (size_t)codes->lists,
               (size_t)codes->lists * assignment->cases, part_list_by_copying,
               job);
  release(worker, job->sharers);
  release(worker, placed);
}

void partition_lists(Worker *worker, Search *parent,
                     const Assignment *assignment, Search *const *children) {
  Listing job = {.assignment = assignment,
                 .from = parent->lists,
                 .place = NEW(worker, uint32_t, assignment->cases),
                 .children = children};
  if (partition_is_plain(assignment)) {
    part_lists_in_place(worker, parent, &job);
  } else {
    part_lists_by_copying(worker, parent->problem->codes, &job);
  }
  release(worker, job.place);
}
