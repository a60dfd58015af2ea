/* Finds a program's commands, and the parser of each, by following calls from main. */
#include "resolve/program_steps.h"

#include "support/words.h"

enum { MAX_COMMAND_DEPTH = 4 };

typedef struct {
    const Frame *frame;
    const Code *call;
} Site;

/* The search from one command's handler. It goes breadth first, and stops at the commands beneath. */
typedef struct {
    ProgramCommand *command;
    GHashTable *seen;
    GHashTable *tables; /* of commands: each belongs to the first that reaches it */
    LIST(const Frame *) frames;
    LIST(Site) calls;
    GHashTable *starts; /* the frame of each command beneath, by its address */
} Search;

ProgramCommand *command_child(ProgramCommand *parent, const char *word, Location at) {
    EACH (child, parent->children)
        if (same(child->word, word)) return child;
    ProgramCommand *child = NEW(ProgramCommand, .word = word, .parent = parent, .at = at);
    PUSH(parent->children, child);
    return child;
}

static bool is_command_word(const char *word) {
    for (const char *c = word; *c; c++)
        if (!g_ascii_isalnum(*c) && (c == word || !strchr("-_.:", *c))) return false;
    return *word;
}

static bool has_words(const Code *code) {
    EACH (part, code->parts)
        if (part->is_words) return true;
    return false;
}

static const Code *row_word(const Code *row) {
    const Code *first = NULL;
    EACH (part, row->parts) {
        if (part->kind != CODE_STRING) continue;
        if (part->field && words_contain("name cmd command verb", part->field)) return part;
        if (!first) first = part;
    }
    return first;
}

static const Code *row_handler(const Frame *frame, const Code *row) {
    const Code *first = NULL;
    EACH (part, row->parts) {
        const Code *function = code_value(frame, part);
        if (function->kind == CODE_FUNCTION && has_words(function)) return function;
        if (function->kind == CODE_FUNCTION && !first) first = function;
    }
    return first;
}

/* Rows of a word and a function: either that takes argv, or the table's name says what it is. */
static bool is_command_table(const Frame *frame, const Code *variable) {
    const Code *table = variable->parts.items[0];
    if (table->kind != CODE_ARRAY) return false;
    EACH (item, table->parts) {
        const Code *row = code_value(frame, item);
        if (row->kind != CODE_RECORD || !row_word(row) || same(row->text, "_GOptionEntry")) continue;
        const Code *handler = row_handler(frame, row);
        if (handler && has_words(handler)) return true;
        bool has_function = handler;
        EACH (part, row->parts) has_function |= part->key && strstr(part->key, "@F@");
        if (has_function && (frame->has_words || frame->caller->has_words) &&
            text_mentions(pool_format("%s %s", variable->text, row->text), "command cmd verb"))
            return true;
    }
    return false;
}

static void add_command(Search *search, const Frame *frame, const char *word, Location at,
                        const Code *handler) {
    ProgramCommand *child = command_child(search->command, word, at);
    if (child->handler || !handler) return;
    child->handler = handler;
    g_hash_table_insert(
        search->starts, child,
        NEW(Frame, .definitions = frame->definitions, .body = handler, .caller = frame, .has_words = true));
}

static void read_command_table(Search *search, const Frame *frame, const Code *table) {
    EACH (item, table->parts) {
        const Code *row = code_value(frame, item), *word = row_word(row);
        if (!word || !is_command_word(word->text)) continue;
        add_command(search, frame, word->text, word->at, row_handler(frame, row));
        ProgramCommand *child = command_child(search->command, word->text, word->at);
        EACH (part, row->parts)
            if (read_option_table(child, frame, code_value(frame, part))) {
                child->parser = "its row of the table";
                child->reads_long_options = true;
            }
    }
}

/* `if (!strcmp(argv[1], "add")) return add(argc - 1, argv + 1);` */
static bool read_command_branch(Search *search, const Frame *frame, const Code *branch) {
    Codes comparisons = {0}, calls = {0};
    code_collect(branch->parts.items[0], CODE_CALL, &comparisons);
    if (comparisons.count) code_collect(branch->parts.items[1], CODE_CALL, &calls);
    bool passes_words = false, is_command = false;
    EACH (call, calls) passes_words |= has_words(call);
    EACH (comparison, comparisons) {
        const char *word = compared_word(frame, comparison);
        if (!passes_words || !word || !is_command_word(word)) continue;
        add_command(search, frame, word, comparison->at, branch->parts.items[1]);
        is_command = true;
    }
    return is_command;
}

static void visit(Search *search, const Frame *frame, const Code *code);

