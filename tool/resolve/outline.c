/* Decides what each directive describes. */
#include "resolve/outline.h"

#include "directive/template.h"
#include "support/diagnostic.h"
#include "support/words.h"

/* Comments that follow each other with no blank line or code between them. */
typedef struct {
    Directives directives;
    const Comment *last;
    bool broken;
} Block;

typedef struct {
    Unit *unit;
    Outline outline;
    GHashTable *by_declaration, *subject_by_declaration;
    const SourceFile *file;
    Draft *interface;
    Draft *open; /* what an `interface`, `subject` or `op` opened, while further directives go to it */
} Reader;

bool is_sidecar(const SourceFile *file) { return file && g_str_has_suffix(file->path, ".tk.h"); }

static bool is_callable(Declaration *declaration) {
    return declaration &&
           (declaration->kind == DECLARATION_FUNCTION ||
            (declaration->kind == DECLARATION_FIELD && ctype_function(declaration_type(declaration))));
}

static unsigned places_of(Declaration *declaration) {
    switch (declaration->kind) {
    case DECLARATION_FUNCTION: return PLACE_METHOD;
    case DECLARATION_FIELD: return is_callable(declaration) ? PLACE_METHOD | PLACE_FIELD : PLACE_FIELD;
    case DECLARATION_MACRO: return PLACE_MACRO;
    case DECLARATION_TYPEDEF:
    case DECLARATION_STRUCT:
    case DECLARATION_UNION:
    case DECLARATION_ENUM:
        return ctype_is(declaration_type(declaration), CTYPE_ENUM) ? PLACE_ENUM : PLACE_INTERFACE;
    default: return 0;
    }
}

static const char *places_text(unsigned places) {
    static const char *const names[] = {"an interface",  "a method", "a subject",
                                        "an enum",       "a macro",  "a struct's data field",
                                        "a command line"};
    Names texts = {0};
    for (size_t bit = 0; bit < G_N_ELEMENTS(names); bit++)
        if (places & 1U << bit) PUSH(texts, names[bit]);
    return names_join(texts, " or ");
}

static Draft *add_draft(Reader *reader, Place place, Declaration *declaration, Location at) {
    Outline *outline = &reader->outline;
    Drafts *list = place == PLACE_INTERFACE ? &outline->interfaces
                   : place == PLACE_METHOD  ? &outline->methods
                   : place == PLACE_SUBJECT ? &outline->subjects
                   : place == PLACE_FIELD   ? &outline->others
                                            : &outline->constants;
    Draft *draft =
        NEW(Draft, .place = place, .declaration = declaration, .interface = reader->interface, .at = at);
    PUSH(*list, draft);
    return draft;
}

/* A function may be declared twice, and a struct beside its typedef. */
static Declaration *identity(const Reader *reader, Declaration *declaration) {
    if (declaration->kind == DECLARATION_FUNCTION) return unit_find(reader->unit, declaration->name);
    if (!(places_of(declaration) & (PLACE_INTERFACE | PLACE_ENUM))) return declaration;
    Declaration *tag = ctype_resolve(declaration_type(declaration))->declaration;
    return tag ? tag : declaration;
}

static Draft *draft_for(Reader *reader, Place place, Declaration *declaration, Location at) {
    Declaration *key = identity(reader, declaration);
    Draft *draft = g_hash_table_lookup(reader->by_declaration, key);
    if (draft && draft->place == place) return draft;
    draft = add_draft(reader, place, declaration, at);
    g_hash_table_insert(reader->by_declaration, key, draft);
    return draft;
}

static void report_unattached(const Directive *directive, const Block *block, const char *wanted) {
    const char *name = directive->spec->name;
    Declaration *found = block->last->declaration;
    if (block->last->declaration_is_off)
        error_at(directive->at,
                 "'%s' is attached to nothing: the declaration below it is switched off; move "
                 "the directive inside the #if",
                 name);
    else if (!found)
        error_at(directive->at, "'%s' is attached to nothing; it describes %s", name, wanted);
    else
        error_at(directive->at, "'%s' describes %s, but stands on the %s '%s'", name, wanted,
                 is_callable(found) ? "method" : declaration_kind_name(found), found->name);
}

