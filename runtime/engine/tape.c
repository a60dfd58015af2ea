/* Copying and ordering tapes, and their text. */
#include "engine/tape.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "testkit reproducer "
#define BLANKS " \t\r"

void tk_tape_append(tk_tape *tape, const tk_choice *choices, size_t count) {
    if (count > tape->capacity - tape->count) count = tape->capacity - tape->count;
    if (count) memcpy(tape->choices + tape->count, choices, count * sizeof *choices);
    tape->count += count;
}

void tk_tape_copy(tk_tape *into, const tk_tape *from) {
    into->count = 0;
    tk_tape_append(into, from->choices, from->count);
}

size_t tk_tape_steps(const tk_tape *tape) {
    size_t steps = 0;
    for (size_t i = 0; i < tape->count; i++) steps += tape->choices[i].mark == TK_MARK_STEP;
    return steps;
}

bool tk_tape_is_simpler(const tk_tape *tape, const tk_tape *other) {
    size_t steps = tk_tape_steps(tape), other_steps = tk_tape_steps(other);
    if (steps != other_steps) return steps < other_steps;
    if (tape->count != other->count) return tape->count < other->count;
    for (size_t i = 0; i < tape->count; i++)
        if (tape->choices[i].value != other->choices[i].value)
            return tape->choices[i].value < other->choices[i].value;
    return false;
}

void tk_tape_write(const tk_tape *tape, tk_text *into) {
    tk_text_add(into, HEADING "1\nbegin");
    for (const tk_choice *choice = tape->choices; choice < tape->choices + tape->count; choice++)
        if (choice->mark == TK_MARK_END)
            tk_text_add(into, "\nend");
        else
            tk_text_format(into, "%s %" PRIu64, choice->mark == TK_MARK_STEP ? "\nstep" : "", choice->value);
    tk_text_add(into, "\n");
}

static bool takes_word(const char **text, const char *word) {
    bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found) *text += strlen(word);
    return found;
}

static const char *read_line(const char *text, tk_tape *into) {
    tk_mark mark = TK_MARK_NONE;
    text += strspn(text, BLANKS);
    if (!*text || *text == '\n' || *text == '#') return NULL;
    if (takes_word(&text, "step"))
        mark = TK_MARK_STEP;
    else if (takes_word(&text, "end"))
        tk_tape_append(into, &(tk_choice){.mark = TK_MARK_END}, 1);
    else if (!takes_word(&text, "begin"))
        return "a line starts with 'begin', 'step', 'end' or '#'";
    for (; *(text += strspn(text, BLANKS)) && *text != '\n'; mark = TK_MARK_NONE) {
        char *end = NULL;
        errno = 0;
        uint64_t value = strtoull(text, &end, 10);
        if (!isdigit((unsigned char)*text) || errno) return "this is not a number of 64 bits";
        if (into->count == into->capacity) return "this case is longer than the search allows";
        into->choices[into->count++] = (tk_choice){value, .mark = mark};
        text = end;
    }
    return mark ? "this step lacks its action" : NULL;
}

const char *tk_tape_read(const char *text, tk_tape *into, unsigned *line) {
    into->count = 0;
    *line = 1;
    takes_word(&text, "\xef\xbb\xbf");
    if (!takes_word(&text, HEADING)) return "this is not a reproducer: it lacks the line '" HEADING "1'";
    if (!takes_word(&text, "1") || isgraph((unsigned char)*text))
        return "this reproducer is of a later Testkit; this one reads version 1";
    const char *problem = NULL;
    while (!problem && (text = strchr(text, '\n'))) {
        ++*line;
        problem = read_line(++text, into);
    }
    return problem;
}
