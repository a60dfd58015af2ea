/* The validator of wire fixtures. The codecs' own checks say what they should be, by updating a copy. */
#include "validate/validator.h"

#include "campaign/files.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/built_tests.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/scratch.h"
#include "validate/sources.h"

#define ADVICE "run 'testkit codec --update-wire'"

enum { ALL_SKIPPED = 77 };

/* The codec, and its subject or "". Empty for any other test. */
static Names parts_of(const BuiltTest *test) {
    return test->wire
               ? pattern_first("^codec/([^/]+)/(?:([^/]+)/)?wire-(?:written|read)(/|$)", test->name).groups
               : (Names){0};
}

/* Lets the checks that use `folder` update `copy`. `active` gets how the fixtures of those that ran begin,
 * and `idle` the same of those that were skipped. */
static bool update(BuiltTests all, const char *folder, const char *copy, Names *active, Names *idle) {
    EACH (test, all.tests) {
        Names parts = parts_of(test),
              command = WORDS("env", "TESTKIT_UPDATE=1", pool_format("TESTKIT_WIRE=%s", copy),
                              pool_format("TESTKIT_ARTIFACTS=%s/.artifacts", copy));
        if (!parts.count || !same(test->wire, folder)) continue;
        EACH (word, test->command)
            if (!same(word, "--strict")) PUSH(command, word);
        Outcome outcome = program_capture(command, NULL);
        if (outcome.status != 0 && outcome.status != ALL_SKIPPED) {
            error_at(NOWHERE, "%s cannot make its fixtures:\n%s%s", test->name, outcome.output->str,
                     outcome.complaint);
            return false;
        }
        Names *list = outcome.status == 0 ? active : idle;
        PUSH(*list, pool_format("%s-%s%s", parts.items[1], parts.items[2], *parts.items[2] ? "-" : ""));
    }
    return true;
}

static bool is_equal(const char *left, const char *right, const char *name) {
    const GString *first = file_text(path_join(left, name)), *second = file_text(path_join(right, name));
    return first && second && g_string_equal(first, second);
}

/* Other bytes than today's may be right, since a codec can promise only to read them. */
static void check_differing(BuiltTests all, const char *folder, Names names) {
    const char *copy = names.count ? scratch_folder() : NULL;
    if (!copy) return;
    EACH (name, names) {
        const GString *bytes = file_read(path_join(folder, name));
        if (!bytes || !file_write(path_join(copy, name), bytes)) return;
    }
    if (!update(all, folder, copy, &(Names){0}, &(Names){0})) return;
    EACH (name, names)
        if (!is_equal(folder, copy, name))
            finding_at((Spot){.path = path_join(folder, name)},
                       "this fixture is stale; if the format is meant to change, " ADVICE);
}

static size_t check_folder(const Project *project, BuiltTests all, const char *folder) {
    const char *fresh = scratch_folder();
    Names active = {0}, idle = {0}, differing = {0};
    if (!fresh || !update(all, folder, fresh, &active, &idle)) return 0;
    Names wanted = folder_entries(fresh);
    size_t count = wanted.count;
    EACH (name, wanted)
        if (!path_has(folder, name))
            finding_at((Spot){.path = path_join(folder, name)}, "this fixture is missing; " ADVICE);
        else if (!is_equal(folder, fresh, name))
            PUSH(differing, name);
    check_differing(all, folder, differing);
    EACH (codec, built_tests_left_out(project, all)) PUSH(idle, pool_format("%s-", codec));
    EACH (name, folder_entries(folder)) {
        const char *path = path_join(folder, name);
        bool is_unknown = false;
        EACH (start, idle) is_unknown |= g_str_has_prefix(name, start) && !names_contain(active, start);
        if (is_unknown || !g_str_has_suffix(name, ".bin") || names_contain(wanted, name) ||
            !project_owns(project, path))
            continue;
        finding_at((Spot){.path = path}, "this fixture is orphaned: no codec of this build has it");
        count++;
    }
    return count;
}

size_t validate_wire(const Project *project) {
    if (!is_build_tree(project->build_directory)) return 0;
    BuiltTests all = built_tests(project);
    if (all.is_foreign || !built_tests_require(project, all, "codec")) return 0;
    Names folders = {0};
    EACH (test, all.tests)
        if (parts_of(test).count && !names_contain(folders, test->wire)) PUSH(folders, test->wire);
    /* Which program would own another folder is not known until all are built. */
    EACH (path, all.unbuilt.count && is_meson_tree(project->build_directory)
                    ? (Names){0}
                    : project_files(project, ".bin")) {
        const char *folder = path_parent(path);
        const GString *attributes = file_text(path_join(folder, ".gitattributes"));
        if (attributes && g_str_has_prefix(attributes->str, "*.bin binary -ident") &&
            !names_contain(folders, folder))
            PUSH(folders, folder);
    }
    size_t count = 0;
    EACH (folder, folders)
        if (!config_excludes(project->config, folder)) count += check_folder(project, all, folder);
    return count;
}
