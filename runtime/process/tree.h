/* What a directory holds at one moment, for telling later what has changed. */
#ifndef TK_PROCESS_TREE_H
#define TK_PROCESS_TREE_H

#include "core/test.h"

/* The test owns it. */
typedef struct tk_tree tk_tree;

enum { TK_TREE_CREATED = 1, TK_TREE_CHANGED = 2, TK_TREE_REMOVED = 4, TK_TREE_ANY = 7 };

tk_tree *tk_tree_take(tk_test *t, const char *directory);

/* Names one difference of these kinds since, such as `created 'logs/1'`; NULL if there is none. The test owns
 * the text. */
const char *tk_tree_difference(const tk_tree *before, unsigned kinds);

#endif
