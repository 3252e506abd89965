"""Runs raremine and the baselines on the same cases, compares their results, and prints tables."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from benchmarks.cases import GROUPS
from benchmarks.datasets import GENERATED_DATASETS, prepare_dataset
from benchmarks.markdown import print_header, print_row

BASELINES = ("SPMF", "pyfim", "rusket", "arules", "mlxtend")
FAILED = "failed"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--group", action="append", choices=GROUPS, help="default: all")
    parser.add_argument("--data", action="append", help="run only the cases on this data set")
    parser.add_argument("--runs", type=int, default=3, help="runs per case; the fastest counts")
    parser.add_argument("--timeout", type=float, default=45, help="seconds per run")
    parser.add_argument("--command", action="store_true", help="also time the raremine command")
    arguments = parser.parse_args()

    installed_baselines = list(filter(_is_installed, BASELINES))
    interfaces = ["raremine", "command"] if arguments.command else ["raremine"]
    if not (has_public_data := bool(os.environ.get("RAREMINE_DATA"))):
        print("Skipped the public data: RAREMINE_DATA is not set.")
    summary_rows, failed_cases = [], []
    with TemporaryDirectory() as directory:
        for group in arguments.group or GROUPS:
            cases = [
                case
                for case in GROUPS[group]
                if (has_public_data or case.dataset in GENERATED_DATASETS)
                and case.dataset in (arguments.data or [case.dataset])
            ]
            if cases:
                baselines = [name for name in cases[0].baselines if name in installed_baselines]
                speedups, failures = _run_group(
                    group, cases, interfaces, baselines, Path(directory), arguments
                )
                summary_rows += _summarize_speedups(group, baselines, speedups)
                failed_cases += failures
    columns = "group", "baseline", "cases", "unfinished", "mean speedup", "lowest", "highest"
    print_header(*columns, text_column_count=2)
    for row in summary_rows:
        print_row(*row)
    if failed_cases:
        sys.exit(f"Results differ, or a run failed, in: {'; '.join(failed_cases)}.")
    print("\nAll results agree.")


def _is_installed(baseline):
    if baseline == "SPMF":
        is_installed, reason = os.environ.get("SPMF_CLASSPATH"), "SPMF_CLASSPATH is not set"
    elif baseline == "arules":
        command = ["Rscript", "-e", "library(arules)"]
        is_installed = (
            shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode
        )
        reason = "no Rscript with arules is on the PATH"
    else:
        is_installed = find_spec(baseline.removeprefix("py"))
        reason = "install the [bench] extra"
    if not is_installed:
        print(f"Skipped {baseline}: {reason}.")
    return bool(is_installed)


def _run_group(group, cases, interfaces, baselines, directory, arguments):
    """Print one table. Return each case's speedups by baseline, and the cases that failed."""
    names = [*interfaces, *baselines]
    print_header(
        "data",
        *cases[0].parameter_names,
        "rows",
        *(f"{name} {unit}" for name in names for unit in ("s", "MB")),
        *(f"speedup over {name}" for name in baselines),
        caption=f"`{group}`:",
    )
    group_speedups, failed_cases = [], []
    for case in cases:
        database = prepare_dataset(case.dataset, directory)
        outcomes = {name: _run_worker(name, case, database, arguments) for name in names}
        finished = {name: run for name, run in outcomes.items() if isinstance(run, dict)}
        fingerprints = {tuple(run["fingerprint"]) for run in finished.values()}
        speedups = {
            name: finished[name]["seconds"] / finished["raremine"]["seconds"]
            for name in baselines
            if {name, "raremine"} <= finished.keys()
        }
        print_row(
            case.dataset,
            *(case.options[name] for name in case.parameter_names),
            f"{min(fingerprints, default=[0])[0]:,}",
            *(cell for outcome in outcomes.values() for cell in _format_outcome(outcome)),
            *(f"{speedups[name]:.1f}" if name in speedups else "" for name in baselines),
        )
        group_speedups.append(speedups)
        if len(fingerprints) != 1 or FAILED in outcomes.values() or interfaces - finished.keys():
            failed_cases.append(f"{group} on {case.title}")
    return group_speedups, failed_cases


def _format_outcome(outcome):
    if isinstance(outcome, str):
        return outcome, ""
    return f"{outcome['seconds']:.2f}", f"{outcome['megabytes']:,.0f}"


def _summarize_speedups(group, baselines, speedups):
    """Yield a row per baseline, and one for each case's fastest baseline if that varies."""
    by_baseline = {name: [case[name] for case in speedups if name in case] for name in baselines}
    if len({min(case, key=case.get) for case in speedups if case}) > 1:
        by_baseline["fastest per case"] = [min(case.values()) for case in speedups if case]
    for name, values in by_baseline.items():
        cells = [f"{reduce(values):.1f}" if values else "" for reduce in (geometric_mean, min, max)]
        yield f"`{group}`", name, len(speedups), len(speedups) - len(values), *cells


def _run_worker(implementation, case, database, arguments):
    """Return the worker's measurements, or text that says why it did not finish."""
    job = json.dumps([implementation, asdict(case), str(database), arguments.runs])
    command = [sys.executable, "-m", "benchmarks.worker", job]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, process_group=0) as worker:
        try:
            stdout, stderr = worker.communicate(timeout=arguments.timeout * arguments.runs)
        except subprocess.TimeoutExpired:
            return f"over {arguments.timeout:g}"
        finally:
            if worker.poll() is None:
                os.killpg(worker.pid, signal.SIGKILL)
    if "OutOfMemoryError" in stderr:
        return "out of memory"
    if worker.returncode:
        print(stderr, file=sys.stderr)
        return FAILED
    return json.loads(stdout)


if __name__ == "__main__":
    main()
