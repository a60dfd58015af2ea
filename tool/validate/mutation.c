/* The validator that holds each layer to the shares of its mutants that the tests reach and kill. */
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/git.h"
#include "validate/shares.h"
#include "validate/trials.h"

#include <stdio.h>

enum { FORMAT_VERSION = 1 };

#define HEAD "testkit mutation"
#define FATE_LETTERS "?ktsur" /* in the order of Fate */

typedef struct {
    guint64 first, count;
} Hunk;

typedef LIST(Hunk) Hunks;

/* The lines that differ from the commit: all, of a file that git does not track. */
static Hunks changed_lines(const char *root, const char *commit, const char *path) {
    Hunks hunks = {0};
    const char *name = path_within(path, root);
    if (!git_files(root, WORDS("--", name)).count) {
        PUSH(hunks, ((Hunk){1, G_MAXUINT}));
        return hunks;
    }
    Outcome diff = program_capture(
        git_command(root, WORDS("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "-U0",
                                "--inter-hunk-context=0", commit, "--", name)),
        NULL);
    if (diff.status) error_at(NOWHERE, "git cannot compare '%s': %s", name, diff.complaint);
    for (const char *at = diff.output->str; (at = strstr(at, "\n@@ -")) && (at = strchr(at, '+'));) {
        char *rest = NULL;
        guint64 first = g_ascii_strtoull(at + 1, &rest, 10);
        PUSH(hunks, ((Hunk){first, *rest == ',' ? g_ascii_strtoull(rest + 1, NULL, 10) : 1}));
    }
    return hunks;
}

static Mutants only_changed(const Project *project, Mutants all) {
    Mutants chosen = {0};
    const char *root = git_root(project->source_directory), *revision = project->mutation.changed;
    if (!root) return chosen;
    Outcome base =
        program_capture(git_command(root, WORDS("merge-base", "--end-of-options", revision, "HEAD")), NULL);
    if (base.status) {
        error_at(NOWHERE, "git finds no commit that '%s' and HEAD share; fetch it, with its history",
                 revision);
        return chosen;
    }
    const Original *file = NULL;
    Hunks hunks = {0};
    EACH (mutant, all) {
        if (mutant->file != file)
            hunks = changed_lines(root, g_strchomp(base.output->str), mutant->file->path);
        file = mutant->file;
        EACH (hunk, hunks)
            if (mutant->at.line >= hunk.first && mutant->at.line - hunk.first < hunk.count)
                PUSH(chosen, mutant);
    }
    return chosen;
}

static Mutants share_of(Mutants all, unsigned shard, unsigned shards) {
    Mutants share = {0};
    for (size_t i = shard - 1; i < all.count; i += shards) PUSH(share, all.items[i]);
    return share;
}

static const char *name_of(const Project *project, const Mutant *mutant) {
    return path_within(mutant->file->path, project->source_directory);
}

/* The same in every checkout of the same code. */
static const char *fingerprint_of(const Project *project, Mutants all) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    GHashTable *summed = pool_addresses();
    EACH (mutant, all) {
        bool is_first = g_hash_table_add(summed, (gpointer)mutant->file);
        const char *text = pool_format("%s%s:%u:%s\n", is_first ? mutant->file->text->str : "",
                                       name_of(project, mutant), mutant->start, mutant->replacement);
        g_checksum_update(sum, (const guchar *)text, -1);
    }
    return pool_string(g_checksum_get_string(sum));
}

static const char *shard_path(const Project *project, unsigned shard, unsigned shards) {
    return pool_format("%s/testkit-mutation-%u-of-%u.ini", project->build_directory, shard, shards);
}

static void write_shard(const Project *project, Mutants all, Mutants share) {
    const char *path = shard_path(project, project->mutation.shard, project->mutation.shards);
    GString *fates = pool_text();
    EACH (mutant, share) g_string_append_c(fates, FATE_LETTERS[mutant->fate]);
    const char *text = pool_format("[" HEAD "]\nversion=%d\nmutants=%s\nfates=%s\n", FORMAT_VERSION,
                                   fingerprint_of(project, all), fates->str);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(path, text, -1, &error))
        (void)printf("mutation: wrote %s; --merge %u judges the shards together\n", path,
                     project->mutation.shards);
    else
        error_at(NOWHERE, "%s", error->message);
}

static const char *read_shard(const char *path, const char *fingerprint, Mutants share) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL)) return "is missing or damaged";
    if (g_key_file_get_integer(file, HEAD, "version", NULL) != FORMAT_VERSION) return "is of another version";
    g_autofree char *mutants = g_key_file_get_value(file, HEAD, "mutants", NULL);
    g_autofree char *fates = g_key_file_get_value(file, HEAD, "fates", NULL);
    if (!same(mutants, fingerprint)) return "is for other code, or another --changed";
    if (!fates || strlen(fates) != share.count || strspn(fates, &FATE_LETTERS[FATE_KILLED]) != share.count)
        return "is damaged";
    for (size_t i = 0; i < share.count; i++)
        share.items[i]->fate = (Fate)strcspn(FATE_LETTERS, pool_span(fates + i, 1));
    return NULL;
}