static void visit_definition(Search *search, const Frame *frame, const Code *use, const Code *definition) {
    if (definition->kind == CODE_FUNCTION) {
        const Code *call = use->kind == CODE_CALL ? use : NULL;
        if (g_hash_table_add(search->seen, (gpointer)definition))
            PUSH(search->frames, NEW(Frame, frame->definitions, definition, call, frame,
                                     frame->has_words && call && has_words(call), frame->depth + 1));
    } else if (is_command_table(frame, definition)) {
        if (g_hash_table_add(search->tables, (gpointer)definition))
            read_command_table(search, frame, definition->parts.items[0]);
    } else if (g_hash_table_add(search->seen, (gpointer)definition)) {
        visit(search, frame, definition->parts.items[0]);
    }
}

static void visit(Search *search, const Frame *frame, const Code *code) {
    const Code *definition =
        code->key && code->kind != CODE_FUNCTION ? g_hash_table_lookup(frame->definitions, code->key) : NULL;
    if (code->kind == CODE_CALL) PUSH(search->calls, ((Site){frame, code}));
    if (definition) visit_definition(search, frame, code, definition);
    if (code->kind == CODE_VARIABLE) return;
    bool is_command =
        code->kind == CODE_IF && code->parts.count > 1 && read_command_branch(search, frame, code);
    for (size_t i = 0; i < code->parts.count; i++)
        if (!is_command || i != 1) visit(search, frame, code->parts.items[i]);
}

/* GOption's context is built up by calls, which need not see argv. */
static void read_glib_context(const Search *search) {
    ProgramCommand *command = search->command;
    bool has_help = true;
    EACH (site, search->calls) {
        const char *name = site.call->text;
        const Code *second = code_argument(site.frame, site.call, 1);
        bool is_false = second->kind == CODE_NUMBER && !second->number;
        if (same(name, "g_option_context_add_main_entries") || same(name, "g_option_group_add_entries"))
            read_option_table(command, site.frame, second);
        if (same(name, "g_option_context_set_ignore_unknown_options") && !is_false)
            command->tolerance = "it tells GOption to ignore unknown options";
        has_help &= !same(name, "g_option_context_set_help_enabled") || second->number;
    }
    if (has_help) option_add(command, (ProgramOption){.name = "help"});
}

/* `getopt(argc - 1, argv + 1, ...)`, or `optind = 2`. */
static bool passes_over_a_word(Site site) {
    if (!g_str_has_prefix(site.call->text, "getopt")) return false;
    if (code_argument(site.frame, site.call, 1)->parts.count) return true;
    Codes operations = {0};
    code_collect(site.frame->body, CODE_OTHER, &operations);
    EACH (operation, operations) {
        const Code *const *sides = operation->parts.items;
        if (operation->parts.count == 2 && same(sides[0]->text, "optind") && sides[1]->number > 1 &&
            operation->at.offset < site.call->at.offset)
            return true;
    }
    return false;
}

/* The nearest parser that is handed argv. One further down may serve a single option, or other words. */
static void read_parsers(const Search *search) {
    ProgramCommand *command = search->command;
    const Frame *nearest = NULL;
    EACH (site, search->calls) {
        if (!is_parser(site.call) || !site.frame->has_words) continue;
        if (!nearest) nearest = site.frame;
        if (site.frame->depth > nearest->depth) break;
        if (site.frame != nearest)
            command->doubt =
                pool_format("both %s and %s parse options", nearest->body->text, site.frame->body->text);
        if (!command->parent && !command->children.count && passes_over_a_word(site))
            command->doubt = "its options follow another word";
        read_parser(command, site.frame, site.call);
    }
    if (command->parser && g_str_has_prefix(command->parser, "g_option")) read_glib_context(search);
    EACH (site, search->calls) {
        const char *word = compared_word(site.frame, site.call);
        if (site.frame->depth <= 1 && (same(word, "--help") || same(word, "--version")))
            option_add(command, (ProgramOption){.name = word + 2});
    }
}

static void search_from(ProgramCommand *command, const Frame *start, GHashTable *tables, unsigned depth) {
    Search search = {command, pool_addresses(), tables, .starts = pool_addresses()};
    for (const Frame *frame = start; frame; frame = frame->caller)
        g_hash_table_add(search.seen, (gpointer)frame->body);
    PUSH(search.frames, start);
    for (size_t i = 0; i < search.frames.count; i++)
        visit(&search, search.frames.items[i], search.frames.items[i]->body);
    read_parsers(&search);
    EACH (child, command->children) {
        const Frame *frame = g_hash_table_lookup(search.starts, child);
        if (frame && depth < MAX_COMMAND_DEPTH) search_from(child, frame, tables, depth + 1);
    }
}

ProgramCommand *find_commands(GHashTable *definitions) {
    ProgramCommand *root = NEW(ProgramCommand, .handler = g_hash_table_lookup(definitions, CODE_MAIN));
    if (!root->handler) return root;
    root->at = root->handler->at;
    search_from(root, NEW(Frame, .definitions = definitions, .body = root->handler, .has_words = true),
                pool_addresses(), 1);
    return root;
}
