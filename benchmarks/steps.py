"""Profiles benchmark cases: sums statement times by the step in each temporary table's name."""

import argparse
import logging
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cases import GROUPS
from benchmarks.datasets import load_baskets, prepare_dataset
from benchmarks.libraries import run_raremine
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds

# Temporary tables are named raremine_<run id>_<step>_<serial number>.
_CREATE_STEP_PATTERN = re.compile(r"\s*CREATE [A-Z ]*TABLE raremine_[0-9a-f]+_(\w+)_\d+\b")


class StepProfiler(logging.Handler):
    """Reads the SQL log, in which each statement is followed by its duration."""

    def __init__(self):
        super().__init__()
        self.statement_counts, self.seconds = Counter(), Counter()

    def emit(self, record):
        if duration := re.fullmatch(r"-- (\S+) ms\n", message := record.getMessage()):
            self.seconds[self.step] += float(duration[1]) / 1000
            self.statement_counts[self.step] += 1
        else:
            match = _CREATE_STEP_PATTERN.match(message)
            self.step = match[1] if match else "other statements"


def profile_case(con, case):
    """Return the total seconds of one run, and its profiler."""
    sql_log = logging.getLogger("raremine_sql.sql")
    sql_log.setLevel(logging.DEBUG)
    sql_log.addHandler(profiler := StepProfiler())
    con.execute("DROP TABLE IF EXISTS result")
    try:
        return measure_seconds(run_raremine, con, case), profiler
    finally:
        sql_log.removeHandler(profiler)
        sql_log.setLevel(logging.NOTSET)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.steps", description=__doc__)
    parser.add_argument("--group", choices=GROUPS, default="minimal-rare")
    parser.add_argument("--data", action="append", help="run only the cases on this data set")
    parser.add_argument("--runs", type=int, default=3, help="runs per case; the fastest counts")
    arguments = parser.parse_args()
    with TemporaryDirectory() as directory:
        for case in GROUPS[arguments.group]:
            if arguments.data and case.dataset not in arguments.data:
                continue
            with load_baskets(prepare_dataset(case.dataset, Path(directory))) as con:
                runs = [profile_case(con, case) for _ in range(arguments.runs)]
            total_seconds, profiler = min(runs, key=lambda run: run[0])
            print_header("step", "statements", "s", caption=f"{case.title}:")
            for step, seconds in profiler.seconds.most_common():
                print_row(step, profiler.statement_counts[step], f"{seconds:.3f}")
            print_row("whole run", profiler.statement_counts.total(), f"{total_seconds:.3f}")


if __name__ == "__main__":
    main()
