// Children inherit their parent's sorted lists, so none needs to sort again.
#include "base/parallel.h"
#include "grow/partition.h"
#include "search/order.h"

enum { WORTH_A_RECOUNT = 256 };

typedef struct {
  const Assignment *assignment;
  Lists from;
  // By case: its index among its child's own cases, or among the shared. In a
  // plain split, the top bit says that it moves to the smaller child.
  uint32_t *place;
  Lists moved;
  const Search *copy; // the child being served, if they take turns
  Search *const *children;
  int *sharers; // the branches that take shares and want lists
  size_t sharer_count;
} Listing;

// Deals a list's entries to two sides by `place`. With `moved` NULL, that
// side's are dropped. `flags` are those that may occur.
INLINE void part_entries(const uint32_t *from, size_t size,
                         const uint32_t *place, uint32_t *kept, uint32_t *moved,
                         uint32_t flags) {
  size_t gone = 0;
  uint32_t changed = 0; // a bit for each side: a new value since its last entry
  for (size_t i = 0; i < size; i++) {
    const uint32_t old = from[i];
    const uint32_t to = place[old & ~flags];
    const uint32_t side = to >> 31;
    uint32_t entry = (to & ENTRY_CASE) | (old & flags & ENTRY_MISSING);
    if ((flags & ENTRY_TIED) != 0) {
      changed |= (old >> 31) - 1;
      entry |= ~(changed >> side) << 31;
      changed &= ~(side + 1);
    }
    kept[i - gone] = entry;
    if (moved != NULL) {
      moved[gone] = entry;
    }
    gone += side;
  }
}

INLINE void part_list(const uint32_t *from, size_t size, const uint32_t *place,
                      uint32_t *kept, uint32_t *moved) {
  if (from[-1] == 0) {
    part_entries(from, size, place, kept, moved, 0);
  } else if (from[-1] == ENTRY_MISSING) {
    part_entries(from, size, place, kept, moved, ENTRY_MISSING);
  } else {
    part_entries(from, size, place, kept, moved, ENTRY_TIED | ENTRY_MISSING);
  }
}

// A few ties soon part ways, and lists without flags are quicker to follow.
static void note_flags(uint32_t *entries, size_t size, uint32_t parents) {
  entries[-1] = parents != 0 && size >= WORTH_A_RECOUNT
                    ? flags_among(entries, size)
                    : parents;
}

static void part_list_in_place(Worker *worker, size_t list, void *data) {
  const Listing *job = data;
  const Assignment *assignment = job->assignment;
  const size_t gone = assignment->own[partition_smaller(assignment)];
  uint32_t *kept = list_entries(job->from, list);
  uint32_t *moved = list_entries(job->moved, list);
  part_list(kept, assignment->cases, job->place, kept, moved);
  note_flags(moved, gone, kept[-1]);
  note_flags(kept, assignment->cases - gone, kept[-1]);
  worker_tick(worker, assignment->cases);
}

static void copy_part_of_list(Worker *worker, size_t list, void *data) {
  const Listing *job = data;
  const uint32_t *from = list_entries(job->from, list);
  uint32_t *to = list_entries(job->copy->lists, list);
  part_list(from, job->assignment->cases, job->place, to, NULL);
  note_flags(to, job->copy->cases.size, from[-1]);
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

// With two branches, a pass for each child has no branch to mispredict.
static void part_lists_in_turn(Worker *worker, const Codes *codes,
                               Listing *job) {
  const Assignment *assignment = job->assignment;
  for (int branch = 0; branch < 2; branch++) {
    Search *child = job->children[branch];
    if (child == NULL) {
      continue;
    }
    const uint32_t sharing = takes_shares(assignment, branch);
    uint32_t own = 0;
    uint32_t shared = (uint32_t)assignment->own[branch];
    for (size_t i = 0; i < assignment->cases; i++) {
      const uint32_t is_own = assignment->branch[i] == branch;
      const uint32_t is_shared = sharing & (assignment->branch[i] == NO_BRANCH);
      job->place[i] = (own & -is_own) | (shared & -is_shared) |
                      (1 - is_own - is_shared) << 31;
      own += is_own;
      shared += is_shared;
    }
    child->lists = lists_reserve(worker, codes, child->cases.size);
    job->copy = child;
    parallel_for(worker, (size_t)codes->lists,
                 (size_t)codes->lists * assignment->cases, copy_part_of_list,
                 job);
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
  } else if (assignment->branches == 2) {
    part_lists_in_turn(worker, parent->problem->codes, &job);
  } else {
    part_lists_by_copying(worker, parent->problem->codes, &job);
  }
  release(worker, job.place);
}
