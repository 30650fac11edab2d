// Memory owned by the context. Allocation never returns NULL, and is cheap
// enough to serve as scratch space for one predictor at one node.
#ifndef DTREE_BASE_MEMORY_H
#define DTREE_BASE_MEMORY_H

#include "base/context.h"

// Blocks are pooled and rounded up, so AddressSanitizer is told what is in use.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, bytes) ((void)(memory), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(memory, bytes)                             \
  ((void)(memory), (void)(bytes))
#endif

// Sits just before the memory that it describes.
struct Block {
  Block *next_spare;
  Block *previous, *next; // blocks taken from the system, in a list
  void *origin;           // as malloc() returned it
  size_t bytes;           // header and memory
  int size_class;         // header and memory fit in 2^size_class bytes
  Worker *owner;          // of a small block
};

// Blocks up to 2^LARGEST_SMALL_CLASS bytes stay with the thread that made them.
enum { BLOCK_HEADER = CACHE_LINE, LARGEST_SMALL_CLASS = 17 };

Block *memory_take_fresh(Worker *worker, size_t bytes, int size_class);
void memory_give_back(Worker *worker, Block *block);
void memory_release_all(Context *context);

// A hint for memory that is yet to be written.
void memory_prefer_huge_pages(char *memory, size_t bytes);

// Aligned to a cache line, and not cleared.
INLINE void *allocate(Worker *worker, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) {
    worker_fail(worker, STATUS_NO_MEMORY);
  }
  const int size_class = 64 - __builtin_clzll(bytes + BLOCK_HEADER);
  Block *block = worker->spare[size_class];
  if (block == NULL) {
    block = memory_take_fresh(worker, bytes, size_class);
  } else {
    worker->spare[size_class] = block->next_spare;
  }
  ASAN_UNPOISON_MEMORY_REGION((char *)block + BLOCK_HEADER, bytes);
  return (char *)block + BLOCK_HEADER;
}

void *allocate_zeros(Worker *worker, size_t count, size_t size);

// Accepts NULL, and memory that another worker allocated.
INLINE void release(Worker *worker, void *memory) {
  if (memory == NULL) {
    return;
  }
  Block *block = (Block *)((char *)memory - BLOCK_HEADER);
  ASAN_POISON_MEMORY_REGION(memory, block->bytes - BLOCK_HEADER);
  if (block->owner != worker) {
    memory_give_back(worker, block);
    return;
  }
  block->next_spare = worker->spare[block->size_class];
  worker->spare[block->size_class] = block;
}

#define NEW(worker, type, count) ((type *)allocate(worker, count, sizeof(type)))
#define ZEROS(worker, type, count)                                             \
  ((type *)allocate_zeros(worker, count, sizeof(type)))

// A list that grows at its end. Starts zeroed.
typedef struct {
  void *items;
  size_t size, capacity;
} Stack;

void stack_grow(Worker *worker, Stack *stack, size_t item_size);

INLINE void *stack_push(Worker *worker, Stack *stack, size_t item_size) {
  if (stack->size == stack->capacity) {
    stack_grow(worker, stack, item_size);
  }
  return (char *)stack->items + item_size * stack->size++;
}

#define PUSH(worker, stack, type)                                              \
  (*(type *)stack_push(worker, stack, sizeof(type)))
#define POP(stack, type) (((type *)(stack)->items)[--(stack)->size])

// Many small pieces that are freed together. Starts zeroed.
typedef struct {
  void *chunks;
  char *next;
  size_t left, chunk_bytes;
  char padding[CACHE_LINE];
} Arena;

void arena_grow(Worker *worker, Arena *arena, size_t bytes);
void arena_release(Worker *worker, Arena *arena);

INLINE void *arena_take(Worker *worker, Arena *arena, size_t bytes) {
  bytes = blocks_of(bytes, sizeof(double)) * sizeof(double);
  if (bytes >= arena->left) {
    arena_grow(worker, arena, bytes);
  }
  void *piece = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  return piece;
}

#endif
