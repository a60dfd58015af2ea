/* The validator of numbered SQL migrations. */
#include "validate/validator.h"

#include "config/paths.h"
#include "scan/unit.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/scratch.h"
#include "validate/sources.h"

#include <math.h>

/* From here on a number is a date, and has gaps by nature. */
enum { FIRST_DATE = 19700101 };

typedef struct {
    guint64 number;
    const char *name, *up, *down;
    bool promises_down; /* by `.up.sql` */
} Step;

typedef LIST(Step *) Steps;

static const char *name_of(const char *path) { return strrchr(path, '/') + 1; }

static Names parts_of(const char *path) {
    return pattern_first("^([0-9]{1,18})[-_](.+?)(\\.up|\\.down|)\\.sql$", name_of(path)).groups;
}

static int by_number(const void *left, const void *right) {
    guint64 first = (*(Step *const *)left)->number, second = (*(Step *const *)right)->number;
    return (first > second) - (first < second);
}

/* False if the file cannot be part of the chain. */
static bool add_file(Steps *steps, const char *path) {
    Names parts = parts_of(path);
    if (!parts.count) {
        finding_at((Spot){.path = path},
                   "a migration is named NNN-name.sql, NNN-name.up.sql or NNN-name.down.sql");
        return true;
    }
    guint64 number = g_ascii_strtoull(parts.items[1], NULL, 10);
    Step *step = NULL;
    EACH (known, *steps)
        if (known->number == number) step = known;
    if (!step) PUSH(*steps, step = NEW(Step, .number = number, .name = parts.items[2]));
    const char **slot = same(parts.items[3], ".down") ? &step->down : &step->up;
    if (*slot || !same(step->name, parts.items[2])) {
        finding_at((Spot){.path = path}, "%s has this number too", name_of(step->up ? step->up : step->down));
        return false;
    }
    *slot = path;
    step->promises_down |= same(parts.items[3], ".up");
    return true;
}

static void check_order(Steps steps) {
    bool has_downs = false;
    EACH (step, steps) has_downs |= step->down != NULL;
    guint64 next = 1;
    EACH (step, steps) {
        Spot at = {.path = step->up ? step->up : step->down};
        if (step->number > next && step->number < FIRST_DATE)
            finding_at(at, "there is a gap before this migration: number %" G_GUINT64_FORMAT " is missing",
                       next);
        next = step->number + 1;
        if (!step->up) finding_at(at, "this down file has no up file");
        if (!step->down && (has_downs || step->promises_down))
            finding_at(at, "this migration has no down file");
    }
}

/* -safe refuses whatever would reach beyond the database, such as .shell. */
static bool apply(const char *database, const char *path) {
    const GString *text = file_text(path);
    if (!text) return error_at(NOWHERE, "cannot read '%s'", path), false;
    /* goose, dbmate and sql-migrate keep the way down in the same file. */
    Match down = pattern_first("(?i)^-- *(\\+goose |\\+migrate |migrate:)down\\b", text->str);
    if (down.groups.count) text = g_string_append_len(pool_text(), text->str, (gssize)down.offset);
    /* VACUUM changes no content, and safe mode refuses it since it attaches a file. */
    GString *script = g_string_append_len(pool_text(), text->str, (gssize)text->len);
    EACH (vacuum, pattern_all("(?i)(^|;)[ \\t]*\\KVACUUM( +main)?(?=\\s*(;|\\z))", script->str))
        memset(script->str + vacuum.offset, ' ', strlen(vacuum.groups.items[0]));
    Outcome outcome = program_capture(WORDS("sqlite3", "-init", "/dev/null", "-safe", "-batch", "-bail",
                                            "-cmd", "PRAGMA synchronous=OFF", database),
                                      script);
    if (outcome.status == 0) return true;
    if (outcome.status == NOT_STARTED) {
        error_at(NOWHERE, "migration needs sqlite3, which cannot be run; install the package sqlite3");
        return false;
    }
    Names said = pattern_first("line ([0-9]+): (.*)", outcome.complaint).groups;
    finding_at((Spot){path, said.count ? (unsigned)g_ascii_strtoull(said.items[1], NULL, 10) : 0, 0},
               "SQLite refuses this: %s; for another database, set 'dialect' in 'validate.migrations'",
               said.count ? said.items[2] : outcome.complaint);
    return false;
}