static bool read_shards(const Project *project, Mutants all) {
    const char *fingerprint = fingerprint_of(project, all), *problem = NULL;
    for (unsigned shard = 1, shards = project->mutation.shards; !problem && shard <= shards; shard++) {
        const char *path = shard_path(project, shard, shards);
        problem = read_shard(path, fingerprint, share_of(all, shard, shards));
        if (problem) error_at(NOWHERE, "'%s' %s", path, problem);
    }
    return !problem;
}

static Mutants in_layer(const Project *project, Mutants all, const Layer *layer) {
    Mutants own = {0};
    EACH (mutant, all)
        if (config_layer_of(project->config, mutant->file->path) == layer) PUSH(own, mutant);
    return own;
}

static bool is_alive(const Mutant *mutant) {
    return mutant->fate == FATE_SURVIVED || mutant->fate == FATE_UNREACHED;
}

/* It is a finding where it helps to fail its layer. A line that no test reaches is told once. */
static void show(const Project *project, const Mutant *mutant, bool is_finding, GHashTable *told) {
    bool survived = mutant->fate == FATE_SURVIVED, is_waived = finding_is_waived(mutant->at);
    const char *line = pool_format("%s:%u", name_of(project, mutant), mutant->at.line);
    if (!survived && !g_hash_table_add(told, (gpointer)line)) return;
    const char *message =
        survived ? pool_format("the tests pass with %s", mutant->change) : "no test reaches this";
    if (is_finding || is_waived)
        finding_at(mutant->at, "%s", message);
    else
        remark_at(mutant->at, message);
    if (survived && !is_waived) (void)fputs(mutant_diff(mutant, name_of(project, mutant)), stdout);
}

static void judge(const Project *project, const Layer *layer, Mutants own, bool is_whole) {
    guint64 counts[FATE_COUNT] = {0};
    EACH (mutant, own) counts[mutant->fate] += !(is_alive(mutant) && finding_is_waived(mutant->at));
    guint64 killed = counts[FATE_KILLED] + counts[FATE_TIMED_OUT], reached = killed + counts[FATE_SURVIVED];
    Share efficacy = {killed, reached}, reach = {reached, reached + counts[FATE_UNREACHED]};
    bool is_weak = is_whole && share_falls_short(efficacy, layer->efficacy),
         is_short = is_whole && share_falls_short(reach, layer->reach);
    GHashTable *told = pool_names();
    EACH (mutant, own)
        if (is_alive(mutant)) show(project, mutant, mutant->fate == FATE_SURVIVED ? is_weak : is_short, told);
    (void)printf("mutation: %s: efficacy %s, reach %s; %u timed out, %u did not compile\n", layer->name,
                 share_text(efficacy), share_text(reach), (unsigned)counts[FATE_TIMED_OUT],
                 (unsigned)counts[FATE_REFUSED]);
    if (is_weak)
        finding_at(layer_spot(project, layer),
                   "the tests kill %s of the mutants that they reach in '%s', which needs %s",
                   share_text(efficacy), layer->name, layer->efficacy);
    if (is_short)
        finding_at(layer_spot(project, layer), "the tests reach %s of the mutants of '%s', which needs %s",
                   share_text(reach), layer->name, layer->reach);
}

/* Its mutants would be missing from the shares without a word. */
static void remark_on_unlisted(const Project *project) {
    GHashTable *listed = pool_names();
    EACH (source, project_sources(project)) g_hash_table_add(listed, (gpointer)source->path);
    EACH (path, project_files(project, ".c")) {
        const Layer *layer = project_is_test(project, path) ? NULL : config_layer_of(project->config, path);
        if (layer && (layer->efficacy || layer->reach) && !g_hash_table_contains(listed, path))
            remark_at((Spot){path, 1, 0}, "this file is not in compile_commands.json, so it is not mutated");
    }
}

static bool can_be_copied(const Project *project) {
    if (!is_build_tree(project->build_directory))
        error_at(NOWHERE, "mutation needs a build tree of CMake or Meson; name one with -p");
    else if (same(project->build_directory, project->source_directory))
        error_at(NOWHERE, "mutation needs a build tree that is apart from the sources");
    else
        return true;
    return false;
}

size_t validate_mutation(const Project *project) {
    const MutationChoices *choices = &project->mutation;
    LIST(const Layer *) layers = {0};
    EACH (layer, project->config->layers)
        if (layer->efficacy || layer->reach) PUSH(layers, layer);
    if (!layers.count || !can_be_copied(project)) return 0;
    unsigned earlier = error_count();
    Mutants all = mutants_find(project), chosen = choices->changed ? only_changed(project, all) : all;
    if (error_count() > earlier) return 0;
    remark_on_unlisted(project);
    EACH (layer, layers)
        if (!in_layer(project, all, layer).count)
            finding_at(layer_spot(project, layer), "the layer '%s' has no code to mutate", layer->name);
    Mutants share = choices->shard ? share_of(chosen, choices->shard, choices->shards) : chosen;
    bool is_merging = choices->shards && !choices->shard;
    if (choices->shard) (void)remove(shard_path(project, choices->shard, choices->shards));
    if (is_merging ? !read_shards(project, chosen) : share.count && !mutants_try(project, share)) return 0;
    EACH (layer, layers) judge(project, layer, in_layer(project, share, layer), !choices->shard);
    if (choices->shard) write_shard(project, chosen, share);
    return layers.count;
}
