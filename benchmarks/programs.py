"""Implementations that run as subprocesses. Each returns its durations and its /proc status.

The raremine command is timed as a whole process. SPMF times itself from file to file, and arules
from data frame to data frame.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.datasets import LONG_LAYOUT
from benchmarks.libraries import DECODE_NEGATION_SQL
from benchmarks.measurement import CLI_CODE

_ITEM_VALUES_SQL = "(SELECT list(item ORDER BY code) AS item_values FROM source.codes)"


def build_cli_arguments(task, options):
    """Return the command-line arguments that run `task` on the table `baskets`."""
    arguments = [task.replace("_", "-"), "baskets"]
    for name, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            arguments += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    return arguments


def build_spmf_command(*java_options):
    timer = Path(__file__).with_name("TimeSpmf.java")
    return ["java", *java_options, "-cp", os.environ["SPMF_CLASSPATH"], timer]


def run_cli(con, case, transaction_count, database, run_count):
    database_copy = database.with_name("command.duckdb")
    arguments = build_cli_arguments(case.task, LONG_LAYOUT | case.options)
    arguments += ["--db", database_copy, "--into", "result"]
    durations = []
    for _ in range(run_count):
        shutil.copy(database, database_copy)
        start_time = time.perf_counter()
        stdout = _capture_stdout(sys.executable, "-c", CLI_CODE, *arguments)
        durations.append(time.perf_counter() - start_time)
    con.execute(f"ATTACH '{database_copy}' AS stored; CREATE VIEW result AS FROM stored.result")
    return durations, stdout


def run_spmf(con, case, transaction_count, database, run_count):
    options, output = case.options, database.with_name("spmf_output.txt")
    # SPMF rounds a relative support up to a count, and AprioriInverse's maximum is inclusive.
    max_count = options.get("max_count", 0) - (case.task == "perfectly_rare")
    max_support = (max_count - 0.5) / transaction_count
    min_support = (options.get("min_count", 1) - 0.5) / transaction_count
    thresholds = min_support, max_support, options.get("beta", options.get("min_bond", 0))
    paths = database.with_suffix(".txt"), output
    stdout = _capture_stdout(*build_spmf_command(), run_count, case.task, *paths, *thresholds)
    con.execute(f"""
        CREATE TABLE spmf_lines AS
        FROM read_csv('{output}', columns = {{'line': 'VARCHAR'}}, delim = '', header = false)
        WHERE NOT starts_with(line, '@')
    """)
    # Not timed: remove CORI's 1-itemsets, and those that MSApriori adds by rounding minimums down.
    con.execute(f"""
        CREATE VIEW result AS
        SELECT list_select(item_values, codes) AS items, support_count
        FROM (
            SELECT
                string_split(trim(split_part(line, '#', 1)), ' ')::INTEGER[] AS codes,
                regexp_extract(line, 'SUP: *(\\d+)', 1)::BIGINT AS support_count
            FROM spmf_lines
        ), {_ITEM_VALUES_SQL}, (
            SELECT list(count ORDER BY item) AS counts
            FROM (SELECT item, count(DISTINCT tid) AS count FROM baskets GROUP BY item)
        )
        WHERE len(codes) > {int(case.task == "correlated")}
            AND support_count / list_min(list_select(counts, codes)) >= {options.get("beta", 0)}
    """)
    return _parse_durations(stdout), stdout


def run_arules(con, case, transaction_count, database, run_count):
    options = case.options
    if negate := options.get("negate"):
        script, input_sql = "time_arules_negation.R", "SELECT DISTINCT tid, item FROM baskets"
        script_arguments = [] if negate is True else negate
        columns_sql = DECODE_NEGATION_SQL
        lists_sql = "string_split(items, ' ')::INTEGER[] AS items"
    else:
        script = "time_arules_rules.R"
        input_sql = "SELECT DISTINCT tid, code FROM baskets JOIN source.codes USING (item)"
        code_sql = "SELECT code FROM source.codes WHERE item::VARCHAR = ?"
        consequent_code = con.execute(code_sql, [options.get("consequent")]).fetchone() or []
        script_arguments = [options["min_confidence"] - 1e-12, *consequent_code]
        columns_sql = "antecedent, consequent"
        lists_sql = """
            list_select(item_values, string_split(LHS, ' ')::INTEGER[]) AS antecedent,
            [item_values[RHS::INTEGER]] AS consequent
        """
    input_path, output_path = map(database.with_name, ("arules_input.csv", "arules_output.csv"))
    con.sql(f"{input_sql} ORDER BY tid").write_csv(str(input_path))
    min_support = (options["min_count"] - 0.5) / transaction_count
    command = ["Rscript", Path(__file__).with_name(script), run_count, input_path, output_path]
    stdout = _capture_stdout(*command, min_support, *script_arguments)
    con.execute(f"""
        CREATE VIEW result AS
        SELECT {columns_sql}, support_count
        FROM (
            SELECT {lists_sql}, count::DOUBLE AS support_count
            FROM read_csv('{output_path}', all_varchar = true, header = true), {_ITEM_VALUES_SQL}
        )
    """)
    return _parse_durations(stdout), stdout


def _parse_durations(stdout):
    return [float(seconds) for seconds in re.findall(r"seconds (\S+)", stdout)]


def _capture_stdout(*command):
    return subprocess.check_output(list(map(str, command)), text=True)


PROGRAMS = {"command": run_cli, "SPMF": run_spmf, "arules": run_arules}
