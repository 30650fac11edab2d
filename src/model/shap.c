// The game is TreeSHAP's (Lundberg and others, 2020). Along the path to a leaf
// of value v, let z be the share of training weight that passes a predictor's
// tests, and o be 1 if the row passes them, else 0. Shapley's weights are beta
// integrals, so with f(t) = z (1 - t) + o t the leaf gives that predictor
//
//   the integral over [0, 1] of  v * (product of every f) * (o - z) / f.
//
// That is a polynomial of degree below the number of predictors on the path,
// which Gauss's rule integrates exactly with half as many points. An edge
// claims, from all the leaves below it, the change that it makes to
// (o - z) / f, so one pass over the tree serves a row. No factor is negative,
// which keeps long paths accurate.
#include "model/shap.h"

#include <string.h>

#include "base/parallel.h"
#include "model/route.h"

enum { ROWS_PER_TASK = 8, NEWTON_STEPS = 8 };

// The edge into a node. The root's stands for "no test yet".
typedef struct {
  double share; // of the parent's weight
  double cover; // z, over this and the earlier tests of its predictor
  int earlier;  // the last of those tests, or 0
  int variable;
} Edge;

// What all rows share about one tree.
typedef struct {
  const Tree *tree;
  Edge *edges;
  size_t depth, points;
  double *t, *weights; // Gauss's rule
  double *inverse;     // 1 / f for a row that passes, by node and point
  double *baseline;
} Game;

// One row's way through a tree. The vectors have an element per point.
typedef struct {
  bool *passes;    // o, by node
  int *branch;     // the one that the row takes, by depth
  double *product; // of every f down to here, by depth
  double *claim;   // the change in (o - z) / f, times Gauss's weight, by depth
  double *total;   // v * product over the leaves so far, by depth and value
} Trail;

typedef struct {
  Tree *const *trees;
  size_t count, first;
  Game *games;
  const Attribution *attribution;
} Explaining;

// The roots of a Legendre polynomial by Newton's method, moved to [0, 1].
static void gauss_rule(Worker *worker, Game *game) {
  const double n = (double)game->points;
  for (size_t i = 0; i < game->points; i++) {
    double x = cos(acos(-1) * ((double)i + 0.75) / (n + 0.5));
    double slope = 1;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      double value = 1;
      double lower = 0;
      for (size_t degree = 0; degree < game->points; degree++) {
        const double k = (double)degree;
        const double higher = ((2 * k + 1) * x * value - k * lower) / (k + 1);
        lower = value;
        value = higher;
      }
      slope = n * (x * value - lower) / (x * x - 1);
      x -= value / slope;
    }
    game->t[i] = (1 + x) / 2;
    game->weights[i] = 1 / ((1 - x * x) * slope * slope);
    worker_tick(worker, NEWTON_STEPS * game->points);
  }
}

// Returns the most predictors on any path.
static size_t link_edges(Worker *worker, Game *game, int predictors) {
  const Tree *tree = game->tree;
  Edge *edges = game->edges;
  int *latest = ZEROS(worker, int, (size_t)predictors);
  size_t on_path = 0;
  size_t most = 0;
  edges[0] = (Edge){.share = 1, .cover = 1};
  for (size_t id = 1; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    for (const Node *left = tree->nodes[id - 1]; left != node->parent;
         left = left->parent) {
      latest[edges[left->id].variable] = edges[left->id].earlier;
      on_path -= edges[left->id].earlier == 0;
    }
    const int variable = node->parent->splits->variable;
    if (variable < 0) {
      worker_fail(worker, STATUS_DAMAGED_MODEL);
    }
    const int earlier = latest[variable];
    const double share = node->weight / node->parent->weight;
    edges[id] = (Edge){share, share * edges[earlier].cover, earlier, variable};
    latest[variable] = node->id;
    on_path += earlier == 0;
    most = max_size(most, on_path);
    game->depth = max_size(game->depth, (size_t)node->depth);
  }
  release(worker, latest);
  return most;
}

