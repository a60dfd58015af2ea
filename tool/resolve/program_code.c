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

bool text_mentions(const char *text, const char *words) {
    EACH (word, words_split(words))
        if (text && strcasestr(text, word)) return true;
    return false;
}

bool text_has_word(const char *text, const char *words) {
    char *letters = g_ascii_strdown(text ? text : "", -1);
    EACH (word, words_split(pool_take(g_strcanon(letters, "abcdefghijklmnopqrstuvwxyz", ' '))))
        if (*word && words_contain(words, word)) return true;
    return false;
}

const char *compared_word(const Frame *frame, const Code *call) {
    if (call->parts.count != 2 || !*call->text ||
        !words_contain("strcmp strcasecmp streq g_strcmp0 g_str_equal", call->text))
        return NULL;
    for (size_t side = 0; side < 2; side++) {
        const Code *text = call->parts.items[side], *word = code_argument(frame, call, 1 - side);
        if (text->kind != CODE_STRING || word->kind != CODE_SUBSCRIPT) continue;
        const Code *array = word->parts.items[0], *index = word->parts.items[1];
        bool is_own_name = index->kind == CODE_NUMBER && !index->number && !frame->caller;
        if (array->is_words && !is_own_name && frame->has_words) return text->text;
    }
    return NULL;
}
