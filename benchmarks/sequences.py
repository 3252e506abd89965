"""Times frequent sequences beside SPMF's PrefixSpan, and on growing logs under a memory limit."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import raremine_sql
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import CLI_CODE, measure_seconds, parse_peak_megabytes
from benchmarks.programs import build_spmf_command

LOG_LAYOUT = {"transaction": "session", "item": "event", "order": "time"}
LIST_LAYOUT = {"item": "events", "layout": "sequences"}
_READ_LINES_SQL = """
    SELECT string_split(trim(line), ' ')::INTEGER[] AS events
    FROM read_csv('{path}', columns = {{line: 'VARCHAR'}}, header = false)
"""


def render_log(session_count, event_type_count, noise_percent):
    """Sessions of 10 events follow one of 20 workflows, with some events replaced by others."""
    return f"""
        SELECT
            range % {session_count} AS session,
            make_timestamp(range * 1000) AS time,
            (1 + CASE
                WHEN hash(range) % 100 < {noise_percent} THEN hash(hash(range))
                ELSE hash(hash(session) % 20 * 10 + range // {session_count})
            END % {event_type_count})::INTEGER AS event
        FROM range({10 * session_count})
    """


def list_cases():
    """Yield each name, query, layout and minimum count."""
    if directory := os.environ.get("RAREMINE_DATA"):
        for name, min_count in ("sign", 110), ("leviathan", 90):
            yield (
                name,
                _READ_LINES_SQL.format(path=f"{directory}/{name}.seq"),
                LIST_LAYOUT,
                min_count,
            )
        yield "hdfs", f"SELECT events FROM '{directory}/hdfs.parquet'", LIST_LAYOUT, 480_000
    yield "log, 5% noise", render_log(100_000, 40, 5), LOG_LAYOUT, 1000
    yield "log, 30% noise", render_log(100_000, 200, 30), LOG_LAYOUT, 500


def run_spmf(con, layout, min_count, directory, run_count):
    """Return the best time of PrefixSpan, and its patterns as the table `expected`."""
    lists = "source"
    if layout is LOG_LAYOUT:
        lists = "(SELECT list(event ORDER BY time) AS events FROM source GROUP BY session)"
    [(sequence_count,)] = con.execute(f"""
        COPY (SELECT array_to_string(events, ' -1 ') || ' -1 -2' FROM {lists})
        TO '{directory}/input.txt' (HEADER false)
    """).fetchall()
    paths = f"{directory}/input.txt", f"{directory}/output.txt"
    arguments = run_count, "find_frequent_sequences", *paths, (min_count - 0.5) / sequence_count
    command = [*build_spmf_command(), *arguments, 0, 0]
    stdout = subprocess.check_output(list(map(str, command)), text=True)
    con.execute(f"""
        CREATE TABLE expected AS
        SELECT
            string_split(split_part(line, ' -1 #', 1), ' -1 ')::INTEGER[] AS items,
            split_part(line, '#SUP: ', 2)::BIGINT AS support_count
        FROM read_csv('{paths[1]}', columns = {{line: 'VARCHAR'}}, header = false, delim = '|')
        WHERE NOT starts_with(line, '@')
    """)
    return min(map(float, re.findall(r"seconds (\S+)", stdout)))


def compare_with_spmf(directory, run_count):
    print_header("data", "min_count", "rows", "raremine s", "SPMF s", "speedup")
    speedups = []
    for name, query, layout, min_count in list_cases():
        con = raremine_sql.connect()
        con.execute(f"SET enable_progress_bar = false; CREATE TABLE source AS {query}")
        mine = raremine_sql.Miner(con, "source", **layout).find_frequent_sequences
        options = {"min_count": min_count, "into": "result", "replace": True}
        seconds = min(measure_seconds(mine, **options) for _ in range(run_count))
        spmf_seconds = run_spmf(con, layout, min_count, directory, run_count)
        actual = con.sql("SELECT items::INTEGER[], support_count FROM result")
        if len(actual) != len(con.table("expected")) or actual.except_(con.table("expected")):
            sys.exit(f"The results differ on {name}.")
        speedups.append(spmf_seconds / seconds)
        figures = f"{seconds:.2f}", f"{spmf_seconds:.2f}", f"{speedups[-1]:.1f}"
        print_row(name, f"{min_count:,}", f"{len(actual):,}", *figures)
    print(f"\nAll results agree. The geometric mean speedup is {geometric_mean(speedups):.1f}.")


def measure_scaling(directory):
    print_header("events", "max_gap", "command s", "MB", text_column_count=0)
    for session_count in 100_000, 1_000_000:
        path = f"{directory}/{session_count}.parquet"
        raremine_sql.connect().sql(render_log(session_count, 40, 5)).write_parquet(path)
        for max_gap in None, 2:
            arguments = [f"--{name}={column}" for name, column in LOG_LAYOUT.items()]
            arguments += [f"--max-gap={max_gap}"] * bool(max_gap)
            command = [sys.executable, "-c", CLI_CODE, "find-minimal-rare-sequences", path]
            command += [*arguments, "--min-support=1%", "--memory-limit=1GB"]
            with (status_path := Path(directory, "stdout.txt")).open("w") as stdout:
                options = {"stdout": stdout, "stderr": subprocess.DEVNULL, "cwd": directory}
                seconds = measure_seconds(subprocess.check_call, command, **options)
            megabytes = parse_peak_megabytes(status_path.read_text())
            print_row(
                f"{10 * session_count:,}", max_gap or "", f"{seconds:.1f}", f"{megabytes:.0f}"
            )


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sequences", description=__doc__)
    parser.add_argument("--runs", type=int, default=2, help="runs per case; the fastest counts")
    run_count = parser.parse_args().runs
    with TemporaryDirectory() as directory:
        if os.environ.get("SPMF_CLASSPATH"):
            compare_with_spmf(directory, run_count)
        else:
            print("Skipped SPMF: SPMF_CLASSPATH is not set.")
        measure_scaling(directory)


if __name__ == "__main__":
    main()
