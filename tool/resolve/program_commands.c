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

/* A function that the row names, and no source defines. */
static const Code *row_declaration(const Code *row) {
    EACH (part, row->parts)
        if (part->kind == CODE_REFERENCE && g_str_has_prefix(part->key, CODE_EXTERNAL "F@")) return part;
    return NULL;
}

/* The row's reference to a table of further rows like itself, or NULL. */
static const Code *row_table(const Frame *frame, const Code *row) {
    EACH (part, row->parts) {
        const Code *table = code_value(frame, part);
        if (part->kind == CODE_REFERENCE && table->kind == CODE_ARRAY && table->parts.count &&
            same(code_value(frame, table->parts.items[0])->text, row->text))
            return part;
    }
    return NULL;
}

/* Rows of a word and a function: either that takes argv, or the table's name says what it is. Or rows that
 * lead to such a table. */
static bool is_command_table(const Frame *frame, const Code *variable, unsigned depth) {
    const Code *table = variable->parts.items[0];
    if (table->kind != CODE_ARRAY || depth == MAX_COMMAND_DEPTH) return false;
    EACH (item, table->parts) {
        const Code *row = code_value(frame, item);
        if (row->kind != CODE_RECORD || !row_word(row) || same(row->text, "_GOptionEntry")) continue;
        const Code *handler = row_handler(frame, row), *beneath = row_table(frame, row);
        if (handler && has_words(handler)) return true;
        if ((handler || row_declaration(row)) && (frame->has_words || frame->caller->has_words) &&
            text_mentions(pool_format("%s %s", variable->text, row->text), "command cmd verb"))
            return true;
        if (beneath) beneath = g_hash_table_lookup(frame->definitions, beneath->key);
        if (beneath && is_command_table(frame, beneath, depth + 1)) return true;
    }
    return false;
}

/* Where the search for a command begins: at its handler, at a table of the commands beneath it, or both. */
typedef struct {
    const Code *handler, *function, *table;
} Entry;

static ProgramCommand *add_command(Search *search, const Frame *frame, const char *word, Location at,
                                   Entry entry) {
    ProgramCommand *child = command_child(search->command, word, at);
    if (child->handler) return child;
    child->handler = entry.handler;
    child->function = entry.function;
    if (entry.handler || entry.table)
        g_hash_table_insert(search->starts, child,
                            NEW(Frame, .definitions = frame->definitions,
                                .body = entry.handler ?: entry.table, .caller = frame, .has_words = true,
                                .table = entry.table));
    return child;
}

static void read_command_table(Search *search, const Frame *frame, const Code *table) {
    EACH (item, table->parts) {
        const Code *row = code_value(frame, item), *word = row_word(row);
        if (!word || !is_command_word(word->text)) continue;
        const Code *handler = row_handler(frame, row);
        ProgramCommand *child =
            add_command(search, frame, word->text, word->at,
                        (Entry){handler, handler ?: row_declaration(row), row_table(frame, row)});
        EACH (part, row->parts)
            if (read_option_table(child, frame, code_value(frame, part))) {
                child->parser = "its row of the table";
                child->reads_long_options = true;
            }
    }
}

/* The program's function that the branch calls: one that is named after the word, or else one that takes
 * argv, or else its only call. */
static const Code *function_of_branch(const Frame *frame, Codes calls, const char *word) {
    const Code *found = NULL;
    EACH (call, calls) {
        const Code *function = call->key ? g_hash_table_lookup(frame->definitions, call->key) : NULL;
        if (function && text_has_word(function->text, word)) return function;
        if (function && !text_mentions(function->text, "usage") && (has_words(call) || calls.count == 1))
            found = function;
    }
    return found;
}

/* Whether it is the word after those of the command. A branch has the argv of the function around it. */
static bool is_next_word(const Search *search, const Frame *frame, Comparison comparison) {
    if (!comparison.word || !is_command_word(comparison.word)) return false;
    if (!comparison.index || same(comparison.index->text, "optind")) return true;
    long long next = 1;
    for (const ProgramCommand *command = search->command;
         frame->body->kind != CODE_FUNCTION && command->parent; command = command->parent)
        next++;
    return comparison.index->kind == CODE_NUMBER && comparison.index->number == next;
}

/* A single word, such as `stdin` or `help`, may be a special operand. */
static bool chooses_among_words(const Search *search, const Frame *frame) {
    Codes calls = {0};
    const char *first = NULL;
    code_collect(frame->body, CODE_CALL, &calls);
    EACH (call, calls) {
        Comparison comparison = read_comparison(frame, call);
        if (!is_next_word(search, frame, comparison) || words_contain("help version", comparison.word))
            continue;
        if (first && !same(first, comparison.word)) return true;
        first = comparison.word;
    }
    return false;
}

