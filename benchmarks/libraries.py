"""In-process implementations. Each is timed from the long table `baskets` to the table `result`."""

import raremine_sql
from benchmarks.datasets import LONG_LAYOUT

_MEASURES = ["support", "confidence", "lift", "leverage", "conviction"]
# The baselines encode a negated item as the integer -1 - item.
DECODE_NEGATION_SQL = """
    list_sort([item FOR item IN items IF item >= 0]) AS items,
    list_sort([-1 - item FOR item IN items IF item < 0]) AS negated
"""


def run_raremine(con, case, transaction_count=None):
    miner = raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)
    getattr(miner, case.task)(**case.options, into="result")


def run_pyfim(con, case, transaction_count):
    import fim
    import pyarrow

    negate, max_count = case.options.get("negate"), case.options.get("max_count")
    rows = _add_complements(con, negate) if negate else _filter_items(con, max_count=max_count)
    baskets = [basket for (basket,) in rows.aggregate("list(item)", "tid").fetchall()]
    # pyfim reads a negative support as an absolute count.
    support = -case.options["min_count"]
    if case.task == "rules":
        confidence = 100 * case.options["min_confidence"]
        consequent = case.options.get("consequent")
        appearance = {None: "a", consequent: "c"} if consequent else {}
        rules = fim.arules(
            baskets, support, confidence, zmin=2, report="abh", mode="o", appear=appearance
        )
        names = ["consequent", "antecedent", "support_count", "a", "b"]
        patterns = pyarrow.table([[rule[i] for rule in rules] for i in range(5)], names)
        columns_sql = f"""
            list_sort(antecedent) AS antecedent, [consequent] AS consequent, support_count, a, b,
            support_count / a AS confidence, support_count * {transaction_count} / (a * b) AS lift
        """
    else:
        target = case.options.get("keep", "s")[0]
        itemsets = fim.fpgrowth(baskets, target=target, supp=support, report="a")
        columns = [[itemset[i] for itemset in itemsets] for i in range(2)]
        patterns = pyarrow.table(columns, ["items", "support_count"])
        items_sql = DECODE_NEGATION_SQL if negate else "list_sort(items) AS items"
        columns_sql = f"{items_sql}, support_count"
    support_sql = f"support_count / {transaction_count} AS support"
    con.from_arrow(patterns).select(f"{columns_sql}, {support_sql}").create("result")


def run_rusket(con, case, transaction_count):
    import rusket

    min_count = case.options["min_count"]
    rows = _filter_items(con, min_count, case.options.get("max_count")).df()
    matrix = rusket.from_transactions(rows, transaction_col="tid", item_col="item")
    min_support = (min_count - 0.5) / len(matrix)
    patterns = rusket.fpgrowth(matrix, min_support=min_support, use_colnames=True)
    aliases = {"itemsets": "items"}
    if case.task == "rules":
        min_confidence = case.options["min_confidence"] - 1e-12
        patterns = rusket.association_rules(
            patterns, len(matrix), min_threshold=min_confidence, return_metrics=_MEASURES
        )
        aliases = {"antecedents": "antecedent", "consequents": "consequent"}
    item_type = con.table("baskets").types[1]
    lists_sql = ", ".join(
        f"list_sort({column}::{item_type}[]) AS {alias}" for column, alias in aliases.items()
    )
    count_sql = f"round(support * {len(matrix)})::BIGINT AS support_count"
    con.from_df(patterns).select(f"{lists_sql}, {count_sql}").create("result")


def run_mlxtend(con, case, transaction_count):
    import pandas
    import pyarrow
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    min_count = case.options["min_count"]
    rows = _filter_items(con, min_count).df()
    matrix = pandas.crosstab(rows["tid"], rows["item"]) > 0
    itemsets = fpgrowth(matrix, (min_count - 0.5) / len(matrix), use_colnames=True)
    min_confidence = case.options["min_confidence"] - 1e-12
    rules = association_rules(itemsets, min_threshold=min_confidence, return_metrics=_MEASURES)
    sides = {side: list(map(sorted, rules[f"{side}s"])) for side in ("antecedent", "consequent")}
    patterns = con.from_arrow(pyarrow.table(sides | {name: rules[name] for name in _MEASURES}))
    patterns.select(f"*, round(support * {len(matrix)}) AS support_count").create("result")


def _add_complements(con, negate):
    """Add a row for each item in `negate` that a basket does not contain."""
    return con.sql(f"""
        FROM baskets
        UNION ALL
        SELECT tid, -1 - item
        FROM (SELECT DISTINCT tid FROM baskets)
        CROSS JOIN (SELECT DISTINCT item FROM baskets WHERE {negate is True or f"item IN {negate}"})
        ANTI JOIN baskets USING (tid, item)
    """)


def _filter_items(con, min_count=None, max_count=None):
    """Select the rows whose item has a count of at least `min_count` and below `max_count`."""
    if not max_count and not min_count:
        return con.table("baskets")
    count_sql = "count(DISTINCT tid)" if max_count else "count(*)"
    return con.sql(f"""
        FROM baskets SEMI JOIN (
            SELECT item FROM baskets GROUP BY item
            HAVING {count_sql} BETWEEN {min_count or 0} AND {(max_count or 2**62) - 1}
        ) USING (item)
    """)


LIBRARIES = {
    "raremine": run_raremine,
    "pyfim": run_pyfim,
    "rusket": run_rusket,
    "mlxtend": run_mlxtend,
}
