/* Finds the error codes of the headers in `sentinel-no-overlap-with`. */
#include "resolve/constants.h"

#include "scan/flags.h"
#include "support/diagnostic.h"
#include "support/words.h"

static const char *locate(const Unit *unit, const Argument *named) {
    const char *written = argument_text(named);
    if (g_path_is_absolute(written)) return g_file_test(written, G_FILE_TEST_IS_REGULAR) ? written : NULL;
    Names directories = {0};
    PUSH(directories, pool_take(g_path_get_dirname(named->at.file->path)));
    EACH (directory, flags_include_directories(unit_flags(unit))) PUSH(directories, directory);
    EACH (directory, directories) {
        const char *path = pool_format("%s/%s", directory, written);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return pool_take(g_canonicalize_filename(path, NULL));
    }
    return NULL;
}

/* A header that includes the group's own sees its codes too. */
static void take_codes(Neighbour *neighbour, const Group *theirs, const Group *ours) {
    EACH (constant, theirs->constants) {
        const char *name = constant->declaration->name;
        bool is_ours = false;
        EACH (own, ours->constants) is_ours |= same(own->declaration->name, name);
        if (constant->role <= CONSTANT_UNKNOWN && !is_ours) PUSH(neighbour->codes, name);
    }
}

static void take_plain(Neighbour *neighbour, Declarations members, const Group *ours) {
    Group theirs = {.generator = DIRECTIVE_SENTINEL};
    EACH (member, members) PUSH(theirs.constants, NEW(Constant, .declaration = member));
    infer_constant_roles(&theirs);
    take_codes(neighbour, &theirs, ours);
}

static Declarations with_prefix(Unit *unit, const char *prefix, const Unit *own) {
    Declarations found = {0};
    EACH (macro, unit_integer_macros(unit, prefix))
        if (!g_str_has_suffix(macro->name, "_H") &&
            (macro->at.file == unit_header(unit) || !same(macro->at.file->path, unit_header(own)->path)))
            PUSH(found, macro);
    return found;
}

/* The enums of the header itself that are named for errors. */
static void take_likely_enums(Neighbour *neighbour, Unit *unit, const Group *ours) {
    GHashTable *taken = pool_addresses();
    EACH (declaration, unit_declarations(unit)) {
        if (declaration->at.file != unit_header(unit) ||
            (declaration->kind != DECLARATION_TYPEDEF && declaration->kind != DECLARATION_ENUM))
            continue;
        const CType *type = ctype_resolve(declaration_type(declaration));
        if (type->kind == CTYPE_ENUM &&
            g_regex_match_simple("(^|_)(err|errors?|errno|errcode|status|result)(_|$)",
                                 snake_case(declaration->name), 0, 0) &&
            g_hash_table_add(taken, type->declaration))
            take_plain(neighbour, declaration_members(type->declaration), ours);
    }
}

static void read_codes(Neighbour *neighbour, Unit *unit, const Argument *prefix, const Unit *own,
                       const Group *ours) {
    bool is_errno = same(argument_text(neighbour->named), "errno.h");
    if (prefix || is_errno) {
        take_plain(neighbour, with_prefix(unit, prefix ? prefix->text : "E", own), ours);
        return;
    }
    Header *header = header_read(unit);
    EACH (theirs, groups_described(header, DIRECTIVE_SENTINEL)) {
        if (theirs->at.file != unit_header(unit)) continue;
        resolve_group_members(header, theirs);
        if (theirs->constants.count) resolve_constant_roles(header, theirs);
        take_codes(neighbour, theirs, ours);
    }
    if (!neighbour->codes.count) take_likely_enums(neighbour, unit, ours);
}

static void add_neighbour(Header *header, Group *group, const Directive *directive, const Argument *named) {
    const char *path = locate(header->unit, named);
    if (!path) {
        error_at(named->at, "cannot find '%s' beside this header or on the include path",
                 argument_text(named));
        return;
    }
    Unit *unit = unit_parse(path, unit_flags(header->unit));
    if (!unit) return;
    Neighbour *neighbour = NEW(Neighbour, .named = named, .path = path, .files = unit_file_paths(unit),
                               .is_included = names_contain(unit_file_paths(header->unit), path));
    read_codes(neighbour, unit, directive_keyed(directive, "macros"), header->unit, group);
    if (!neighbour->codes.count)
        error_at(
            named->at,
            "found no other error codes in '%s'; add macros=PREFIX, or name a header or a sidecar with a "
            "'sentinel' directive for them",
            argument_text(named));
    PUSH(group->neighbours, neighbour);
}

void resolve_neighbours(Header *header, Group *group) {
    if (group->generator != DIRECTIVE_SENTINEL) return;
    EACH (directive, group->directives) {
        if (directive->id != DIRECTIVE_SENTINEL_NO_OVERLAP_WITH) continue;
        EACH (named, directive->arguments)
            if (!named->key) add_neighbour(header, group, directive, named);
    }
}