/* `if (!strcmp(argv[1], "add")) return add(argc - 1, argv + 1);` */
static bool read_command_branch(Search *search, const Frame *frame, const Code *branch) {
    Codes comparisons = {0}, calls = {0};
    const Code *body = branch->parts.items[1];
    code_collect(branch->parts.items[0], CODE_CALL, &comparisons);
    if (comparisons.count) code_collect(body, CODE_CALL, &calls);
    bool passes_words = false, is_command = false;
    EACH (call, calls) passes_words |= has_words(call);
    EACH (call, comparisons) {
        Comparison comparison = read_comparison(frame, call);
        if (!comparison.word || !is_command_word(comparison.word)) continue;
        if (!passes_words && !(is_next_word(search, frame, comparison) && chooses_among_words(search, frame)))
            continue;
        add_command(search, frame, comparison.word, call->at,
                    (Entry){.handler = body, .function = function_of_branch(frame, calls, comparison.word)});
        is_command = true;
    }
    return is_command;
}

static void visit(Search *search, const Frame *frame, const Code *code);

static void visit_definition(Search *search, const Frame *frame, const Code *use, const Code *definition) {
    if (definition->kind == CODE_FUNCTION) {
        const Code *call = use->kind == CODE_CALL ? use : NULL;
        if (g_hash_table_add(search->seen, (gpointer)definition))
            PUSH(search->frames,
                 NEW(Frame, .definitions = frame->definitions, .body = definition, .call = call,
                     .caller = frame, .has_words = frame->has_words && call && has_words(call),
                     .depth = frame->depth + 1));
    } else if (is_command_table(frame, definition, 0)) {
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

/* `optind = 2`, `argv++` or `argv += 1`. */
static bool skips_a_word(const Code *operation, const Code *call) {
    if (operation->kind != CODE_OTHER || operation->at.offset > call->at.offset) return false;
    const Code *const *sides = operation->parts.items;
    size_t count = operation->parts.count;
    if (count == 2 && same(sides[0]->text, "optind")) return sides[1]->number > 1;
    if (!operation->is_words || (count != 1 && (count != 2 || sides[1]->kind != CODE_NUMBER))) return false;
    EACH (argument, call->parts)
        if (argument->key && same(argument->key, sides[0]->key)) return true;
    return false;
}

/* `getopt(argc - 1, argv + 1, ...)`, or a statement before it that skips a word. */
static bool passes_over_a_word(Site site) {
    if (!g_str_has_prefix(site.call->text, "getopt")) return false;
    if (code_argument(site.frame, site.call, 1)->parts.count) return true;
    const Code *call = site.call;
    for (const Frame *frame = site.frame; frame && call; call = frame->call, frame = frame->caller) {
        Codes blocks = {0};
        code_collect(frame->body, CODE_BLOCK, &blocks);
        EACH (block, blocks)
            EACH (statement, block->parts) {
                if (skips_a_word(statement, call)) return true;
                if (statement->kind != CODE_OTHER && statement->kind != CODE_IF) continue;
                EACH (part, statement->parts)
                    if (skips_a_word(part, call)) return true;
            }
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
        const char *word = read_comparison(site.frame, site.call).word;
        if (site.frame->depth <= 1 && (same(word, "--help") || same(word, "--version")))
            option_add(command, (ProgramOption){.name = word + 2});
    }
}

static void search_from(ProgramCommand *command, const Frame *start, GHashTable *tables, unsigned depth) {
    Search search = {command, pool_addresses(), tables, .starts = pool_addresses()};
    PUSH(search.frames, start);
    const Code *table = start->table;
    for (const Frame *frame = start; frame; frame = frame->caller)
        g_hash_table_add(search.seen, (gpointer)frame->body);
    if (table) visit(&search, start, table);
    for (size_t i = 0; i < search.frames.count; i++)
        visit(&search, search.frames.items[i], search.frames.items[i]->body);
    read_parsers(&search);
    EACH (site, search.calls) PUSH(command->calls, site.call);
    EACH (child, command->children) {
        const Frame *frame = g_hash_table_lookup(search.starts, child);
        if (frame && depth < MAX_COMMAND_DEPTH) search_from(child, frame, tables, depth + 1);
    }
}

ProgramCommand *find_commands(GHashTable *definitions) {
    ProgramCommand *root = NEW(ProgramCommand, .handler = g_hash_table_lookup(definitions, CODE_MAIN));
    if (!root->handler) return root;
    root->function = root->handler;
    root->at = root->handler->at;
    search_from(root, NEW(Frame, .definitions = definitions, .body = root->handler, .has_words = true),
                pool_addresses(), 1);
    return root;
}
