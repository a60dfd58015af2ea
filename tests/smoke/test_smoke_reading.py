"""What the tool finds in a program's sources, and the directives that it refuses."""

import re

import pytest

from project import Project, printed

PRELUDE = "#include <getopt.h>\n#include <stdio.h>\n#include <string.h>\n"
SIMPLE = PRELUDE + """int run(int argc, char **argv);
struct { const char *name; int (*run)(int, char **); } commands[] = {{"wipe", run}};
int main(int argc, char **argv) {
    static struct option options[] = {{"force", 0, 0, 'f'}, {"pid", 1, 0, 'p'}, {0}};
    getopt_long_only(argc, argv, "fqp:", options, 0);
    return commands[0].run(argc, argv);
}
"""


def explained(kit, folder, **sources):
    """Each command's lines, by its heading without the place."""
    for name, text in sources.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.c").write_text(text)
    text = kit.must("testkit", "explain", *(f"{name}.c" for name in sources), cwd=folder).stdout
    return {re.sub(r" \(.*?\)", "", part.splitlines()[0]): [line.strip() for line in part.splitlines()[1:]]
            for part in text.split("\n\n")}


def test_commands_nest_and_span_files(kit, tmp_path):
    found = explained(kit, tmp_path, vcs=PRELUDE + """
int remote(int argc, char **argv);
int main(int argc, char **argv) {
    const char *word = argv[1];
    if (!strcmp(word, "remote")) return remote(argc - 1, argv + 1);
    else if (strcmp(argv[1], "log") == 0) { getopt(argc, argv, "n:"); }
    else if (!strcmp(argv[1], "--help")) puts("usage");
}""", remote=PRELUDE + """
static int parse(int argc, char **argv, const char *letters) { return getopt(argc, argv, letters); }
static int add(int argc, char **argv) { return parse(argc, argv, "t::"); }
static int drop(int argc, char **argv) { return parse(argc, argv, "f"); }
static int md5(const char *text) { return *text; }
struct entry { const char *word; int (*run)(int, char **); };
static const struct entry adding = {"add", &add}, dropping = {.run = drop, .word = "drop"};
static const struct entry *entries[] = {&adding, &dropping};
static const struct { const char *name; int (*hash)(const char *); } hashes[] = {{"md5", md5}};
int remote(int argc, char **argv) { return entries[argc]->run(argc, argv) + hashes[0].hash(""); }""")
    assert {name: [line for line in lines if line.startswith("option")] for name, lines in found.items()} == {
        "vcs: no parser of options was found": ["option --help"],
        "vcs remote: no parser of options was found": [],
        "vcs remote add: options from getopt": ["option -t [VALUE]: 1 (a guess)"],
        "vcs remote drop: options from getopt": ["option -f"],
        "vcs log: options from getopt": ["option -n VALUE: 1 (a guess)"]}


@pytest.mark.bulk
@pytest.mark.parametrize("body, present, absent", [
    ("""int human; switch (getopt(argc, argv, "h")) { case 'h': human = 1; break; default: puts("usage"); }""",
     "option -h", "checks help"),
    ("""int pid; switch (getopt(argc, argv, "p:")) { case 'p': pid = *optarg; }""",
     "option -p VALUE: no value is guessed", "1 (a guess)"),
    ("""switch (getopt(argc, argv, "o:")) { case 'o': puts("/dev/host/tool.c"); }""", "1 (a guess)", "no value"),
    ("""opterr = 0; switch (getopt(argc, argv, "a")) { case 'a': return 1; default: break; }""",
     "skips unknown-option: it silences getopt", "checks unknown-option"),
    ("""opterr = 0; switch (getopt(argc, argv, "a")) { case 'a': break; default: return 1; }""",
     "checks unknown-option", "skips"),
    ('getopt(argc - 1, argv + 1, "a");', "skips unknown-option: its options follow another word", "checks help"),
    ('optind = 2; getopt(argc, argv, "a");', "skips unknown-option: its options follow another word", "checks help"),
    ('argc--, argv++; getopt(argc, argv, "a");', "its options follow another word", "checks unknown-option"),
    ('argv += 1; one(argc - 1, argv);', "its options follow another word", "checks unknown-option"),
    ('for (char **word = argv + 1; *word; word++) puts(*word); one(argc, argv);', "checks unknown-option", "skips"),
    ("""int human; switch (getopt(argc, argv, "h")) { case 'h': { human = 1; break; } default: puts("usage"); }""",
     "option -h", "checks help"),
    ("""int targetPid; if (getopt(argc, argv, "t:") == 't') targetPid = *optarg;""", "no value is guessed", "a guess)"),
    ("opterr = 0; lenient(argc, argv);", "skips unknown-option: it silences getopt", "checks unknown-option"),
    ("""switch (getopt(argc, argv, ":a:")) { case ':': return 2; }""",
     "checks missing-argument", "checks unknown-option"),
    ("""if (!strcmp(argv[1], "stdin")) puts(""); if (!strcmp(argv[1], "help")) puts("");""", "checks pairs", "help"),
    ("argp_parse(0, argc, argv, ARGP_NO_ERRS, 0, 0);", "skips unknown-option: it tells argp", "checks help"),
    ("return *argv[1] == 'a' ? one(argc, argv) : two(argc, argv);",
     "skips unknown-option: both one and two parse options", "checks missing-argument"),
])
def test_a_check_runs_only_where_the_source_makes_it_sound(kit, tmp_path, body, present, absent):
    [lines] = explained(kit, tmp_path, tool=f"""#include <argp.h>\n{PRELUDE}
int one(int argc, char **argv) {{ return getopt(argc, argv, "a:"); }}
int two(int argc, char **argv) {{ return getopt(argc, argv, "b"); }}
int lenient(int argc, char **argv) {{ switch (getopt(argc, argv, "c")) {{ case 'c': puts(""); }} return 0; }}
int main(int argc, char **argv) {{ {body} }}""").values()
    assert present in "\n".join(lines) and absent not in "\n".join(lines)