static void apply_chain(Steps steps) {
    const char *folder = scratch_folder();
    if (!folder) return;
    const char *database = path_join(folder, "chain.db");
    EACH (step, steps)
        if (!step->up || !apply(database, step->up)) return;
    for (size_t left = steps.count; left; left--)
        if (!steps.items[left - 1]->down || !apply(database, steps.items[left - 1]->down)) return;
}

/* A header has no flags of its own, so it gets those of the first source with which it compiles. */
static Unit *parse_file(const char *path, Sources sources) {
    EACH (source, sources)
        if (same(source->path, path)) return unit_try_parse(path, source->compilation->flags);
    Unit *unit = NULL;
    GHashTable *tried = pool_names();
    EACH (source, sources)
        if (!unit && g_hash_table_add(tried, (gpointer)names_join(source->compilation->flags, " ")))
            unit = unit_try_parse(path, source->compilation->flags);
    return unit ? unit : unit_try_parse(path, (Names){0});
}

static void check_constant(const Project *project, const char *name, const Step *last) {
    Sources sources = project_sources(project);
    bool is_found = false;
    EACH (path, words_plus(project_files(project, ".h"), project_files(project, ".c"))) {
        const GString *text = project_is_test(project, path) ? NULL : file_text(path);
        if (!text ||
            !pattern_first(pool_format("define\\s+%s\\b|\\b%s\\s*=[^=]", name, name), text->str).groups.count)
            continue;
        Unit *unit = parse_file(path, sources);
        Declaration *constant = unit ? unit_find_macro(unit, name) : NULL;
        if (unit && !constant) constant = unit_find(unit, name);
        long double value = constant ? *unit_evaluate(unit, WORDS(name)) : NAN;
        if (!constant || isnan(value)) continue;
        is_found = true;
        if (value != (long double)last->number)
            finding_at((Spot){constant->at.file ? path_real(constant->at.file->path) : path,
                              constant->at.file ? location_line(constant->at) : 0, 0},
                       "%s is %.0Lf, but the last migration is number %" G_GUINT64_FORMAT, name, value,
                       last->number);
    }
    if (!is_found)
        finding_at((Spot){.path = project->config->path}, "no C file that compiles defines the constant %s",
                   name);
}

static size_t check_folder(const Project *project, const Migrations *settings, const char *folder,
                           Names files) {
    Steps steps = {0};
    bool is_chain = true;
    EACH (path, files)
        if (same(path_parent(path), folder)) is_chain &= add_file(&steps, path);
    if (!steps.count) {
        finding_at((Spot){.path = project->config->path}, "there is no migration in '%s'",
                   settings->directory);
        return 0;
    }
    qsort((void *)steps.items, steps.count, sizeof *steps.items, by_number);
    check_order(steps);
    if (settings->constant) check_constant(project, settings->constant, steps.items[steps.count - 1]);
    if (is_chain &&
        (!settings->dialect || g_ascii_strncasecmp(settings->dialect, "sqlite", strlen("sqlite")) == 0))
        apply_chain(steps);
    return steps.count;
}

size_t validate_migration(const Project *project) {
    Names files = project_files(project, ".sql"), done = {0};
    size_t count = 0;
    EACH (settings, project->config->migrations) {
        const char *folder = path_real(path_join(project->config->directory, settings->directory));
        PUSH(done, folder);
        count += check_folder(project, settings, folder, files);
    }
    EACH (path, files) {
        const char *folder = path_parent(path);
        if (!same(name_of(folder), "migrations") || !parts_of(path).count || names_contain(done, folder))
            continue;
        PUSH(done, folder);
        count += check_folder(project, &(Migrations){.directory = folder}, folder, files);
    }
    return count;
}
