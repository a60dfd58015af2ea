/* Questions about a program's code. */
#include "resolve/program_steps.h"

#include "support/words.h"

enum { MAX_INDIRECTIONS = 16 };

static const Code zero = {.kind = CODE_NUMBER, .text = ""};

static const Code *passed_for(const Frame *frame, const Code *reference) {
    for (; frame; frame = frame->caller)
        for (size_t i = 0; frame->call && i < MIN(frame->body->parts.count, frame->call->parts.count); i++)
            if (same(frame->body->parts.items[i]->key, reference->key)) return frame->call->parts.items[i];
    return NULL;
}

const Code *code_value(const Frame *frame, const Code *code) {
    for (unsigned step = 0; step < MAX_INDIRECTIONS && code->kind == CODE_REFERENCE; step++) {
        const Code *meant = g_hash_table_lookup(frame->definitions, code->key);
        if (meant && meant->kind == CODE_VARIABLE) meant = meant->parts.items[0];
        if (!meant) meant = passed_for(frame, code);
        if (!meant) break;
        code = meant;
    }
    return code;
}

const Code *code_field(const Frame *frame, const Code *record, const char *field) {
    EACH (part, record->parts)
        if (same(part->field, field)) return code_value(frame, part);
    return &zero;
}

const Code *code_argument(const Frame *frame, const Code *call, size_t index) {
    return index < call->parts.count ? code_value(frame, call->parts.items[index]) : &zero;
}

void code_collect(const Code *code, CodeKind kind, Codes *into) {
    if (code->kind == kind) PUSH(*into, code);
    EACH (part, code->parts) code_collect(part, kind, into);
}

/* Not __FILE__, as in an assert: it differs from one checkout to the next. */
static void add_words(const Code *code, GString *words) {
    if (*code->text && !g_str_has_suffix(code->text, ".c")) g_string_append_printf(words, " %s", code->text);
    EACH (part, code->parts) add_words(part, words);
}

const char *code_words(const Code *code) {
    GString *words = pool_text();
    add_words(code, words);
    return words->str;
}

bool text_mentions(const char *text, const char *words) {
    EACH (word, words_split(words))
        if (text && strcasestr(text, word)) return true;
    return false;
}

bool text_has_word(const char *text, const char *words) {
    GString *letters = pool_text();
    for (const char *c = text; c && *c; c++) {
        if (c != text && g_ascii_isupper(*c) && g_ascii_islower(c[-1])) g_string_append_c(letters, ' ');
        g_string_append_c(letters, g_ascii_isalpha(*c) ? g_ascii_tolower(*c) : ' ');
    }
    EACH (word, words_split(letters->str))
        if (*word && words_contain(words, word)) return true;
    return false;
}

/* `argv[1]` or `*argv`, also as one side of `?:`. Otherwise NULL. */
static const Code *word_in(const Code *code) {
    const Code *const *parts = code->parts.items;
    if (code->kind == CODE_OTHER && code->parts.count == 3) return word_in(parts[1]) ?: word_in(parts[2]);
    bool selects = code->kind == CODE_SUBSCRIPT || (code->kind == CODE_OTHER && code->parts.count == 1);
    return selects && parts[0]->is_words && !code->is_words ? code : NULL;
}

/* `command = argv[1];` */
static const Code *word_assigned_to(const Frame *frame, const Code *variable) {
    for (; frame && variable->kind == CODE_REFERENCE; frame = frame->caller) {
        Codes operations = {0};
        code_collect(frame->body, CODE_OTHER, &operations);
        EACH (operation, operations) {
            const Code *const *sides = operation->parts.items;
            if (operation->parts.count == 2 && same(sides[0]->key, variable->key) && word_in(sides[1]))
                return word_in(sides[1]);
        }
    }
    return NULL;
}

Comparison read_comparison(const Frame *frame, const Code *call) {
    if (call->parts.count < 2 || !*call->text || !frame->has_words ||
        !words_contain("strcmp strcasecmp strncmp strncasecmp streq g_strcmp0 g_str_equal", call->text))
        return (Comparison){0};
    for (size_t side = 0; side < 2; side++) {
        const Code *text = call->parts.items[side], *other = call->parts.items[1 - side];
        if (text->kind != CODE_STRING) continue;
        const Code *word = word_in(code_value(frame, other)) ?: word_assigned_to(frame, other);
        if (!word) continue;
        const Code *index = word->kind == CODE_SUBSCRIPT ? word->parts.items[1] : NULL;
        bool is_own_name = index && index->kind == CODE_NUMBER && !index->number && !frame->caller;
        if (!is_own_name) return (Comparison){text->text, index};
    }
    return (Comparison){0};
}
