"""Proofs: small subjects that keep a contract, and break it when FAULT names one of their bugs.

In a proof's code the interface is `S` and every name starts with `s_`; both are renamed, so that many proofs make
one program. `S`, its constructor and its destructor are given unless the code declares an `interface` of its own.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kit import Kit

SUPPORT = Path(__file__).parent / "support"

PRELUDE = """#include "table.h"
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <testkit/fixture.h>
#define SET(s, key, val) table_put(&(s)->table, OBJECT(key), OBJECT(val))
#define FETCH(s, key, val) (table_read(&(s)->table, OBJECT(key), val) ? 0 : -ENOENT)
#define DROP(s, key) (table_del(&(s)->table, OBJECT(key)) ? 0 : -ENOENT)
#define CRASH_IF(condition) ((condition) ? abort() : (void)0)
int serial;
void *volatile lost;
"""

SUBJECT = """
//testkit:interface S{model}
{about}
typedef struct S {{ Table table; int n, items[64]; bool flag; pthread_mutex_t lock; tk_test *t; {fields} }} S;
S *s_new(void) {{ return calloc(1, sizeof(S)); }} //testkit:subject plain
void s_free(S *s) {{ table_clear(&s->table); free(s); }} //testkit:op free
"""

PUT = "int s_put(S *s, int key, int val) { return SET(s, key, val); } //testkit:op put\n"
GET = "int s_get(S *s, int key, int *val) { return FETCH(s, key, val); } //testkit:op get\n"


@dataclass(frozen=True)
class Bug:
    """`check` must report `report`. The checks in `also` may fail as well, and no other."""

    check: str
    report: str
    also: str = ""


@dataclass(frozen=True)
class Proof:
    """`proves` names shapes, directives and checks. `skips` are the checks that the correct subject skips."""

    proves: str
    code: str
    bugs: Mapping[str, Bug]
    about: str = ""
    model: str = ""
    fields: str = ""
    skips: Sequence[str] = field(default=())

    def text(self) -> str:
        if "testkit:interface" in self.code:
            return self.code
        return SUBJECT.format(model=self.model and f" model={self.model}", fields=self.fields,
                              about=self.about and f"//testkit:{self.about}") + self.code


@dataclass
class Bench:
    """The program of a list of proofs."""

    kit: Kit
    program: Path
    proofs: Sequence[Proof]

    def run(self, proof: Proof, fault: str = "", seed: str = "") -> dict[str, dict[str, str]]:
        """The reports under PASS, FAIL and SKIP, by the check's name below its subject."""
        number = self.proofs.index(proof)
        done = self.kit.run(self.program, "--verbose", f"suite/P{number}", env={"FAULT": fault, "TESTKIT_SEED": seed})
        reports: dict[str, dict[str, str]] = {"PASS": {}, "FAIL": {}, "SKIP": {}}
        parts = re.split(r"^(PASS|FAIL|SKIP) suite/P\d+/(?:plain/)?([^\s:]+)", done.stdout.replace(f"p{number}_", ""),
                         flags=re.MULTILINE)
        for verdict, name, report in zip(parts[1::3], parts[2::3], parts[3::3]):
            reports[verdict][name] = report
        assert done.returncode == bool(reports["FAIL"]), done.stdout + done.stderr
        return reports


def build(kit: Kit, folder: Path, proofs: Sequence[Proof], generator: str = "suite") -> Bench:
    texts = [re.sub(r"\bS\b", f"P{number}", re.sub(r"\bs_", f"p{number}_", proof.text()))
             for number, proof in enumerate(proofs)]
    (folder / "proofs.h").write_text(PRELUDE + "\n\n".join(texts) + "\n")
    flags = [f"-I{SUPPORT}", *kit.package("--cflags", "testkit")]
    kit.must("testkit", generator, "-o", "proofs.gen.c", "proofs.h", "--", *flags, cwd=folder)
    program = kit.compile([folder / "proofs.gen.c"], folder / "proofs", flags=[*flags, "-Wno-unused-parameter"])
    return Bench(kit, program, proofs)
