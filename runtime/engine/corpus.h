/* A folder of saved cases, each in the format of a reproducer. */
#ifndef TK_ENGINE_CORPUS_H
#define TK_ENGINE_CORPUS_H

#include "engine/worker.h"

/* The folder `name` in $TESTKIT_CORPUS, or else in the one that the build has named. The test owns it. */
const char *tk_corpus_folder(tk_test *t, const char *name);

/* Tries each file up to the first failure. Skips the test if there is none. */
tk_failure tk_corpus_replay(tk_test *t, const char *folder, tk_worker *worker, tk_time patience);

/* A constant that the subject has compared something with. */
typedef struct tk_word {
    const char *start;
    size_t length;
} tk_word;

void tk_words_gather(void);
tk_word tk_words_pick(uint64_t number); /* empty while there is none */

/* A fuzzer's change of bytes in place, which may use what it has seen compared. Returns the new size. */
typedef size_t tk_byte_mutator(uint8_t *bytes, size_t size, size_t capacity);

/* Makes `into` a relative of `from`, with the help of `donor`, which may be the same. */
void tk_corpus_mutate(const tk_tape *from, const tk_tape *donor, tk_tape *into, uint64_t seed,
                      tk_byte_mutator *mutate_bytes);

#endif
