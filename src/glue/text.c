// Numbers the strings of a character vector. R keeps one copy of each string in
// each encoding, so addresses will do, and R need only compare the few found.
#include "base/memory.h"
#include "glue/entries.h"

typedef struct {
  SEXP string;
  int number; // from 1
} Slot;

typedef struct {
  Slot *slots;
  int bits;
} Register;

// The string's slot, or the empty one where it belongs.
INLINE Slot *slot_of(Register table, SEXP string) {
  const size_t mask = ((size_t)1 << table.bits) - 1;
  size_t at =
      (uint64_t)(uintptr_t)string * 0x9E3779B97F4A7C15U >> (64 - table.bits);
  while (table.slots[at].string != string && table.slots[at].string != NULL) {
    at = (at + 1) & mask;
  }
  return &table.slots[at];
}

static Register enlarge(Worker *worker, Register old, const Stack *found) {
  const Register table = {ZEROS(worker, Slot, (size_t)2 << old.bits),
                          old.bits + 1};
  for (size_t i = 0; i < found->size; i++) {
    SEXP string = ((SEXP *)found->items)[i];
    *slot_of(table, string) = (Slot){string, (int)i + 1};
  }
  release(worker, old.slots);
  return table;
}

SEXP number_strings(Worker *worker, SEXP text) {
  const size_t length = (size_t)XLENGTH(text);
  const SEXP *strings = STRING_PTR_RO(text);
  const char *names[] = {"distinct", "codes", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  int *codes = set_integers(result, 1, length);
  Stack found = {0};
  Register table = enlarge(worker, (Register){NULL, 7}, &found);
  for (size_t i = 0; i < length; i++) {
    Slot *slot = slot_of(table, strings[i]);
    if (slot->string == NULL) {
      PUSH(worker, &found, SEXP) = strings[i];
      *slot = (Slot){strings[i], (int)found.size};
    }
    codes[i] = slot->number;
    if (4 * found.size > (size_t)1 << table.bits) {
      table = enlarge(worker, table, &found);
    }
    worker_tick(worker, 1);
  }
  SEXP distinct =
      SET_VECTOR_ELT(result, 0, Rf_allocVector(STRSXP, (R_xlen_t)found.size));
  for (size_t i = 0; i < found.size; i++) {
    SET_STRING_ELT(distinct, (R_xlen_t)i, ((SEXP *)found.items)[i]);
  }
  UNPROTECT(1);
  return result;
}
