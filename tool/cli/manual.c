/* The manual page, from the tables of commands, options and directives. */
#include "cli/manual.h"

#include "cli/commands.h"
#include "directive/vocabulary.h"

/* Left alone, roff reads a leading dot as a request, and prints look-alikes of what users must type. */
static const char *roff(const char *plain) {
    static const char *const escapes[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
        ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
    };
    GString *text = g_string_append(pool_text(), *plain == '.' ? "\\&" : "");
    for (const unsigned char *c = (const unsigned char *)plain; *c; c++)
        if (*c < G_N_ELEMENTS(escapes) && escapes[*c])
            g_string_append(text, escapes[*c]);
        else
            g_string_append_c(text, (char)*c);
    return text->str;
}

static void add_entry(GString *page, const char *term, const char *operands, const char *meaning) {
    g_string_append_printf(page, ".TP\n\\fB%s\\fR%s%s\n%c%s.\n", roff(term), *operands ? " " : "",
                           roff(operands), g_ascii_toupper(*meaning), roff(meaning + 1));
}

static void add_option(GString *page, OptionId id) {
    const Option *option = &options[id];
    const char *letter = option->letter ? pool_format("-%c, ", option->letter) : "";
    add_entry(page, pool_format("%s--%s", letter, option->name), option->value ? option->value : "",
              option->help);
    const char *separator = "For: ";
    for (size_t i = 0; i < command_count; i++) {
        if (!(commands[i].options & 1ULL << id)) continue;
        g_string_append_printf(page, "%s%s", separator, roff(commands[i].name));
        separator = ", ";
    }
    g_string_append(page, ".\n");
}

const GString *manual_page(void) {
    GString *page = pool_text();
    g_string_append(page, ".TH TESTKIT 1 \"\" \"Testkit " TESTKIT_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
                          ".SH NAME\ntestkit \\- generate tests and test doubles from C headers\n"
                          ".SH SYNOPSIS\n\\fBtestkit\\fR COMMAND [OPTION...] ...\n.br\n"
                          "\\fBtestkit \\-\\-help\\fR | \\fB\\-\\-version\\fR\n"
                          ".SH DESCRIPTION\nTestkit reads a C header and the directives in its comments, and "
                          "writes the C that tests it.\nCMake or Meson usually runs it.\n.SH COMMANDS\n");
    for (size_t i = 0; i < command_count; i++)
        add_entry(page, pool_format("testkit %s", commands[i].name),
                  pool_format("[OPTION...] %s", commands[i].operands), commands[i].summary);
    g_string_append(page, ".SH OPTIONS\n");
    for (OptionId id = 0; id < OPTION_COUNT; id++) add_option(page, id);
    g_string_append(page, ".SH DIRECTIVES\nEach follows \\fB//testkit:\\fR in a comment.\n");
    for (size_t i = 0; i < DIRECTIVE_COUNT; i++)
        add_entry(page, vocabulary[i].name, vocabulary[i].usage, vocabulary[i].summary);
    g_string_append(page, ".SH FILES\n");
    add_entry(page, ".testkit.yaml", "",
              "Optional settings, looked for from the working directory up to the repository's root");
    return g_string_append(page, ".SH EXIT STATUS\n" EXIT_STATUSES "\n");
}
