/* The check that no option, and no pair of options, makes a command crash or hang.
 *
 * Each use runs alone first. Then the uses form at most MAX_GROUPS groups, and every two groups run together.
 * A run that is refused may have stopped before a pair met, so it is split until it is a single pair. */
#include "smoke/checks.h"

#include <string.h>

enum { MAX_GROUPS = 24, SAMPLES = 8 };

typedef struct {
    tk_use *items;
    size_t count;
} uses;

typedef struct {
    const tk_smoke *smoke;
    const char *const *operands;
    int plain_status;
    tk_text *endless; /* the options that do not end alone */
} survey;

/* A server waits, `tail -f` does, and `yes` prints for ever. Only `exits ok=` says that this is none. */
static bool may_be_meant(const tk_smoke *smoke, const tk_outcome *outcome) {
    return (outcome->end == TK_RUN_WAITED || outcome->end == TK_RUN_FLOODED) && !smoke->command->ok_statuses;
}

static bool is_declared(const tk_smoke_command *command, int status) {
    return tk_smoke_allows(command->ok_statuses, status) ||
           (command->usage_statuses && tk_smoke_allows(command->usage_statuses, status));
}

static void judge(const tk_smoke *smoke, const tk_outcome *outcome) {
    tk_smoke_expect_exit(smoke, outcome);
    if (!is_declared(smoke->command, outcome->status))
        tk_smoke_fail(smoke, outcome, "exits with %d, which 'exits' lacks", outcome->status);
}

static bool ends_the_program(const tk_smoke_option *option) {
    return option->is_help ||
           (option->name && (strcmp(option->name, "--version") == 0 || strcmp(option->name, "--usage") == 0));
}

static bool is_wrong(const survey *self, uses row, const tk_outcome *outcome) {
    bool asks_for_help = false;
    for (size_t i = 0; i < row.count; i++) asks_for_help |= row.items[i].option->is_help;
    return outcome->end != TK_RUN_EXITED ||
           (!asks_for_help && !is_declared(self->smoke->command, outcome->status));
}

static tk_outcome run(const survey *self, uses row) {
    tk_line line = tk_smoke_compose(self->smoke, row.items, row.count);
    tk_line_add_all(self->smoke->t, &line, self->operands);
    return tk_smoke_run(self->smoke, line);
}

static uses joined(tk_test *t, uses first, uses second) {
    uses row = {tk_alloc(t, (first.count + second.count + 1) * sizeof(tk_use)), 0};
    for (size_t i = 0; i < first.count; i++) row.items[row.count++] = first.items[i];
    for (size_t i = 0; i < second.count; i++) row.items[row.count++] = second.items[i];
    return row;
}

static uses slice(uses all, size_t from, size_t to) { return (uses){all.items + from, to - from}; }

/* A server may need two options to start at all. */
static void skip_if_it_only_starts(const survey *self, uses row, const tk_outcome *outcome) {
    for (size_t i = 0; i < row.count && may_be_meant(self->smoke, outcome); i++) {
        if (!run(self, slice(row, i, i + 1)).status) continue;
        tk_text *line = tk_smoke_text(self->smoke->t);
        tk_smoke_spell(self->smoke, outcome->line, line);
        tk_skip(self->smoke->t,
                "`%s` does not end, and fails with fewer options. If that is meant, add 'never %s'; if not, "
                "add 'exits ok=0'",
                line->data, row.items[i].spelling);
    }
}

/* Fails with the fewest of the uses that go wrong in the same way. No use does so alone. */
static void fail_with_fewest(const survey *self, uses row, tk_outcome outcome) {
    for (size_t i = 0; i < row.count && row.count > 2;) {
        uses fewer = joined(self->smoke->t, slice(row, 0, i), slice(row, i + 1, row.count));
        tk_outcome tried = run(self, fewer);
        if (tried.end == outcome.end && tried.status == outcome.status)
            row = fewer, outcome = tried;
        else
            i++;
    }
    skip_if_it_only_starts(self, row, &outcome);
    judge(self->smoke, &outcome);
}

/* Whether the run got as far as the plain one. */
static bool goes_through(const survey *self, uses first, uses second) {
    tk_test *t = self->smoke->t;
    size_t mark = tk_test_mark(t);
    uses row = joined(t, first, second);
    tk_outcome outcome = run(self, row);
    if (is_wrong(self, row, &outcome)) fail_with_fewest(self, row, outcome);
    tk_test_unwind(t, mark);
    return !outcome.status || outcome.status == self->plain_status;
}