static void average_leaves(const Tree *tree, double *mean) {
  for (size_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    const double share = id == 0 ? 1 : node->weight / tree->root->weight;
    for (int k = 0; node->branches == 0 && k < tree->width; k++) {
      mean[k] += share * node->value[k];
    }
  }
}

static void set_up_game(Worker *worker, size_t place, void *data) {
  const Explaining *job = data;
  const Tree *tree = job->trees[place];
  Game *game = &job->games[place];
  *game = (Game){.tree = tree, .edges = NEW(worker, Edge, tree->size)};
  const size_t points = game->points =
      blocks_of(link_edges(worker, game, job->attribution->frame->width), 2);
  game->t = NEW(worker, double, points);
  game->weights = NEW(worker, double, points);
  gauss_rule(worker, game);
  game->inverse = NEW(worker, double, tree->size *points);
  for (size_t id = 0; id < tree->size; id++) {
    const double cover = game->edges[id].cover;
    for (size_t i = 0; i < points; i++) {
      game->inverse[id * points + i] = 1 / (cover + (1 - cover) * game->t[i]);
    }
    worker_tick(worker, points);
  }
  game->baseline = ZEROS(worker, double, (size_t)tree->width);
  average_leaves(tree, game->baseline);
}

static void release_game(Worker *worker, const Game *game) {
  release(worker, game->edges);
  release(worker, game->t);
  release(worker, game->weights);
  release(worker, game->inverse);
  release(worker, game->baseline);
}

// Extends the product by the edge into `node`, and works out its claim.
INLINE void descend(const Game *game, const Trail *trail, const Node *node) {
  const size_t points = game->points;
  const size_t depth = (size_t)node->depth;
  const Edge *edge = &game->edges[node->id];
  const double *above = trail->product + (depth - 1) * points;
  double *product = trail->product + depth * points;
  double *claim = trail->claim + depth * points;
  const bool passes = trail->passes[node->id] =
      trail->passes[edge->earlier] &&
      trail->branch[depth - 1] == node - node->parent->children;
  if (!trail->passes[edge->earlier]) {
    for (size_t i = 0; i < points; i++) {
      product[i] = above[i] * edge->share;
    }
    return;
  }
  const double z = edge->cover;
  const double gap = 1 - game->edges[edge->earlier].cover;
  const double *earlier = game->inverse + (size_t)edge->earlier * points;
  const double *own = game->inverse + (size_t)node->id * points;
  for (size_t i = 0; i < points; i++) {
    const double t = game->t[i];
    const double ratio = passes ? (1 - z) * own[i] : 1 / (t - 1);
    product[i] = above[i] * earlier[i] * (z * (1 - t) + (passes ? t : 0));
    claim[i] = game->weights[i] * (ratio - gap * earlier[i]);
  }
}

// Pays the edge into a finished node, and hands its totals to its parent.
INLINE void ascend(const Game *game, const Trail *trail, const Node *node,
                   const Attribution *attribution, double *values) {
  const size_t points = game->points;
  const size_t width = (size_t)game->tree->width;
  const size_t depth = (size_t)node->depth;
  const Edge *edge = &game->edges[node->id];
  const double *claim = trail->claim + depth * points;
  const bool claims = trail->passes[edge->earlier];
  const bool leaf = node->branches == 0;
  double *paid =
      values + attribution->line_of[edge->variable] * attribution->outputs;
  for (size_t k = 0; k < width; k++) {
    const double scale = leaf ? node->value[k] : 1;
    if (scale == 0) {
      continue;
    }
    double *parent = trail->total + ((depth - 1) * width + k) * points;
    const double *own =
        leaf ? trail->product + depth * points : parent + width * points;
    double sum = 0;
    for (size_t i = 0; i < points; i++) {
      parent[i] += scale * own[i];
      sum += claim[i] * own[i];
    }
    paid[k] += claims ? scale * sum : 0;
  }
}

