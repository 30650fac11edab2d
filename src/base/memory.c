#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

static const size_t HUGE_PAGE = (size_t)2 << 20;
static const size_t SLAB_BYTES = (size_t)1 << 18;

// Freed large blocks are kept up to this total, since fresh pages cost more
// than the work done on them.
static size_t spare_limit(const Context *context) {
  return max_size((size_t)24 << 20, context->reused_bytes);
}

void memory_prefer_huge_pages(char *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t lead = (HUGE_PAGE - (uintptr_t)memory % HUGE_PAGE) % HUGE_PAGE;
  if (bytes >= lead + HUGE_PAGE) {
    madvise(memory + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE,
            MADV_HUGEPAGE);
  }
#else
  (void)memory;
  (void)bytes;
#endif
}

// `bytes` includes the header.
static Block *take_from_system(Worker *worker, size_t bytes) {
  Context *context = worker->context;
  lock(&context->memory_lock);
  const bool allowed = context->held_bytes + bytes <= context->memory_limit;
  context->held_bytes += bytes;
  unlock(&context->memory_lock);
  const size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
  char *origin = allowed ? malloc(bytes + alignment) : NULL;
  if (origin == NULL) {
    worker_fail(worker, STATUS_NO_MEMORY);
  }
  Block *block = (Block *)(origin + alignment - (uintptr_t)origin % alignment);
  memory_prefer_huge_pages((char *)block, bytes);
  lock(&context->memory_lock);
  *block = (Block){.origin = origin, .bytes = bytes, .next = context->blocks};
  if (block->next != NULL) {
    block->next->previous = block;
  }
  context->blocks = block;
  unlock(&context->memory_lock);
  return block;
}

static Block *take_small(Worker *worker, int size_class) {
  for (Block *block = atomic_exchange(&worker->returned, NULL), *next = NULL;
       block != NULL; block = next) {
    next = block->next_spare;
    block->next_spare = worker->spare[block->size_class];
    worker->spare[block->size_class] = block;
  }
  Block *block = worker->spare[size_class];
  if (block != NULL) {
    worker->spare[size_class] = block->next_spare;
    return block;
  }
  const size_t bytes = (size_t)1 << size_class;
  if (worker->slab_left < bytes) {
    worker->slab = (char *)take_from_system(worker, BLOCK_HEADER + SLAB_BYTES) +
                   BLOCK_HEADER;
    worker->slab_left = SLAB_BYTES;
  }
  block = (Block *)worker->slab;
  block->bytes = bytes;
  block->owner = worker;
  worker->slab += bytes;
  worker->slab_left -= bytes;
  return block;
}

static Block *take_large(Worker *worker, size_t bytes, int size_class) {
  const size_t class_bytes = (size_t)1 << size_class;
  Context *context = worker->context;
  if (class_bytes > spare_limit(context) / 2) {
    return take_from_system(worker, bytes + BLOCK_HEADER);
  }
  lock(&context->memory_lock);
  Block *block = context->spare[size_class];
  if (block != NULL) {
    context->spare[size_class] = block->next_spare;
    context->spare_bytes -= block->bytes;
  }
  unlock(&context->memory_lock);
  return block != NULL ? block : take_from_system(worker, class_bytes);
}

Block *memory_take_fresh(Worker *worker, size_t bytes, int size_class) {
  Block *block = size_class > LARGEST_SMALL_CLASS
                     ? take_large(worker, bytes, size_class)
                     : take_small(worker, size_class);
  block->size_class = size_class;
  ASAN_POISON_MEMORY_REGION((char *)block + BLOCK_HEADER,
                            block->bytes - BLOCK_HEADER);
  return block;
}

// free() would often keep the pages, and add them to the peak.
static void return_to_system(Block *block) {
  void *origin = block->origin;
#ifdef __linux__
  if (block->bytes >= HUGE_PAGE) {
    madvise(block, block->bytes / HUGE_PAGE * HUGE_PAGE, MADV_DONTNEED);
  }
#endif
  free(origin);
}

static void give_back_large(Worker *worker, Block *block) {
  Context *context = worker->context;
  lock(&context->memory_lock);
  const bool keep = block->bytes == (size_t)1 << block->size_class &&
                    context->spare_bytes + block->bytes <= spare_limit(context);
  if (keep) {
    block->next_spare = context->spare[block->size_class];
    context->spare[block->size_class] = block;
    context->spare_bytes += block->bytes;
  } else {
    *(block->previous != NULL ? &block->previous->next : &context->blocks) =
        block->next;
    if (block->next != NULL) {
      block->next->previous = block->previous;
    }
    context->held_bytes -= block->bytes;
  }
  unlock(&context->memory_lock);
  if (!keep) {
    return_to_system(block);
  }
}

void memory_give_back(Worker *worker, Block *block) {
  if (block->owner == NULL) {
    give_back_large(worker, block);
    return;
  }
  block->next_spare = atomic_load(&block->owner->returned);
  while (!atomic_compare_exchange_weak(&block->owner->returned,
                                       &block->next_spare, block)) {
  }
}

void memory_release_all(Context *context) {
  while (context->blocks != NULL) {
    void *origin = context->blocks->origin;
    context->blocks = context->blocks->next;
    free(origin);
  }
}

void *allocate_zeros(Worker *worker, size_t count, size_t size) {
  return memset(allocate(worker, count, size), 0, count * size);
}

void stack_grow(Worker *worker, Stack *stack, size_t item_size) {
  stack->capacity = 2 * stack->capacity + 16;
  void *items = allocate(worker, stack->capacity, item_size);
  if (stack->size > 0) {
    memcpy(items, stack->items, stack->size * item_size);
  }
  release(worker, stack->items);
  stack->items = items;
}

void arena_grow(Worker *worker, Arena *arena, size_t bytes) {
  // Chunks double, so that small trees stay small. Each links to the last.
  const size_t overhead = BLOCK_HEADER + 2 * sizeof(void *);
  arena->chunk_bytes = min_size(max_size(2 * arena->chunk_bytes, 4096),
                                (size_t)1 << LARGEST_SMALL_CLASS);
  arena->left = max_size(bytes, arena->chunk_bytes - overhead);
  void **chunk = allocate(worker, sizeof(void *) + arena->left, 1);
  *chunk = arena->chunks;
  arena->chunks = chunk;
  arena->next = (char *)(chunk + 1);
}

void arena_release(Worker *worker, Arena *arena) {
  while (arena->chunks != NULL) {
    void **chunk = arena->chunks;
    arena->chunks = *chunk;
    release(worker, chunk);
  }
}
