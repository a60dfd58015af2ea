/* The validator of .proto files: their committed C, and the numbers that old data relies on. */
#include "validate/validator.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/history.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/proto_schema.h"
#include "validate/scratch.h"
#include "validate/sources.h"

typedef struct {
    const Project *project;
    const char *scratch;
    const char *revision, *old_tree; /* NULL without history */
} Sync;

/* Compiles `name`, which is below `root` in `tree`. Imports are looked for from `root` upwards. */
static Outcome protoc(const Sync *sync, const char *tree, const char *root, const char *name,
                      const char *output) {
    const Config *config = sync->project->config;
    Names command = WORDS("protoc-c", output);
    for (const char *at = root; at && (same(at, tree) || path_within(at, tree)); at = path_parent(at))
        PUSH(command, pool_format("-I%s", at));
    EACH (written, config->proto_paths) {
        const char *path = path_real(path_join(config->directory, written)),
                   *below = path_within(path, sync->project->source_directory);
        if (below && path_has(tree, below)) PUSH(command, pool_format("-I%s", path_join(tree, below)));
        PUSH(command, pool_format("-I%s", path));
    }
    PUSH(command, path_join(root, name));
    return program_capture(command, NULL);
}

static bool has_compiled(Outcome outcome, const char *proto, const char *name) {
    if (outcome.status == 0) return true;
    if (outcome.status == NOT_STARTED) {
        error_at(NOWHERE,
                 "proto-sync needs protoc-c, which cannot be run; install the package protobuf-c-compiler");
        return false;
    }
    Names said = pattern_first(pool_format("^%s:([0-9]+):[0-9]+: (?!warning)(.*)", pattern_literal(name)),
                               outcome.complaint)
                     .groups;
    finding_at((Spot){proto, said.count ? (unsigned)g_ascii_strtoull(said.items[1], NULL, 10) : 0, 0},
               "protoc-c refuses this: %s", said.count ? said.items[2] : outcome.complaint);
    return false;
}

/* The line at which they first differ, or zero. The guards that name protoc-c's version do not count. */
static unsigned first_difference(const char *present, const char *wanted) {
    g_auto(GStrv) left = g_strsplit(present, "\n", -1);
    g_auto(GStrv) right = g_strsplit(wanted, "\n", -1);
    unsigned line = 0;
    for (; left[line] && right[line]; line++) {
        bool is_guard = strstr(left[line], "PROTOBUF_C_") && strstr(right[line], "PROTOBUF_C_") &&
                        *right[line] == '#' && strstr(right[line], "_VERSION");
        if (!is_guard && !same(g_strchomp(left[line]), g_strchomp(right[line]))) break;
    }
    return left[line] || right[line] ? line + 1 : 0;
}

/* Of several files with that name, the one whose path starts most like the output's. */
static const char *proto_for(const char *output, const char *name, Names protos) {
    const char *best = NULL;
    size_t longest = 0;
    EACH (proto, protos) {
        size_t shared = 0;
        while (proto[shared] && proto[shared] == output[shared]) shared++;
        if (shared <= longest || !g_str_has_suffix(proto, pool_format("/%s", name))) continue;
        best = proto;
        longest = shared;
    }
    return best;
}

static bool check_output(const Sync *sync, const char *output, Names protos) {
    const GString *present = file_text(output);
    Names origin =
        pattern_first("^/\\* Generated from: (.+)\\.proto \\*/", present ? present->str : "").groups;
    if (!present || !origin.count) return false;
    const char *name = pool_format("%s.proto", origin.items[1]), *proto = proto_for(output, name, protos);
    if (!proto)
        return finding_at((Spot){.path = output}, "this was generated from %s, which the project lacks",
                          name),
               true;
    const char *root = path_real(pool_span(proto, strlen(proto) - strlen(name)));
    if (!has_compiled(protoc(sync, sync->project->source_directory, root, name,
                             pool_format("--c_out=%s", sync->scratch)),
                      proto, name))
        return true;
    const GString *wanted =
        file_text(pool_format("%s/%s.pb-c%s", sync->scratch, origin.items[1], strrchr(output, '.')));
    unsigned line = first_difference(present->str, wanted ? wanted->str : "");
    if (line)
        finding_at((Spot){output, line, 0}, "this is not what protoc-c makes of %s; generate it again", name);
    return true;
}

