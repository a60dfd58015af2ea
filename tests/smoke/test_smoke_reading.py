"""What the tool finds in a program's sources, and the directives that it refuses."""

import re

import pytest

from project import Project, printed

PRELUDE = "#include <getopt.h>\n#include <stdio.h>\n#include <string.h>\n"
SIMPLE = PRELUDE + """int run(int argc, char **argv);
struct { const char *name; int (*run)(int, char **); } commands[] = {{"wipe", run}};
int main(int argc, char **argv) {
    static struct option options[] = {{"force", 0, 0, 'f'}, {"pid", 1, 0, 'p'}, {0}};
    getopt_long(argc, argv, "fqp:", options, 0);
    return commands[0].run(argc, argv);
}
"""


def explained(kit, folder, **sources):
    """Each command's lines, by its heading without the place."""
    for name, text in sources.items():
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
    ("argp_parse(0, argc, argv, ARGP_NO_ERRS, 0, 0);", "skips unknown-option: it tells argp", "checks help"),
    ("return *argv[1] == 'a' ? one(argc, argv) : two(argc, argv);",
     "skips unknown-option: both one and two parse options", "checks missing-argument"),
])
def test_a_check_runs_only_where_the_source_makes_it_sound(kit, tmp_path, body, present, absent):
    [lines] = explained(kit, tmp_path, tool=f"""#include <argp.h>\n{PRELUDE}
int one(int argc, char **argv) {{ return getopt(argc, argv, "a:"); }}
int two(int argc, char **argv) {{ return getopt(argc, argv, "b"); }}
int main(int argc, char **argv) {{ {body} }}""").values()
    assert present in "\n".join(lines) and absent not in "\n".join(lines)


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
