/* Changes a durable map or queue, and keeps account of what it may hold if it dies at any moment. */
#ifndef TK_CHAOS_PROMISES_H
#define TK_CHAOS_PROMISES_H

#include "suite/world.h"

enum { TK_PROMISED_KEYS = 4, TK_PROMISED_VALUES = 4, TK_PROMISED_ITEMS = 12 };

/* What is under a key: zero is nothing, and the others number its values. An item is 1 while it is queued. */
typedef struct tk_cell {
    unsigned now;
    unsigned possible; /* after a death, a bit for each */
    bool is_in_transaction;
    unsigned before; /* that transaction */
} tk_cell;

/* It is shared between processes. Each draws the same keys and values, so this holds no address. */
typedef struct tk_promises {
    tk_cell keys[TK_MOST_MAPS][TK_PROMISED_KEYS], items[TK_PROMISED_ITEMS];
    size_t pushed;
    bool is_committing; /* a transaction whose keys were sure before it, so it must be whole or absent */
} tk_promises;

/* A number that is one of the run's decisions. */
uint64_t tk_draw_below(uint64_t count);

typedef struct tk_debtor tk_debtor;

/* Skips the test unless the subject is a map or a queue that can tell what it holds. */
tk_debtor *tk_debtor_new(tk_world *world, tk_promises *promises);

/* Makes a change or a flush, by the run's decisions. False if the subject has refused, and may be beyond use.
 */
bool tk_debtor_work(tk_debtor *debtor);

/* Fails the test unless a subject that has been opened again holds what it may. `after` ends the message. */
void tk_debtor_audit(tk_debtor *debtor, const char *after);

#endif
