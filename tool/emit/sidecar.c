/* Emits a sidecar of guesses. It is the user's file, so it has no banner. */
#include "emit/sidecar.h"

#include "emit/writer.h"
#include "support/words.h"

enum { LINE_WIDTH = 110, MOST_FLAGS_NAMED = 3 };

typedef struct {
    Writer *writer;
    const Suggestion *suggestion;
    const Assembly *assembly;
    const char *name;
    bool has_adapters; /* one expression cannot construct the subject, which is then a struct of its parts */
} Sidecar;

static const char *replaced(const char *text, const char *old, const char *new) {
    g_auto(GStrv) pieces = g_strsplit(text, old, -1);
    return pool_take(g_strjoinv(new, pieces));
}

static void emit_guess(const Sidecar *sidecar, const char *text, const char *reason) {
    if (!sidecar->has_adapters)
        text = replaced(text, pool_format("$self.%s", sidecar->suggestion->handle->field), "$self");
    emit(sidecar->writer, "//testkit:%s  // guess: %s\n", text, reason);
}

/* A template as the body of an adapter has it. */
static const char *in_adapter(const Sidecar *sidecar, const char *text) {
    if (sidecar->assembly->location) text = replaced(text, sidecar->assembly->location, "path");
    return replaced(replaced(text, "$self.", "self->"), "$err", "error");
}

static const char *destructor_call(const Part *part) {
    Names arguments = {0};
    PUSH(arguments, part_argument(part));
    return part_call(part, part->destructor, arguments);
}

static void emit_step(const Sidecar *sidecar, Step step) {
    static const char *const forms[] = {[FAILS_NEVER] = "    %s;\n",
                                        [FAILS_FALSE] = "    if (!(%s)) return -1;\n",
                                        [FAILS_NONZERO] = "    if ((code = %s) != 0) return code;\n",
                                        [FAILS_NEGATIVE] = "    if ((code = %s) < 0) return code;\n"};
    emit(sidecar->writer, forms[step.failure], in_adapter(sidecar, step.call));
}

static void emit_adapters(const Sidecar *sidecar) {
    Writer *writer = sidecar->writer;
    const Assembly *assembly = sidecar->assembly;
    const char *name = sidecar->name;
    emit(writer,
         "/* guess: what the calls below need, and how it is made and freed */\nstruct %s_subject {\n", name);
    EACH (part, assembly->parts) emit(writer, "    %s;\n", ctype_declare(part->type, part->field));
    emit(writer, "};\n\nstatic inline int %s_subject_open(struct %s_subject *self%s) {\n", name, name,
         assembly->location ? ", const char *path" : "");
    bool has_code = false;
    EACH (step, assembly->steps) has_code |= step.failure == FAILS_NONZERO || step.failure == FAILS_NEGATIVE;
    if (has_code) emit(writer, "    int code;\n");
    if (assembly->error_type) emit(writer, "    %s = NULL;\n", ctype_declare(assembly->error_type, "error"));
    EACH (step, assembly->steps) emit_step(sidecar, step);
    emit(writer, "    return 0;\n}\n\nstatic inline void %s_subject_close(struct %s_subject *self) {\n", name,
         name);
    size_t before = writer->text->len;
    for (size_t i = assembly->parts.count; i-- > 0;)
        if (assembly->parts.items[i]->destructor)
            emit(writer, "    %s;\n", in_adapter(sidecar, destructor_call(assembly->parts.items[i])));
    emit(writer, "%s}\n\n", writer->text->len == before ? "    (void)self;\n" : "");
}

static const char *as_argument(const char *type) {
    return is_identifier(type) ? type : pool_format("(%s)", type);
}

static void emit_interface(const Sidecar *sidecar) {
    const Suggestion *suggestion = sidecar->suggestion;
    const char *self = sidecar->has_adapters ? pool_format("struct %s_subject", sidecar->name)
                                             : ctype_spelling(suggestion->handle->type);
    GString *text = pool_text();
    g_string_printf(text, "interface %s", sidecar->name);
    if (suggestion->model) g_string_append_printf(text, " model=%s", suggestion->model);
    g_string_append_printf(text, " self=%s", as_argument(self));
    if (suggestion->key) g_string_append_printf(text, " key=%s", suggestion->key);
    if (suggestion->val) g_string_append_printf(text, " val=%s", suggestion->val);
    emit_guess(sidecar, text->str,
               suggestion->model ? "by the names of its functions"
                                 : "the main handle; no names suggest a model");
    EACH (carrier, suggestion->carriers) {
        const char *pointer = NULL, *length = NULL;
        is_carrier(carrier, &pointer, &length);
        emit_guess(
            sidecar,
            pool_format("bytes %s ptr=%s len=%s", as_argument(ctype_spelling(carrier)), pointer, length),
            "it is only a pointer and a length");
    }
    if (same(suggestion->model, "map"))
        emit(sidecar->writer, "/* Any key is tried, the empty one too, unless a line such as 'domain key "
                              "len=1..255 ascii' limits them. */\n");
}

