// Decides the order in which buds are taken, and by which thread.
#include "grow/grow.h"

#include "base/parallel.h"
#include "grow/bud.h"
#include "grow/estimate.h"
#include "search/table.h"

// A bud is offered to other threads if it has this many cases times predictors.
static const size_t SHARED_WORK = 16384;

typedef struct {
  Growth *growth;
  size_t shared_size; // in cases
  atomic_flag lock;
  Bud **waiting; // room for every bud of that size
  size_t waiting_count, room;
  atomic_size_t unfinished; // buds waiting or being grown
} Nursery;

static bool offer(Nursery *nursery, Bud *bud) {
  lock(&nursery->lock);
  const bool taken = nursery->waiting_count < nursery->room;
  if (taken) {
    nursery->waiting[nursery->waiting_count++] = bud;
    nursery->unfinished++;
  }
  unlock(&nursery->lock);
  return taken;
}

// Grows the buds depth first. Taking the smaller child first keeps few waiting.
static void grow_buds(Worker *worker, Growth *growth, Stack *buds,
                      Nursery *nursery) {
  while (buds->size > 0) {
    Bud *bud = POP(buds, Bud *);
    if (nursery != NULL && buds->size > 0) {
      Bud **oldest = buds->items;
      if ((*oldest)->search.cases.size >= nursery->shared_size &&
          offer(nursery, *oldest)) {
        *oldest = POP(buds, Bud *);
      }
    }
    if (bud_examine(worker, growth, bud)) {
      bud_divide(worker, growth, bud, buds);
    }
  }
}

static void tend_nursery(Worker *worker, size_t thread, void *data) {
  (void)thread;
  Nursery *nursery = data;
  Stack buds = {0};
  while (nursery->unfinished > 0) {
    lock(&nursery->lock);
    Bud *bud = nursery->waiting_count > 0
                   ? nursery->waiting[--nursery->waiting_count]
                   : NULL;
    unlock(&nursery->lock);
    if (bud == NULL) {
      parallel_pause(worker);
      continue;
    }
    PUSH(worker, &buds, Bud *) = bud;
    grow_buds(worker, nursery->growth, &buds, nursery);
    nursery->unfinished--;
  }
  release(worker, buds.items);
}

// Threads share the work within a node while it holds much of the data, and
// then take subtrees.
static void grow_depth_first(Worker *worker, Growth *growth, Bud *root) {
  const Plan *plan = growth->plan;
  const size_t cases = root->search.cases.size;
  const size_t work = 4 * cases * plan->max_features;
  const size_t threads = parallel_threads(worker, work);
  Stack buds = {0};
  PUSH(worker, &buds, Bud *) = root;
  if (threads == 1) {
    grow_buds(worker, growth, &buds, NULL);
    release(worker, buds.items);
    return;
  }
  Stack small = {0};
  while (buds.size > 0) {
    Bud *bud = POP(&buds, Bud *);
    if (2 * bud->search.cases.size * threads < 3 * cases) {
      PUSH(worker, &small, Bud *) = bud;
    } else if (bud_examine(worker, growth, bud)) {
      bud_divide(worker, growth, bud, &buds);
    }
  }
  Nursery nursery = {.growth = growth,
                     .shared_size = blocks_of(SHARED_WORK, plan->max_features),
                     .lock = ATOMIC_FLAG_INIT,
                     .room = small.size + 4 * threads};
  nursery.waiting = NEW(worker, Bud *, nursery.room);
  while (small.size > 0) {
    offer(&nursery, POP(&small, Bud *));
  }
  parallel_for(worker, threads, work, tend_nursery, &nursery);
  release(worker, (void *)nursery.waiting);
  release(worker, small.items);
  release(worker, buds.items);
}

// Single precision hides the rounding in which search paths differ.
static bool goes_before(const Bud *a, const Bud *b, double scale) {
  const float first = (float)(a->choice.split.gain * scale);
  const float second = (float)(b->choice.split.gain * scale);
  return first > second || (first == second && a->serial < b->serial);
}

static void heap_push(Worker *worker, Stack *heap, Bud *bud, double scale) {
  size_t at = heap->size;
  PUSH(worker, heap, Bud *) = bud;
  Bud **buds = heap->items;
  for (; at > 0 && goes_before(bud, buds[(at - 1) / 2], scale);
       at = (at - 1) / 2) {
    buds[at] = buds[(at - 1) / 2];
  }
  buds[at] = bud;
}

static Bud *heap_pop(Stack *heap, double scale) {
  Bud **buds = heap->items;
  Bud *top = buds[0];
  Bud *last = POP(heap, Bud *);
  size_t at = 0;
  for (size_t child = 1; child < heap->size; child = 2 * at + 1) {
    child += child + 1 < heap->size &&
             goes_before(buds[child + 1], buds[child], scale);
    if (!goes_before(buds[child], last, scale)) {
      break;
    }
    buds[at] = buds[child];
    at = child;
  }
  buds[at] = last;
  return top;
}

static void grow_best_first(Worker *worker, Growth *growth, Bud *root) {
  const Plan *plan = growth->plan;
  const double scale = 1 / root->search.impurity;
  Stack fresh = {0};
  Stack heap = {0};
  PUSH(worker, &fresh, Bud *) = root;
  double leaves = 1;
  size_t serial = 0;
  while (fresh.size + heap.size > 0) {
    for (size_t i = 0; i < fresh.size; i++) {
      Bud *bud = ((Bud **)fresh.items)[i];
      bud->serial = serial++;
      if (leaves >= plan->max_leaves) {
        bud_end_as_leaf(worker, growth, bud, STOP_MAX_LEAVES);
      } else if (bud_examine(worker, growth, bud)) {
        // Many buds wait, so none keeps a table larger than its cases.
        if (table_size(&plan->problem) > 4 * bud->search.cases.size) {
          release(worker, bud->search.table);
          bud->search.table = NULL;
        }
        heap_push(worker, &heap, bud, scale);
      }
    }
    fresh.size = 0;
    if (heap.size == 0) {
      break;
    }
    Bud *best = heap_pop(&heap, scale);
    if (leaves + best->choice.branches - 1 > plan->max_leaves) {
      split_release(worker, &best->choice.split);
      bud_end_as_leaf(worker, growth, best, STOP_MAX_LEAVES);
    } else {
      leaves += best->choice.branches - 1;
      bud_divide(worker, growth, best, &fresh);
    }
  }
  release(worker, fresh.items);
  release(worker, heap.items);
}

Tree *grow_tree(Worker *worker, const Plan *plan, const Sample *sample,
                Random random) {
  const Problem *problem = &plan->problem;
  const int classes = problem->objective.classes;
  Tree *tree = tree_new(worker, classes > 0 ? classes : 1,
                        problem->missing == MISSING_FRACTIONAL);
  Growth growth = {plan, tree, ZEROS(worker, int *, worker->context->threads)};
  Bud *root = bud_root(worker, &growth, sample, random);
  if (root != NULL && is_finite(plan->max_leaves)) {
    grow_best_first(worker, &growth, root);
  } else if (root != NULL) {
    grow_depth_first(worker, &growth, root);
  }
  for (int id = 0; id < worker->context->threads; id++) {
    release(worker, growth.decks[id]);
  }
  release(worker, (void *)growth.decks);

  tree_index(worker, tree);
  tree_fill_empty(tree);
  if (estimate_rereads(&problem->objective)) {
    tree_total_up(worker, tree);
    tree_fill_empty(tree);
  }
  if (plan->rule->finish != NULL) {
    plan->rule->finish(worker, problem, sample, tree);
  }
  return tree;
}