// `values` starts at the row's baseline for the tree's first output.
static void explain_row(const Game *game, const Trail *trail,
                        const Attribution *attribution, size_t row,
                        double *values) {
  const Tree *tree = game->tree;
  const size_t span = (size_t)tree->width * game->points;
  for (int k = 0; k < tree->width; k++) {
    values[k] += game->baseline[k];
  }
  for (size_t id = 0; id < tree->size; id++) {
    const Node *node = tree->nodes[id];
    if (id > 0) {
      descend(game, trail, node);
    }
    if (node->branches > 0) {
      int via = VIA_OBSERVED;
      trail->branch[node->depth] =
          node_branch(node, false, attribution->frame, row, &via);
      memset(trail->total + (size_t)node->depth * span, 0,
             span * sizeof(double));
      continue;
    }
    const Node *next =
        id + 1 < tree->size ? tree->nodes[id + 1]->parent : tree->root;
    for (; node != next; node = node->parent) {
      ascend(game, trail, node, attribution, values);
    }
  }
}

static Trail trail_new(Worker *worker, const Game *game) {
  const size_t cells = (game->depth + 1) * game->points;
  const Trail trail = {
      .passes = NEW(worker, bool, game->tree->size),
      .branch = NEW(worker, int, game->depth + 1),
      .product = NEW(worker, double, cells),
      .claim = ZEROS(worker, double, cells),
      .total = NEW(worker, double, (size_t)game->tree->width *cells)};
  trail.passes[0] = true;
  for (size_t i = 0; i < game->points; i++) {
    trail.product[i] = 1;
  }
  return trail;
}

static void trail_release(Worker *worker, const Trail *trail) {
  release(worker, trail->passes);
  release(worker, trail->branch);
  release(worker, trail->product);
  release(worker, trail->claim);
  release(worker, trail->total);
}

static void explain_rows(Worker *worker, size_t task, void *data) {
  const Explaining *job = data;
  const Attribution *to = job->attribution;
  const size_t end = min_size((task + 1) * ROWS_PER_TASK, to->frame->rows);
  for (size_t place = 0; place < job->count; place++) {
    const Game *game = &job->games[place];
    const size_t width = (size_t)game->tree->width;
    const Trail trail = trail_new(worker, game);
    double *values = to->values + (job->first + place) % to->groups * width;
    for (size_t row = task * ROWS_PER_TASK; row < end; row++) {
      explain_row(game, &trail, to, row,
                  values + row * to->lines * to->outputs);
      worker->progress++;
      worker_tick(worker, game->tree->size * (8 + game->points * width));
    }
    trail_release(worker, &trail);
  }
}

Attribution shap_layout(Worker *worker, const Frame *frame, size_t groups,
                        int width) {
  Attribution attribution = {.frame = frame,
                             .groups = groups,
                             .outputs = groups * (size_t)width,
                             .lines = 1,
                             .line_of =
                                 ZEROS(worker, size_t, (size_t)frame->width)};
  for (int j = 0; j < frame->width; j++) {
    const Column *column = &frame->columns[j];
    if (column->numbers != NULL || column->integers != NULL) {
      attribution.line_of[j] = attribution.lines++;
    }
  }
  return attribution;
}

void shap_add(Worker *worker, Tree *const *trees, size_t count, size_t first,
              const Attribution *attribution) {
  const size_t rows = attribution->frame->rows;
  Explaining job = {trees, count, first, NEW(worker, Game, count), attribution};
  const size_t work = 32 * count * trees[0]->size;
  parallel_for(worker, count, work, set_up_game, &job);
  parallel_for(worker, blocks_of(rows, ROWS_PER_TASK), rows * work,
               explain_rows, &job);
  for (size_t place = 0; place < count; place++) {
    release_game(worker, &job.games[place]);
  }
  release(worker, job.games);
}