static const char *doubts_of(const Assembly *assembly) {
    Names doubts = {0}, flags = survey_constants(assembly->survey, "creat");
    flags.count = MIN(flags.count, MOST_FLAGS_NAMED);
    PUSH(doubts, "by its name");
    if (same(assembly->location, "$tmpfile")) PUSH(doubts, "a directory would be $tmpdir");
    if (assembly->lacks_callback) PUSH(doubts, "a NULL may have to be a function that hashes or compares");
    if (assembly->has_unknown_number)
        PUSH(doubts,
             flags.count ? pool_format("a 0 may have to be %s", names_join(flags, " or ")) : "check each 0");
    return names_join(doubts, "; ");
}

static void emit_subject(const Sidecar *sidecar) {
    const Assembly *assembly = sidecar->assembly;
    const Part *handle = sidecar->suggestion->handle;
    if (!assembly->steps.count) {
        emit(sidecar->writer, "/* No constructor was found. Add 'subject NAME $self = ...' here, or "
                              "TK_SUBJECT in a fixture. */\n");
    } else if (sidecar->has_adapters) {
        emit_guess(sidecar,
                   pool_format("subject plain %s_subject_open(&$self%s%s)", sidecar->name,
                               assembly->location ? ", " : "", assembly->location ? assembly->location : ""),
                   doubts_of(assembly));
    } else {
        emit_guess(sidecar, pool_format("subject plain %s", assembly->steps.items[0].call),
                   doubts_of(assembly));
        if (assembly->steps.items[0].failure == FAILS_NEGATIVE)
            emit_guess(sidecar, "status ok=($ret >= 0)", "a failure is negative");
    }
    if (sidecar->has_adapters)
        emit_guess(sidecar, pool_format("op free %s_subject_close(&$self)", sidecar->name),
                   "the parts in reverse");
    else if (handle->destructor)
        emit_guess(sidecar, pool_format("op free %s", destructor_call(handle)), "by its name");
    else
        emit(sidecar->writer,
             "/* No destructor was found. Leaks are checked once there is an 'op free'. */\n");
}

static bool is_mentioned(const char *text, const char *name) {
    return strstr(text, pool_format(" %s(", name)) || strstr(text, pool_format(">%s(", name)) ||
           strstr(text, pool_format("(%s(", name)) || strstr(text, pool_format(".%s(", name));
}

static void emit_leftovers(const Sidecar *sidecar) {
    Writer *writer = sidecar->writer;
    const char *text = pool_string(writer->text->str);
    size_t column = 0;
    EACH (function, sidecar->suggestion->handle->handle->takers) {
        if (is_mentioned(text, function->name)) continue;
        if (!column)
            emit(writer,
                 "\n/* These take the handle too. Each can be an 'op other', with its call and a 'name':");
        if (!column || column + strlen(function->name) >= LINE_WIDTH) {
            emit(writer, "\n *");
            column = strlen(" *");
        }
        emit(writer, " %s", function->name);
        column += strlen(function->name) + 1;
    }
    if (column) emit(writer, "\n */\n");
}

const GString *emit_sidecar(const Suggestion *suggestion, const char *name, const char *include) {
    const Assembly *assembly = &suggestion->assembly;
    Sidecar sidecar = {NEW(Writer, .text = pool_text()), suggestion, assembly, name,
                       assembly->steps.count > 1};
    emit(sidecar.writer,
         "/* Describes %s. Every directive is a guess from names and types: hold it against the library's\n"
         " * manual, and then delete its remark. */\n#include %s\n#include <stddef.h>\n\n",
         name, include);
    if (sidecar.has_adapters) emit_adapters(&sidecar);
    emit_interface(&sidecar);
    emit_subject(&sidecar);
    EACH (operation, suggestion->operations)
        EACH (guess, operation->guesses)
            if (!operation->is_refused) emit_guess(&sidecar, guess.text, guess.reason);
    emit_leftovers(&sidecar);
    return sidecar.writer->text;
}
