/* Turns a generated suite and the program's fixtures into cases: every check on every subject. */
#include "suite/checks.h"

#include "core/cases.h"
#include "core/own.h"
#include "subject/fixture.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    tk_case_list *list;
    const tk_suite *suite;
    const tk_interface *interface;
    bool *used; /* by the fixture's skips */
    const tk_listing *listing;
    tk_source first;
} lister;

static char *keep(tk_case_list *list, tk_text *text) {
    tk_arena_defer(&list->arena, NULL, text->data);
    return text->data;
}

/* `skip latency` covers latency-within-1ms, and `skip each` each/RED. */
static bool is_named(const char *check, const char *name) {
    size_t length = strlen(name);
    return strncmp(check, name, length) == 0 &&
           (!check[length] || check[length] == '/' || strncmp(check + length, "-within-", 8) == 0 ||
            (check[length] == '-' && strcmp(name, "cross") == 0));
}

/* `path` is subject/method/check. */
static const char *waiver_for(const lister *now, const tk_subject *subject, const char *path,
                              const char *check) {
    const char *reason = NULL;
    for (size_t i = 0; subject && i < subject->waiver_count; i++)
        if (is_named(check, subject->waivers[i].check)) reason = subject->waivers[i].reason;
    const tk_fixture_entry *skip = NULL;
    for (size_t i = 0; (skip = tk_fixture_of(now->interface, TK_ENTRY_SKIP, i)); i++)
        for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
            if (!is_named(tail, skip->name) || strlen(tail) - strlen(skip->name) >= strlen(check)) continue;
            tk_text text = {0};
            tk_text_format(&text, "switched off at %s:%u: %s", skip->origin.file, skip->origin.line,
                           skip->detail);
            reason = keep(now->list, &text);
            now->used[i] = true;
        }
    return reason;
}

static void add_case(const lister *now, const char *path, const char *const *requirements,
                     const tk_check *check, tk_case added) {
    static const char *const tiers[] = {"tier1", "tier1", "tier2", "tier3", "tier4", "tier5"};
    tk_text name = {0};
    tk_text_format(&name, "%s/%s/%s", now->listing->generator, now->interface->label, path);
    size_t count = 0;
    while (requirements && requirements[count]) tk_text_format(&name, "/%s", requirements[count++]);
    const char **labels = tk_arena_alloc(&now->list->arena, (count + 5) * sizeof(const char *), 0);
    labels[0] = now->listing->label ? now->listing->label : tiers[check->tier];
    labels[1] = now->interface->label;
    if (count) memcpy(labels + 2, requirements, count * sizeof(const char *));
    const char *kind = check->kind ? check->kind : check->name;
    if (check->tier == 4 && strcmp(kind, "allocs") != 0 && strcmp(kind, "instructions") != 0)
        labels[2 + count++] = TK_LABEL_SERIAL;
    if (check->tier == 4 && !check->kind) labels[2 + count] = TK_LABEL_BENCHMARK;
    added.name = keep(now->list, &name);
    added.labels = labels;
    tk_case_list_add(now->list, added);
}

static const char *path_of(const lister *now, const char *subject, const tk_check *check) {
    tk_text path = {0};
    if (subject) tk_text_format(&path, "%s/", subject);
    if (check->method) tk_text_format(&path, "%s/", check->method->name);
    tk_text_add(&path, check->name);
    return keep(now->list, &path);
}

/* These call a method with made-up inputs as `smoke` does, and no contract has asked for them. */
static const char *inherited_waiver(tk_source source, const tk_check *check) {
    static const char *const implied[] = {"shape",           "out-of-memory", "buffer-sizes",
                                          "outputs-written", "hot-path",      "concurrent-4"};
    for (size_t i = 0; i < TK_COUNT(implied) && check->method && check->method->verb == TK_VERB_OTHER; i++)
        if (strcmp(check->name, implied[i]) == 0) return tk_source_exemption(source, check->method).smoke;
    return NULL;
}