static Draft *open_interface(Reader *reader, const Directive *directive, const Block *block) {
    Declaration *below = block->last->declaration;
    bool attached =
        below && places_of(below) == PLACE_INTERFACE &&
        (same(below->name, directive_word(directive)) || (block->last->touches && !is_sidecar(reader->file)));
    Draft *draft = attached ? draft_for(reader, PLACE_INTERFACE, below, directive->at) : NULL;
    if (!draft || directives_find(draft->directives, DIRECTIVE_INTERFACE))
        draft = add_draft(reader, PLACE_INTERFACE, attached ? below : NULL, directive->at);
    draft->at = directive->at;
    return reader->interface = draft;
}

static Draft *open_subject(Reader *reader, const Directive *directive, const Block *block) {
    Declaration *below = block->last->declaration;
    if (below && below->kind != DECLARATION_FUNCTION && below->kind != DECLARATION_VARIABLE) below = NULL;
    if (below && directive->rest && !same(directive->rest, "durable") &&
        !template_mentions(directive->rest, below->name))
        below = NULL;
    if (!below && !directive->rest) {
        report_unattached(directive, block, "a constructor or a variable, unless it has a template");
        return NULL;
    }
    Draft *draft = add_draft(reader, PLACE_SUBJECT, below, directive->at);
    if (below) g_hash_table_insert(reader->subject_by_declaration, below, draft);
    return draft;
}

static bool op_is_attached(const Reader *reader, const Directive *op, const Block *block) {
    Declaration *below = block->last->declaration;
    if (!below || !is_callable(below)) return false;
    if (!op->rest) return true;
    if (is_sidecar(reader->file)) return false;
    if (below->kind == DECLARATION_FIELD || template_mentions(op->rest, below->name)) return true;
    EACH (other, block->directives)
        if (other != op && (other->id == DIRECTIVE_OP || other->id == DIRECTIVE_SUBJECT)) return false;
    return block->last->touches;
}

static Draft *open_method(Reader *reader, const Directive *op, const Block *block) {
    Declaration *below = op_is_attached(reader, op, block) ? block->last->declaration : NULL;
    if (!below && !op->rest) {
        report_unattached(op, block,
                          "a function or a function pointer in a struct, unless it has a template");
        return NULL;
    }
    Draft *draft = below ? draft_for(reader, PLACE_METHOD, below, op->at) : NULL;
    /* With a template, one function can serve as a second method. */
    if (!draft || (op->rest && directives_find(draft->directives, DIRECTIVE_OP))) {
        draft = add_draft(reader, PLACE_METHOD, below, op->at);
        draft->named_by_verb = true;
    }
    draft->named_by_verb |= is_sidecar(reader->file);
    draft->at = op->at;
    return draft;
}

static Draft *described_by(Reader *reader, const Directive *directive, const Block *block) {
    unsigned wanted = directive->spec->places;
    Declaration *below = block->last->declaration;
    Draft *draft = reader->open;
    if (!draft && below) draft = g_hash_table_lookup(reader->subject_by_declaration, below);
    if (!draft && below) draft = g_hash_table_lookup(reader->by_declaration, identity(reader, below));
    if (draft && wanted & draft->place) return draft;
    unsigned fitting = below ? wanted & places_of(below) : 0;
    if (draft)
        error_at(directive->at, "'%s' describes %s, but stands on %s", directive->spec->name,
                 places_text(wanted), places_text(draft->place));
    else if (fitting)
        return draft_for(reader, (Place)(fitting & -fitting), below, directive->at);
    else if (!block->broken)
        report_unattached(directive, block, places_text(wanted));
    return NULL;
}

/* An `enum` or a `sentinel` stands alone if it names what it describes, and `sentinel` may stand on a struct.
 */
