/* Completion for bash, from the tables of commands and options. It needs no bash-completion package. */
#include "cli/manual.h"

#include "cli/commands.h"
#include "support/words.h"

static const char opening[] =
    "# Completion of testkit for bash, from `testkit help --completion`.\n"
    "_testkit() {\n"
    "    local current=$2 previous=$3 options='' valued='' directories='' words='' kind='' word\n"
    "    COMPREPLY=()\n"
    "    # bash splits --option=value at the sign.\n"
    "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    case $((COMP_CWORD > 1)):${COMP_WORDS[1]} in\n";

static const char closing[] = "    esac\n"
                              "    for word in \"${COMP_WORDS[@]:0:COMP_CWORD}\"; do\n"
                              "        [[ $word != -- ]] || options='' valued='' directories='' words=''\n"
                              "    done\n"
                              "    if [[ \" $directories \" == *\" $previous \"* ]]; then\n"
                              "        kind=directory\n"
                              "    elif [[ \" $valued \" == *\" $previous \"* ]]; then\n"
                              "        kind=file\n"
                              "    elif [[ $current == -* ]]; then\n"
                              "        words=$options\n"
                              "    elif [[ -z $words ]]; then\n"
                              "        kind=file\n"
                              "    fi\n"
                              "    if [[ -n $kind ]]; then\n"
                              "        compopt -o filenames 2>/dev/null\n"
                              "        mapfile -t COMPREPLY < <(compgen -A \"$kind\" -- \"$current\")\n"
                              "    else\n"
                              "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                              "    fi\n"
                              "}\n"
                              "complete -F _testkit testkit\n";

static void add_spellings(Names *spellings, const Option *option) {
    PUSH(*spellings, pool_format("--%s", option->name));
    if (option->letter) PUSH(*spellings, pool_format("-%c", option->letter));
}

static void add_command(GString *script, const Command *command) {
    Names all = {0}, valued = {0}, directories = {0};
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        if (!(command->options & 1ULL << id)) continue;
        add_spellings(&all, &options[id]);
        if (options[id].value)
            add_spellings(same(options[id].value, "DIR") ? &directories : &valued, &options[id]);
    }
    g_string_append_printf(script, "    1:%s)\n        options='%s'\n        valued='%s' directories='%s'\n",
                           command->name, names_join(all, " "), names_join(valued, " "),
                           names_join(directories, " "));
    if (command->choices)
        g_string_append_printf(script, "        %swords='%s'\n",
                               command->only_first_is_choice ? "((COMP_CWORD > 2)) || " : "",
                               names_join(command->choices(), " "));
    g_string_append(script, "        ;;\n");
}

const GString *bash_completion(void) {
    GString *script = g_string_append(pool_text(), opening);
    g_string_append_printf(script, "    0:*) options='--help --version' words='%s' ;;\n",
                           names_join(command_names(), " "));
    for (size_t i = 0; i < command_count; i++) add_command(script, &commands[i]);
    return g_string_append(script, closing);
}