static void add_trial(const lister *now, const char *subject, tk_trial trial) {
    const tk_check *check = trial.check;
    const char *path = path_of(now, subject, check);
    trial.waiver = waiver_for(now, trial.source.subject, path, check->name);
    const tk_check promise = {.name = "durable-kill"};
    if (!trial.waiver && strcmp(check->name, "recovery") == 0)
        trial.waiver = waiver_for(now, trial.source.subject, path_of(now, subject, &promise), promise.name);
    if (!trial.waiver && !check->waived) trial.waiver = inherited_waiver(trial.source, check);
    void *context = memcpy(tk_arena_alloc(&now->list->arena, sizeof trial, 0), &trial, sizeof trial);
    add_case(now, path, check->method ? check->method->requirements : now->interface->requirements, check,
             (tk_case){.origin = check->origin, .run = now->listing->run, .context = context});
}

static const tk_method *method_named(const tk_interface *interface, const char *name) {
    for (size_t i = 0; i < interface->method_count; i++)
        if (strcmp(interface->methods[i].name, name) == 0) return &interface->methods[i];
    return NULL;
}

/* A fixture's subject says what a directive would, such as `durable`, in its detail. */
static bool exists_for(tk_source source, const tk_check *check) {
    const char *kind = source.fixture ? source.fixture->detail : NULL;
    if (check->subject && check->subject != source.subject) return false;
    return !check->only_with || tk_fixture_hook(source.interface, check->only_with) ||
           (kind && strcmp(kind, check->only_with) == 0);
}

static bool is_tier_1(const lister *now) { return !now->suite->checks->tier && !now->listing->label; }

static bool is_on(const lister *now, tk_source source, const char *name, const tk_check *check) {
    return !check->waived && !waiver_for(now, source.subject, path_of(now, name, check), check->name);
}

static const tk_exemption *exemptions_of(const lister *now, tk_source source, const char *name) {
    const tk_check *checks = now->suite->checks;
    tk_exemption *all = tk_arena_alloc(&now->list->arena, now->interface->method_count * sizeof *all, 0);
    for (size_t i = 0; !is_tier_1(now) && i < now->interface->method_count; i++) {
        const tk_check smoke = {.name = "smoke", .method = &now->interface->methods[i]};
        all[i].smoke = waiver_for(now, source.subject, path_of(now, name, &smoke), smoke.name);
    }
    for (const tk_check *check = checks; check < checks + now->suite->check_count; check++) {
        bool is_smoke = strcmp(check->name, "smoke") == 0;
        if (!check->method || (!is_smoke && strcmp(check->name, "shape") != 0)) continue;
        tk_exemption *own = &all[check->method - now->interface->methods];
        *(is_smoke ? &own->smoke : &own->shape) =
            check->waived ? check->skipped
                          : waiver_for(now, source.subject, path_of(now, name, check), check->name);
    }
    return all;
}

static void list_subject(lister *now, tk_source source, const char *name) {
    source.exemptions = exemptions_of(now, source, name);
    const tk_check *checks = now->suite->checks, *end = checks + now->suite->check_count;
    bool *holds_law = tk_arena_alloc(&now->list->arena, now->suite->law_count * sizeof(bool), 0),
         is_first = !now->first.interface;
    if (is_first) now->first = source;
    if (now->listing->is_joint && !is_first) return;
    tk_trial trial = {source, .watches_leaks = true, .suite = now->suite, .holds_law = holds_law,
                      .first = now->first};
    for (size_t i = 0; i < now->suite->law_count; i++)
        holds_law[i] = is_on(now, source, name, &now->suite->laws[i]);
    for (const tk_check *check = checks; check < end; check++)
        if (strcmp(check->name, "leaks") == 0) trial.watches_leaks = is_on(now, source, name, check);
    for (trial.check = checks; trial.check < end; trial.check++)
        if (exists_for(source, trial.check) && !(is_first && strcmp(trial.check->name, "agrees") == 0) &&
            (!now->listing->has || now->listing->has(now->interface, trial.check)))
            add_trial(now, now->listing->is_joint ? NULL : name, trial);
    const tk_fixture_entry *own = NULL;
    bool is_bench = checks->tier == 4;
    for (size_t i = 0; (is_bench || is_tier_1(now)) &&
                       (own = tk_fixture_of(now->interface, is_bench ? TK_ENTRY_BENCH : TK_ENTRY_CHECK, i));
         i++) {
        tk_check *check = tk_arena_alloc(&now->list->arena, sizeof *check, 0);
        *check = (tk_check){.name = own->name,
                            .method = method_named(now->interface, own->detail),
                            .origin = own->origin,
                            .tier = checks->tier};
        if (check->method) add_trial(now, name, (tk_trial){source, check, .own = own});
    }
}

