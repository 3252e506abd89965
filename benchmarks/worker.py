"""Runs one implementation on one case, in a separate process to isolate its peak memory.

Each implementation writes its patterns to the table or view `result`.
"""

import json
import sys
from pathlib import Path

from benchmarks.cases import Case
from benchmarks.datasets import load_baskets
from benchmarks.libraries import LIBRARIES
from benchmarks.measurement import measure_seconds, parse_peak_megabytes, read_process_status
from benchmarks.programs import PROGRAMS


def compute_fingerprint(con, case, transaction_count):
    """Return the row count of `result`, and an order-independent hash of its patterns and counts.

    Itemsets that occur in every transaction are excluded, because pyfim omits them.
    """
    item_columns = ["antecedent", "consequent"] if case.task == "rules" else ["items"]
    if "negate" in case.options or case.task == "negation_basis":
        item_columns.append("negated")
    pattern_sql = ", ".join(f"list_sort({column})" for column in item_columns)
    [fingerprint] = con.sql(f"""
        SELECT count(*), sum(hash(row({pattern_sql}, support_count::BIGINT)::VARCHAR))
        FROM result
        WHERE support_count IS DISTINCT FROM {transaction_count}
    """).fetchall()
    return fingerprint


def run_implementation(name, case, database, run_count):
    con = load_baskets(database)
    [(transaction_count,)] = con.sql("SELECT count(DISTINCT tid) FROM baskets").fetchall()
    if name in PROGRAMS:
        durations, status = PROGRAMS[name](con, case, transaction_count, database, run_count)
    else:
        durations = []
        for _ in range(run_count):
            con.execute("DROP TABLE IF EXISTS result")
            durations.append(measure_seconds(LIBRARIES[name], con, case, transaction_count))
        status = read_process_status()
    return {
        "seconds": min(durations),
        "megabytes": parse_peak_megabytes(status),
        "fingerprint": compute_fingerprint(con, case, transaction_count),
    }


if __name__ == "__main__":
    name, case_fields, database, run_count = json.loads(sys.argv[1])
    print(json.dumps(run_implementation(name, Case(**case_fields), Path(database), run_count)))