static void cover_between(const survey *self, uses first, uses second) {
    if (goes_through(self, first, second) || first.count + second.count == 2) return;
    if (first.count >= second.count) {
        cover_between(self, slice(first, 0, first.count / 2), second);
        cover_between(self, slice(first, first.count / 2, first.count), second);
    } else {
        cover_between(self, first, slice(second, 0, second.count / 2));
        cover_between(self, first, slice(second, second.count / 2, second.count));
    }
}

static void cover_within(const survey *self, uses group) {
    if (group.count < 2 || goes_through(self, group, (uses){0}) || group.count == 2) return;
    uses first = slice(group, 0, group.count / 2), second = slice(group, group.count / 2, group.count);
    cover_within(self, first);
    cover_within(self, second);
    cover_between(self, first, second);
}

static uses group_at(uses all, size_t index) {
    size_t groups = all.count < MAX_GROUPS ? all.count : MAX_GROUPS;
    return index < groups ? slice(all, index * all.count / groups, (index + 1) * all.count / groups)
                          : (uses){0};
}

/* Those that end the program come last, so that the others are read before them. */
static void cover(const survey *self, uses ordinary, uses final) {
    for (size_t i = 0; group_at(ordinary, i).count; i++) {
        uses group = group_at(ordinary, i);
        cover_within(self, group);
        for (size_t j = i + 1; group_at(ordinary, j).count; j++)
            cover_between(self, group, group_at(ordinary, j));
        for (size_t j = 0; j < final.count; j++) goes_through(self, group, slice(final, j, j + 1));
    }
    for (size_t i = 0; i < final.count; i++)
        for (size_t j = i + 1; j < final.count; j++)
            goes_through(self, slice(final, i, i + 1), slice(final, j, j + 1));
}

/* Longer lines, in other orders. */
static void sample(const survey *self, uses all) {
    tk_test *t = self->smoke->t;
    for (unsigned round = 0; round < SAMPLES && all.count > 2; round++) {
        tk_random_shuffle(tk_test_random(t), all.items, all.count, sizeof *all.items);
        goes_through(self, slice(all, 0, 3 + round < all.count ? 3 + round : all.count), (uses){0});
    }
}

/* False if it does not end. */
static bool try_alone(const survey *self, tk_use use) {
    uses row = {&use, 1};
    tk_outcome outcome = run(self, row);
    if (may_be_meant(self->smoke, &outcome)) {
        tk_text_format(self->endless, " %s", use.spelling);
        return false;
    }
    if (is_wrong(self, row, &outcome)) judge(self->smoke, &outcome);
    return true;
}

static void admit(const survey *self, const tk_smoke_command *place, const tk_smoke_option *option,
                  uses *into) {
    size_t values = 0;
    while (option->values && option->values[values]) values++;
    for (size_t i = 0; i < values + (option->takes != TK_SMOKE_VALUE); i++) {
        tk_use use = {place, option, tk_smoke_spelling(option), i < values ? option->values[i] : NULL};
        if (!try_alone(self, use)) return;
        if (!i && option->name && option->letter)
            try_alone(self, (tk_use){place, option, option->letter, use.value});
        *into = joined(self->smoke->t, *into, (uses){&use, 1});
    }
}

/* The options of the commands above stand after their own words. If this one parses none itself, they may be
 * meant to follow its word, and are tried there too. */
static void gather(const survey *self, uses *ordinary, uses *final) {
    const tk_smoke_command *own = self->smoke->command;
    for (const tk_smoke_command *command = own; command; command = command->parent)
        for (const tk_smoke_option *option = command->options; tk_smoke_is_option(option); option++) {
            if (command != own && ends_the_program(option)) continue;
            admit(self, command, option, ends_the_program(option) ? final : ordinary);
            if (command != own && !own->unknown) admit(self, own, option, ordinary);
        }
}

void tk_smoke_pairs(const tk_smoke *smoke) {
    survey self = {smoke, .endless = tk_smoke_text(smoke->t)};
    tk_outcome plain = tk_smoke_run_plain(smoke, &self.operands);
    if (may_be_meant(smoke, &plain))
        tk_skip(smoke->t, "it does not end even without options. If that is meant, add 'skip pairs' or a "
                          "'required' option that ends it; if not, add 'exits ok=0'");
    judge(smoke, &plain);
    self.plain_status = plain.status;
    uses ordinary = {0}, final = {0};
    gather(&self, &ordinary, &final);
    cover(&self, ordinary, final);
    sample(&self, ordinary);
    if (self.endless->length)
        tk_skip(smoke->t,
                "the other pairs pass, but it does not end with:%s. If that is meant, add 'never%s'; if not, "
                "add 'exits ok=0'",
                self.endless->data, self.endless->data);
}