@pytest.mark.bulk
@pytest.mark.parametrize("start, word", [
    ("", "argv[1]"), ("", "argv[optind]"), ("argv++;", "*argv"), ("const char *word; word = argv[1];", "word"),
    ('const char *word = argc > 1 ? argv[1] : "list";', "word")])
def test_commands_need_not_take_argv(kit, tmp_path, start, word):
    assert [name.partition(":")[0] for name in explained(kit, tmp_path, tool=f"""{PRELUDE}
int main(int argc, char **argv) {{
    {start}
    if (!strcmp({word}, "list")) puts("all");
    if (!strncmp({word}, "add", 3)) puts(argv[2]);
    if (!strcmp(argv[3], "on") || !strcmp(argv[3], "off")) puts("an operand");
}}""")] == ["tool", "tool list", "tool add"]


def test_rows_may_lead_to_tables_and_to_functions_of_a_library(kit, tmp_path):
    found = explained(kit, tmp_path, tool=PRELUDE + """//testkit:never "disk wipe"

int erase(int argc, char **argv);
static int get(int argc, char **argv) { return getopt(argc, argv, "a"); }
struct row { const char *name; int (*run)(int, char **); const struct row *beneath; };
static const struct row keys[] = {{"get", get}, {"clear", erase}, {0}}, disks[] = {{"wipe", erase}, {"get", get}, {0}};
static const struct row top[] = {{"key", 0, keys}, {"disk", 0, disks}, {0}};
int main(int argc, char **argv) { return top[argc].beneath->run(argc, argv); }""")
    assert [name for name in found if "no parser" not in name] == [
        "tool key get: options from getopt", "tool key clear: never run", "tool disk wipe: never run",
        "tool disk get: options from getopt"]


def test_static_names_belong_to_their_files(kit, tmp_path):
    command = PRELUDE + 'static char letters[] = "%s"; int %s(int n, char **v) { return getopt(n, v, letters); }'
    found = explained(kit, tmp_path, tool="""int add(int, char **), rm(int, char **);
struct { const char *name; int (*run)(int, char **); } commands[] = {{"add", add}, {"rm", rm}};
int main(int argc, char **argv) { return commands[argc].run(argc, argv); }""",
                      **{"add/command": command % ("a", "add"), "rm/command": command % ("r", "rm")})
    assert [found[f"tool {word}: options from getopt"][0] for word in ("add", "rm")] == ["option -a", "option -r"]


@pytest.mark.bulk
@pytest.mark.parametrize("body, defaults", [
    ('warnx("needs a value"); break;', False), ('optarg = "1"; break;', True),
    ("""if (optopt != 'a') fputs("needs a value", stderr); break;""", True)])
def test_only_a_silent_or_choosy_case_may_supply_a_default(kit, tmp_path, body, defaults):
    (tmp_path / "tool.c").write_text(f"""#include <err.h>\n{PRELUDE}
int main(int argc, char **argv) {{ switch (getopt(argc, argv, ":a:")) {{ case ':': {body} default: return 2; }} }}""")
    kit.must("testkit", "smoke", "tool.c", cwd=tmp_path)
    assert ("may_default_values" in (tmp_path / "smoke.gen_test.c").read_text()) == defaults