static void report(tk_test *t, const void *text) { tk_fail_at(t, (tk_origin){0}, "%s", (const char *)text); }

static bool is_wanted_hook(const tk_suite *suite, const char *name) {
    bool wanted = tk_is_hook_name(name);
    for (size_t i = 0; i < suite->interface->invariant_count; i++)
        wanted |= strcmp(suite->interface->invariants[i].name, name) == 0;
    for (const tk_check *check = suite->checks; check < suite->checks + suite->check_count; check++) {
        wanted |= check->terms && check->terms->assertion && strcmp(check->terms->assertion->name, name) == 0;
        wanted |= check->only_with && strcmp(check->only_with, name) == 0;
    }
    return wanted;
}

/* One fixture serves every tier, and those checks are another program's. */
static bool names_later_tier(const tk_interface *interface, const char *name) {
    static const char *const later[] = {
        "sequences",     "exhaustive",   "laws",         "agrees",       "corpus",      "lawful-corpus",
        "workload",      "linearizable", "schedules",    "scenario",     "recovery",    "hot-path",
        "concurrent-4",  "allocs",       "instructions", "latency",      "percentiles", "round-trip",
        "deterministic", "suffices",     "exact-buffer", "short-buffer", "truncation",  "damage",
        "chunking",      "wire-written", "wire-read",    "traces",       "produced",    "generated"};
    const char *last = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    for (size_t i = 0; i < TK_COUNT(later); i++)
        if (is_named(last, later[i])) return true;
    const tk_fixture_entry *bench = NULL;
    for (size_t i = 0; (bench = tk_fixture_of(interface, TK_ENTRY_BENCH, i)); i++)
        if (strcmp(last, bench->name) == 0) return true;
    return false;
}

static const char *mistake_in(const lister *now, const tk_fixture_entry *entry, size_t *skips) {
    const tk_method *method =
        entry->kind == TK_ENTRY_CHECK || entry->kind == TK_ENTRY_BENCH || entry->kind == TK_ENTRY_SAMPLE
            ? method_named(now->interface, entry->detail)
            : NULL;
    const tk_role *role = method ? tk_callable_role(&method->call, entry->name) : NULL;
    switch (entry->kind) {
    case TK_ENTRY_HOOK:
        return is_wanted_hook(now->suite, entry->name) ? NULL : "is not a hook, and no directive names it";
    case TK_ENTRY_BENCH:
    case TK_ENTRY_CHECK: return method ? NULL : "is a check of a method that the interface lacks";
    case TK_ENTRY_SAMPLE:
        return role && role->passing == TK_PASS_INPUT
                   ? NULL
                   : "is not an input of that method; see 'testkit explain'";
    case TK_ENTRY_SKIP:
        return now->used[(*skips)++] || names_later_tier(now->interface, entry->name)
                   ? NULL
                   : "is not the end of any check's name";
    default: return NULL;
    }
}

