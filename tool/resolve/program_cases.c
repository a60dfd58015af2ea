/* Reads what a parser's `switch` does for each option, and for a mistake. */
#include "resolve/program_steps.h"

#include "support/words.h"

enum { MAX_EXIT_DEPTH = 3 };

static const Code *last_part(const Code *code) { return code->parts.items[code->parts.count - 1]; }

/* Whether control does not reach the statement after it. Within a function, only an exit counts. */
static bool ends_case(const Frame *frame, const Code *statement, unsigned depth) {
    if (statement->kind == CODE_BREAK || statement->kind == CODE_JUMP) return !depth;
    if (statement->kind == CODE_BLOCK)
        return statement->parts.count && ends_case(frame, last_part(statement), depth);
    if (statement->kind != CODE_CALL || !statement->key) return false;
    if (words_contain("exit _exit _Exit abort err errx argp_usage", statement->text)) return true;
    const Code *function = g_hash_table_lookup(frame->definitions, statement->key);
    return function && depth < MAX_EXIT_DEPTH && ends_case(frame, last_part(function), depth + 1);
}

static void add_statements(const Code *statement, Codes *body) {
    if (statement->kind == CODE_BLOCK)
        EACH (part, statement->parts) add_statements(part, body);
    else if (statement->kind != CODE_BREAK)
        PUSH(*body, statement);
}

static bool find_case(const Frame *frame, const Code *code, const char *meaning, Codes *body) {
    bool is_open = false;
    EACH (part, code->parts) {
        const Code *statement = part;
        for (; statement->kind == CODE_CASE || statement->kind == CODE_DEFAULT;
             statement = last_part(statement))
            is_open |= same(
                meaning, statement->kind == CODE_CASE ? meaning_of(statement->parts.items[0]->number) : NULL);
        if (is_open) add_statements(statement, body);
        if (is_open ? ends_case(frame, statement, 0) : find_case(frame, statement, meaning, body))
            return true;
    }
    return is_open;
}

/* The statements of the first case for this value, or of the default for NULL. NULL if there is none. */
static const Code *case_body(const Frame *frame, const Code *function, const char *meaning) {
    Code *body = NEW(Code, .text = "");
    return find_case(frame, function, meaning, &body->parts) ? body : NULL;
}

static bool holds(const Code *code, CodeKind kind) {
    Codes found = {0};
    code_collect(code, kind, &found);
    return found.count;
}

static bool has_number(const Code *code, const char *meaning) {
    Codes numbers = {0};
    code_collect(code, CODE_NUMBER, &numbers);
    EACH (number, numbers)
        if (same(meaning_of(number->number), meaning)) return true;
    return false;
}

/* What follows `if (flag == 'p')`. */
static const char *words_of_branches(const Code *function, const char *meaning) {
    Codes branches = {0};
    GString *words = pool_text();
    code_collect(function, CODE_IF, &branches);
    EACH (branch, branches)
        if (branch->parts.count > 1 && has_number(branch->parts.items[0], meaning))
            g_string_append(words, code_words(branch->parts.items[1]));
    return words->str;
}

const char *effect_of_storing(const Code *place, long long value) {
    return pool_format("%s=%lld", code_words(place), value);
}

static const char *identity_of(const Code *statement) { return pool_format("%p", (const void *)statement); }

static void read_effects(ProgramOption *option, const Code *body) {
    EACH (statement, body->parts) {
        const Code *const *sides = statement->parts.items;
        bool stores =
            statement->kind == CODE_OTHER && statement->parts.count == 2 && sides[1]->kind == CODE_NUMBER;
        const char *stored = stores ? effect_of_storing(sides[0], sides[1]->number) : NULL;
        PUSH(option->effects, identity_of(statement));
        if (stored) PUSH(option->effects, stored);
        if (!option->effect)
            option->effect = stored && body->parts.count == 1 ? stored : identity_of(statement);
    }
}

void read_argp_case(ProgramOption *option, const Frame *frame, const Code *parser) {
    const Code *body = case_body(frame, parser, option->meaning);
    if (body) read_effects(option, body);
}

/* Then getopt prints nothing, and returns ':' for a missing value. */
static bool starts_with_colon(const char *letters) { return letters[strspn(letters, "+-")] == ':'; }

static bool is_silenced(const Frame *frame, const char *letters) {
    for (; frame; frame = frame->caller)
        if (strstr(code_words(frame->body), " opterr")) return true;
    return starts_with_colon(letters);
}

static bool objects(const Code *body) {
    return body && (holds(body, CODE_JUMP) || text_mentions(code_words(body), "err usage exit fail die bad"));
}

/* Either it says nothing, or it tells one option from another. */
static bool may_supply_default(const Code *body) {
    return body && (holds(body, CODE_IF) || holds(body, CODE_SWITCH) ||
                    !text_mentions(code_words(body), "err warn usage print puts"));
}

void read_getopt_cases(ProgramCommand *command, const Frame *frame, const char *letters) {
    EACH (option, command->options) {
        if (!option->meaning || option->hints) continue;
        const Code *body = case_body(frame, frame->body, option->meaning);
        option->hints = body ? code_words(body) : words_of_branches(frame->body, option->meaning);
        if (!body) continue;
        read_effects(option, body);
        option->is_help = option->letter == 'h' && !option->name && option->takes == TAKES_NOTHING &&
                          text_mentions(option->hints, "usage help");
    }
    const Code *unknown =
                   case_body(frame, frame->body, meaning_of('?')) ?: case_body(frame, frame->body, NULL),
               *missing = case_body(frame, frame->body, meaning_of(':'));
    if (is_silenced(frame, letters) && !objects(unknown) && holds(frame->body, CODE_SWITCH))
        command->tolerance = "it silences getopt, and passes over what it does not know";
    command->objects_to_missing_values = objects(missing) && starts_with_colon(letters);
    command->may_default_values = may_supply_default(missing);
}