BRANCHES = PRELUDE + """
%s
int wipe(int argc, char **argv) { return remove(argv[argc - 1]); }
static int list(void) { return puts("all"); }
static int reset(void) { return wipe(0, 0) + list(); }
int main(int argc, char **argv) {
    if (!strcmp(argv[1], "wipe")) return wipe(argc - 1, argv + 1);
    if (!strcmp(argv[1], "rm")) return wipe(argc - 1, argv + 1);
    if (!strcmp(argv[1], "list")) return list();
    if (!strcmp(argv[1], "reset")) return reset();
}"""


@pytest.mark.parametrize("above, elsewhere", [
    ("//testkit:never", ""), ("", "//testkit:never\nint wipe(int, char **);"), ("", "//testkit:never rm"),
    ("", "//testkit:command wipe; never")])
def test_never_covers_every_way_to_a_command(kit, tmp_path, above, elsewhere):
    found = explained(kit, tmp_path, tool=BRANCHES % above, other=elsewhere + "\n")
    assert {name.partition(":")[0]: lines[-1:] for name, lines in found.items()} == {
        "tool": ["checks pairs"], "tool wipe": [], "tool rm": [], "tool list": ["checks pairs"],
        "tool reset": ["skips pairs: it calls wipe, which must never be run"]}


@pytest.mark.parametrize("source, never, kept", [
    ("""//testkit:never --force --wipe
static int force, all;
static void quit(void) { exit(0); }
int main(int argc, char **argv) {
    struct option options[] = {{"force", 0, &force, 1}, {"no-force", 0, &force, 0}, {"wipe", 0, 0, 300}, {0}};
    switch (getopt_long(argc, argv, "fqAwv", options, 0)) {
    case 'f': force = 1; break;
    case 'q': quit();
    case 'A': all = 1;
    case 'w': case 300: { remove(""); break; }
    case 'v': puts("");
    }
}""", "-f -A -w --force --wipe", "-q -v --no-force"),
    ("""//testkit:never -x
const char *argp_program_version = "1";
static error_t take(int key, char *value, struct argp_state *state) {
    switch (key) { case 'x': case 300: return remove(""); case 'v': return 0; }
    return ARGP_ERR_UNKNOWN;
}
static struct argp_option options[] = {{0, 'x'}, {"wipe", 300}, {0, 'v'}, {0}};
int main(int argc, char **argv) { return argp_parse(&(struct argp){options, take}, argc, argv, 0, 0, 0); }""",
     "-x --wipe", "-v --help --version"),
    ("""//testkit:never -r
int main(int argc, char **argv) {
    return !strcmp(argv[1], "--version") || !strcmp(argv[1], "--help") || getopt(argc, argv, "ar");
}""", "-r --version", "-a --help")], ids=["getopt_long", "argp", "cluster"])
def test_never_covers_the_options_that_do_the_same(kit, tmp_path, source, never, kept):
    [lines] = explained(kit, tmp_path, tool=f"#include <argp.h>\n#include <stdlib.h>\n{PRELUDE}\n{source}").values()
    assert {line for line in lines if line.startswith("option")} == {
        *(f"option {word}: never run" for word in never.split()), *(f"option {word}" for word in kept.split())}


def test_never_on_a_function_of_no_command_is_refused(kit, tmp_path):
    (tmp_path / "tool.c").write_text(SIMPLE + "//testkit:never\nvoid erase(void) {}")
    done = kit.run("testkit", "smoke", "tool.c", cwd=tmp_path)
    assert done.returncode == 1 and "'erase' handles no command" in done.stderr


def test_directives_declare_what_is_not_found(kit, tmp_path):
    found = explained(kit, tmp_path, tool="""//testkit:skip missing-argument "it prompts"
//testkit:command "remote add"; option -l --label value=FILE; required -l
int main(void) { return 0; }""")
    assert found["tool remote add: options from directives"] == [
        "option -l --label VALUE: ./input (a guess); required", "checks unknown-option",
        "skips missing-argument: it prompts", "checks pairs"]