/* What a fixture gives in vain would otherwise be lost in silence. */
static void list_mistakes(const lister *now) {
    tk_text text = {0};
    const tk_fixture_entry *entry = NULL;
    for (size_t i = 0, skips = 0; (entry = tk_fixture_at(i)); i++) {
        const char *mistake =
            strcmp(entry->interface, now->interface->name) == 0 ? mistake_in(now, entry, &skips) : NULL;
        if (mistake)
            tk_text_format(&text, "%s%s:%u: '%s' %s", text.length ? "\n" : "", entry->origin.file,
                           entry->origin.line, entry->name, mistake);
        if (mistake && entry->kind == TK_ENTRY_HOOK)
            tk_text_format(&text, "; the hooks are: %s", tk_hook_names());
    }
    if (text.length)
        add_case(
            now, "fixture", NULL, now->suite->checks,
            (tk_case){.origin = now->interface->origin, .run = report, .context = keep(now->list, &text)});
}

static void list_missing_subject(const lister *now) {
    const tk_interface *interface = now->interface;
    tk_text text = {0};
    tk_text_format(&text,
                   "%s:%u: %s has no subject to test; put '//testkit:subject NAME' on a constructor, or "
                   "'TK_SUBJECT(%s, name, %s) { ... }' in a fixture",
                   interface->origin.file, interface->origin.line, interface->name, interface->name,
                   interface->self_type);
    add_case(now, "subjects", NULL, now->suite->checks,
             (tk_case){.origin = interface->origin, .run = report, .context = keep(now->list, &text)});
}

static void list_suite(tk_case_list *list, const void *context) {
    const tk_listing *listing = context;
    const tk_suite *suite = listing->suite;
    const tk_interface *interface = suite->interface;
    size_t skips = 0;
    while (tk_fixture_of(interface, TK_ENTRY_SKIP, skips)) skips++;
    lister now = {list, suite, interface, tk_arena_alloc(&list->arena, skips * sizeof(bool), 0),
                  .listing = listing};
    for (size_t i = 0; i < interface->subject_count; i++)
        list_subject(&now, (tk_source){interface, .subject = &interface->subjects[i]},
                     interface->subjects[i].name);
    const tk_fixture_entry *fixture = NULL;
    for (size_t i = 0; (fixture = tk_fixture_of(interface, TK_ENTRY_SUBJECT, i)); i++)
        list_subject(&now, (tk_source){interface, .fixture = fixture}, fixture->name);
    if (!now.first.interface && interface->self_type)
        list_missing_subject(&now);
    else if (!now.first.interface)
        list_subject(&now, (tk_source){.interface = interface}, NULL);
    if (is_tier_1(&now)) list_mistakes(&now);
}

static const tk_interface **interfaces;
static size_t interface_count;

/* One fixture may serve several programs, so an entry for another interface is no error. */
static void warn_of_strays(tk_case_list *list, const void *context) {
    (void)context;
    if (list->is_repeat) return;
    const tk_fixture_entry *entry = NULL;
    for (size_t i = 0; (entry = tk_fixture_at(i)); i++) {
        bool used = false;
        for (size_t j = 0; j < interface_count; j++)
            used |= strcmp(entry->interface, interfaces[j]->name) == 0;
        if (!used)
            (void)fprintf(stderr, "%s:%u: warning: '%s' is not used: this program has no interface '%s'\n",
                          entry->origin.file, entry->origin.line, entry->name, entry->interface);
    }
}

void tk_listing_register(tk_listing listing) {
    if (!interface_count) tk_cases_register(warn_of_strays, NULL);
    interfaces = tk_own_resize(interfaces, (interface_count + 1) * sizeof(const tk_interface *));
    interfaces[interface_count++] = listing.suite->interface;
    tk_listing *kept = memcpy(tk_own_alloc(sizeof listing, 0), &listing, sizeof listing);
    tk_cases_register(list_suite, kept);
}

void tk_suite_register(const tk_suite *suite) {
    tk_listing_register((tk_listing){suite, "suite", .run = tk_trial_run});
}
