"""Whether the terminal harness's own tests pass every time while the machine is busy."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

import term_program
from measure import Figure, Setting

RUNS = 200


def figures(setting: Setting) -> Iterator[Figure]:
    program = term_program.build(setting.kit, setting.work)
    cores = len(os.sched_getaffinity(0))
    failed = 0
    with ExitStack() as load:
        for _ in range(max(cores - 1, 1)):
            spinner = load.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            load.callback(spinner.kill)
        start = time.perf_counter()
        for run in range(RUNS):
            done = setting.kit.run(program, env={"TESTKIT_SEED": str(run)})
            if done.returncode:
                failed += 1
                print(done.stdout + done.stderr, file=sys.stderr, flush=True)
        seconds = (time.perf_counter() - start) / RUNS
    yield Figure(f"runs that fail, of {RUNS} in a row with the other cores loaded", failed, 0,
                 f"{seconds:.2f} s a run")
