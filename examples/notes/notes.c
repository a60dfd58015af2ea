/* Keeps notes, one a line, in a file. */
#define _POSIX_C_SOURCE 200809L
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

//testkit:exits ok=0,1 usage=2 help=0
//testkit:input-file notes.txt "buy milk\nring Ada\n"
//testkit:never edit
//testkit:golden usage --help

static const char *path = "notes.txt";

static int usage(const char *text, bool is_asked_for) {
    fprintf(is_asked_for ? stdout : stderr, "usage: notes %s\n", text);
    return is_asked_for ? 0 : 2;
}

static int cannot_open(void) {
    perror(path);
    return 1;
}

//testkit:operands "call Grace"
//testkit:golden dated --date "call Grace"
static int add(int argc, char **argv) {
    static const struct option options[] = {
        {"date", no_argument, NULL, 'd'}, {"help", no_argument, NULL, 'h'}, {0}};
    char date[32] = "";
    for (int flag; (flag = getopt_long(argc, argv, "dh", options, NULL)) != -1;) {
        if (flag != 'd') return usage("add [--date] TEXT", flag == 'h');
        strftime(date, sizeof date, "%F %T ", localtime(&(time_t){time(NULL)}));
    }
    if (optind != argc - 1) return usage("add [--date] TEXT", false);
    FILE *file = fopen(path, "a");
    if (!file) return cannot_open();
    fprintf(file, "%s%s\n", date, argv[optind]);
    printf("added: %s%s\n", date, argv[optind]);
    return fclose(file) != 0;
}

//testkit:values --match milk ""
//testkit:golden numbered --number
static int list(int argc, char **argv) {
    static const struct option options[] = {{"number", no_argument, NULL, 'n'},
                                            {"match", required_argument, NULL, 'm'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *match = "";
    bool numbers = false;
    for (int flag; (flag = getopt_long(argc, argv, "nm:h", options, NULL)) != -1;) switch (flag) {
        case 'n': numbers = true; break;
        case 'm': match = optarg; break;
        default: return usage("list [--number] [--match TEXT]", flag == 'h');
        }
    FILE *file = fopen(path, "r");
    if (!file) return cannot_open();
    char line[256];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        if (!strstr(line, match)) continue;
        if (numbers) printf("%d ", number);
        fputs(line, stdout);
    }
    return fclose(file) != 0;
}

static int edit(int argc, char **argv) {
    if (argc > 1) return usage(argv[0], false);
    setenv("NOTES", path, 1);
    return system("${EDITOR:-vi} \"$NOTES\"") != 0;
}

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {{"add", add}, {"list", list}, {"edit", edit}};

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"file", required_argument, NULL, 'f'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *synopsis = "[--file FILE] add|list|edit ...";
    for (int flag; (flag = getopt_long(argc, argv, "+f:h", options, NULL)) != -1;) {
        if (flag != 'f') return usage(synopsis, flag == 'h');
        path = optarg;
    }
    int first = optind;
    optind = 0;
    for (size_t i = 0; first < argc && i < sizeof commands / sizeof *commands; i++)
        if (strcmp(argv[first], commands[i].name) == 0) return commands[i].run(argc - first, argv + first);
    return usage(synopsis, false);
}