MISTAKES = {
    "never --forse": "unknown option '--forse'; the nearest is '--force'",
    "never wype": "unknown command 'wype'; the nearest is 'wipe'",
    "values -q 1": "'-q' takes no value",
    "option label": "an option has a letter such as -l",
    "option -a value=A optional=B": "'value=' excludes 'optional='",
    "required --pid": "'--pid' is required, so it needs 'values'",
    "never -f; required --force": "'--force' is both 'required' and 'never'",
    "golden a -qf": "'-qf' must never be run",
    "operands --forc": "'--forc' must never be run",
    "never wipe; golden b wipe": "'wipe' must never be run",
    "golden d -zf": "'-zf' must never be run",
    "command sub; option --purge; never --purge\n\n//testkit:golden e sub --pur": "'--pur' must never be run",
    'command "sub drop"; never\n\n//testkit:golden f sub drop': "'drop' must never be run",
    "option --quash; never --quash; golden g -qua": "'-qua' must never be run",
    r'golden h "a\0b"': "cannot hold a NUL",
    r'scrub "\d+"': r"unknown escape '\d'",
    "input-file .": "'.' does not name a file inside",
    "golden c; golden c": "two goldens named 'c'",
    "exits ok=256": "an exit status is at most 255",
    'scrub "("': "'scrub' needs an extended regular expression",
    'scrub "a*"': "it matches the empty text",
    "input-file ../a": "'../a' does not name a file inside",
    'skip pears "no"': "the nearest is 'pairs'",
    "atomic": "'atomic' does not describe a command line",
    "command a/b": "a command cannot be empty, or hold '/'",
}


def test_one_run_reports_every_mistake(kit, tmp_path):
    (tmp_path / "tool.c").write_text(SIMPLE)
    (tmp_path / "tool.tk.h").write_text("".join(f"//testkit:{line}\n\n" for line in MISTAKES))
    done = kit.run("testkit", "smoke", "tool.c", "tool.tk.h", cwd=tmp_path)
    assert done.returncode == 1 and [cause for cause in MISTAKES.values() if cause not in done.stderr] == []
    assert not (tmp_path / "smoke.gen_test.c").exists()


@pytest.mark.bulk
@pytest.mark.parametrize("words, status, cause", [
    ("smoke", 2, "SOURCE is missing"), ("smoke absent.c", 1, "cannot read 'absent.c'"),
    ("smoke part.c", 1, "no source defines main"), ("explain part.h", 1, "'never' describes a command line")])
def test_wrong_operands(kit, tmp_path, words, status, cause):
    (tmp_path / "part.c").write_text("int part;")
    (tmp_path / "part.h").write_text("//testkit:never\nint part(void);")
    done = kit.run("testkit", *words.split(), cwd=tmp_path)
    assert done.returncode == status and cause in done.stderr


@pytest.mark.plain_only
def test_output_is_checked_and_compiles_with_clang(kit, tmp_path):
    (tmp_path / "tool.c").write_text('//testkit:values -p "*/ \\"??/\\\\"\n' + SIMPLE)
    kit.must("testkit", "smoke", "tool.c", cwd=tmp_path)
    kit.must("clang", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", *kit.package("--cflags", "testkit"),
             "smoke.gen_test.c", cwd=tmp_path)
    kit.must("testkit", "smoke", "--check", "tool.c", cwd=tmp_path)
    (tmp_path / "tool.c").write_text(SIMPLE)
    assert "out of date" in kit.run("testkit", "smoke", "--check", "tool.c", cwd=tmp_path).stderr


@pytest.mark.plain_only
def test_cmake_reads_the_targets_sources_with_their_flags(kit, tmp_path):
    project = Project(kit, tmp_path).describe(
        "add_subdirectory(src)", "testkit_add_smoke(tool HEADER tool.tk.h OUTPUT_DIRECTORY tooltest)",
        "target_sources(tool PRIVATE $<$<BOOL:1>:${PROJECT_SOURCE_DIR}/parse.c>)")
    project.write("src/CMakeLists.txt", "add_executable(tool main.c)", "set_target_properties(tool PROPERTIES "
                  "UNITY_BUILD ON)", 'target_compile_definitions(tool PRIVATE LETTERS="n:")')
    project.write("src/main.c", "int parse(int, char **);", "int main(int n, char **v) { return parse(n, v); }")
    project.write("parse.c", PRELUDE, "int parse(int n, char **v) { return getopt(n, v, LETTERS) == '?'; }")
    project.write("tool.tk.h", "//testkit:values -n 7")
    project.build("--target", "tool_smoke")
    assert project.results("-L", "smoke") == {
        f"smoke/tool/{check}": "passed" for check in ("unknown-option", "missing-argument", "pairs")}
    assert '"7"' in project.read("tooltest/smoke.gen_test.c")
    project.describe("add_library(part parse.c)", "testkit_add_smoke(part)")
    assert "'part' is not an executable" in printed(project.try_configure())