static Draft *open_constants(Reader *reader, const Directive *directive, const Block *block) {
    Declaration *below = block->last->declaration;
    bool is_sentinel = directive->id == DIRECTIVE_SENTINEL;
    bool on_struct = is_sentinel && below && places_of(below) == PLACE_INTERFACE &&
                     ctype_is(declaration_type(below), CTYPE_RECORD);
    bool is_attached =
        block->last->touches && below && (on_struct || places_of(below) & directive->spec->places);
    bool stands_alone =
        directive_keyed(directive, "of") ||
        (!is_attached && (directive_keyed(directive, "macros") || directive_keyed(directive, "range")));
    if (stands_alone || on_struct)
        return reader->open = add_draft(reader, PLACE_ENUM, stands_alone ? NULL : below, directive->at);
    reader->open = NULL;
    return described_by(reader, directive, block);
}

static void take_directive(Reader *reader, const Directive *directive, const Block *block) {
    Draft *draft = NULL;
    switch (directive->id) {
    case DIRECTIVE_SINGLE_OWNER: return; /* a validator reads it */
    case DIRECTIVE_BYTES:
    case DIRECTIVE_LENGTH:
    case DIRECTIVE_TYPE: PUSH(reader->outline.types, directive); return;
    case DIRECTIVE_INTERFACE: draft = reader->open = open_interface(reader, directive, block); break;
    case DIRECTIVE_SUBJECT: draft = reader->open = open_subject(reader, directive, block); break;
    case DIRECTIVE_OP: draft = reader->open = open_method(reader, directive, block); break;
    case DIRECTIVE_ENUM:
    case DIRECTIVE_SENTINEL: draft = open_constants(reader, directive, block); break;
    default: draft = described_by(reader, directive, block);
    }
    if (!draft) return;
    draft->broken |= block->broken;
    PUSH(draft->directives, directive);
}

static void take_block(Reader *reader, const Block *block) {
    const Comment *last = block->last;
    if (!last || (!block->directives.count && !block->broken)) return;
    if (last->at.file != reader->file) reader->open = reader->interface = NULL;
    reader->file = last->at.file;
    /* In a sidecar, an `op` or a `subject` stays open across blank lines. */
    bool on_declaration = last->declaration && last->touches;
    bool stays_open =
        reader->open && reader->open->place != PLACE_INTERFACE && is_sidecar(reader->file) && !on_declaration;
    if (!stays_open) reader->open = NULL;
    if (block->broken && !is_callable(last->declaration)) {
        reader->outline.unreliable = true;
        return;
    }
    if (block->broken) draft_for(reader, PLACE_METHOD, last->declaration, last->at)->broken = true;
    EACH (directive, block->directives) take_directive(reader, directive, block);
}

static void report_lone_skip(const Draft *draft) {
    EACH (directive, draft->directives)
        if (directive->id != DIRECTIVE_SKIP) return;
    if (draft->directives.count)
        error_at(draft->at, "'skip' stands on the %s '%s', which has no 'enum' or 'sentinel' directive",
                 declaration_kind_name(draft->declaration), draft->declaration->name);
}

Outline outline_read(Unit *unit) {
    Reader reader = {unit, .by_declaration = pool_addresses(), .subject_by_declaration = pool_addresses()};
    Block block = {0};
    Comments comments = unit_comments(unit);
    EACH (comment, comments) {
        if (!comment->continues) {
            take_block(&reader, &block);
            block = (Block){0};
        }
        block.last = comment;
        Directives found = directives_in_comment(comment->at, comment->length, &block.broken);
        EACH (directive, found) PUSH(block.directives, directive);
    }
    take_block(&reader, &block);
    Outline *outline = &reader.outline;
    const Drafts all[] = {outline->interfaces, outline->methods, outline->subjects, outline->constants,
                          outline->others};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        EACH (draft, all[i]) directives_check_composition(draft->directives);
    EACH (draft, outline->constants) report_lone_skip(draft);
    return *outline;
}
