/* A folder of saved cases, each a reproducer or plain bytes. */
#ifndef TK_ENGINE_CORPUS_H
#define TK_ENGINE_CORPUS_H

#include "engine/worker.h"
#include "value/span.h"

/* The folder `name` in $TESTKIT_CORPUS, or else in the one that the build has named. The test owns it. */
const char *tk_corpus_folder(tk_test *t, const char *name);

/* Tries each file up to the first failure. Skips the test if there is none. */
tk_failure tk_corpus_replay(tk_test *t, const char *folder, bool is_raw, tk_worker *worker, tk_time patience);

/* A case that is plain bytes: its tape, which is false if they are too many, and reading them back from that.
 */
enum { TK_LONGEST_RAW = (1 << 17) - 1 };
bool tk_tape_from_raw(tk_tape *into, const uint8_t *bytes, size_t size);
tk_span tk_draw_raw(tk_stream *stream);

/* What a corpus has as its .gitattributes. libFuzzer takes that for one more input. */
#define TK_CORPUS_ATTRIBUTES "* -text -ident\n"

/* Gives the folder this .gitattributes, unless it has one. Returns 0 or an errno value. */
int tk_keep_bytes_in_git(const char *folder, const char *attributes);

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