static Outcome describe(const Sync *sync, const char *tree, const char *proto, ProtoTypes *types) {
    const char *file = path_join(sync->scratch, "descriptors");
    Outcome outcome =
        protoc(sync, tree, path_parent(proto), strrchr(proto, '/') + 1, pool_format("-o%s", file));
    const GString *bytes = outcome.status == 0 ? file_text(file) : NULL;
    if (bytes) *types = proto_types(bytes);
    return outcome;
}

/* Of the field, or else of its type. */
static Spot spot_in(const char *proto, const char *type, const char *field) {
    const GString *text = file_text(proto);
    if (!text) return (Spot){.path = proto};
    const char *dot = strrchr(type, '.');
    size_t start =
        pattern_first(pool_format("\\b(message|enum)\\s+%s\\s*\\{", dot ? dot + 1 : type), text->str).offset;
    if (field) start += pattern_first(pool_format("\\b%s\\s*=", field), text->str + start).offset;
    return (Spot){proto, line_at(text->str, start), 0};
}

static void check_field(const Sync *sync, const char *proto, const ProtoType *type, ProtoField old) {
    bool is_held = false;
    EACH (field, type->fields) {
        is_held |= field.number == old.number;
        if (!same(field.name, old.name) || field.number == old.number) continue;
        finding_at(spot_in(proto, type->name, old.name),
                   "%s.%s is number %" G_GINT64_FORMAT ", but was %" G_GINT64_FORMAT " at %s", type->name,
                   old.name, field.number, old.number, sync->revision);
        return;
    }
    EACH (range, type->reserved) is_held |= range.first <= old.number && old.number <= range.last;
    if (!is_held)
        finding_at(spot_in(proto, type->name, NULL),
                   "%s.%s was removed since %s; add 'reserved %" G_GINT64_FORMAT ";'", type->name, old.name,
                   sync->revision, old.number);
}

static void check_numbers(const Sync *sync, const char *proto) {
    const char *tree = sync->project->source_directory,
               *old = path_join(sync->old_tree, path_within(proto, tree));
    const GString *before = file_text(old), *now = file_text(proto);
    ProtoTypes old_types = {0}, types = {0};
    if (!before || !now || g_string_equal(before, now) ||
        !has_compiled(describe(sync, tree, proto, &types), proto, strrchr(proto, '/') + 1))
        return;
    Outcome earlier = describe(sync, sync->old_tree, old, &old_types);
    if (earlier.status != 0)
        finding_at((Spot){.path = proto}, "this cannot be compared, since protoc-c refuses it at %s: %s",
                   sync->revision, earlier.complaint);
    EACH (old_type, old_types)
        EACH (type, types)
            if (same(type->name, old_type->name))
                EACH (field, old_type->fields) check_field(sync, proto, type, field);
}

size_t validate_proto_sync(const Project *project) {
    Names protos = project_files(project, ".proto"),
          outputs = words_plus(project_files(project, ".pb-c.c"), project_files(project, ".pb-c.h"));
    Sync sync = {project, .scratch = protos.count || outputs.count ? scratch_folder() : NULL};
    if (!sync.scratch) return 0;
    size_t count = 0;
    EACH (output, outputs) count += check_output(&sync, output, protos);
    sync.revision = history_last_tag(project);
    if (!sync.revision && history_has_commit(project)) sync.revision = "HEAD";
    if (sync.revision) sync.old_tree = history_checkout(project, sync.revision, WORDS(".proto"));
    if (!sync.old_tree) return count;
    EACH (proto, protos) check_numbers(&sync, proto);
    return count + protos.count;
}
