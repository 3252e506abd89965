"""The Plotly figures and the table of a notebook."""

import html
from itertools import combinations

import pytest

from raremine_sql import InputError, Miner
from tests.support import reference
from tests.support.report_pages import LETTERS, MARKUP_ITEMS


@pytest.mark.parametrize("extra_items", ["", "FGH"])
def test_lattice_states_and_counts_equal_reference(con, extra_items):
    baskets = LETTERS + [list(extra_items)] * bool(extra_items)
    result = Miner(con, baskets).minimal_rare(min_count=3)
    [(pattern_id,)] = result.relation.filter("items = ['A', 'C', 'E']").select("id").fetchall()
    _, _, nodes, counts, *legend = result.plot("lattice", id=pattern_id).data
    states = {entry.marker.symbol: entry.name for entry in legend}
    expected_counts, minimal_rare = (
        reference.count_itemsets(baskets),
        reference.minimal_rare(baskets, 3),
    )
    node_itemsets = [tuple(sorted(name)) for name in nodes.text[1:]]
    assert set(combinations("ACE", 2)) | {tuple("ABCE")} < set(node_itemsets)
    assert len(node_itemsets) == (10 if extra_items else 31)
    for itemset, symbol, text in zip(
        node_itemsets, nodes.marker.symbol[1:], counts.text[1:], strict=True
    ):
        state = (
            "frequent"
            if expected_counts[itemset] >= 3
            else "rare"
            if expected_counts[itemset]
            else "zero support"
        )
        assert states[symbol] == ("minimal rare" if itemset in minimal_rare else state)
        assert int(text) == expected_counts[itemset]


def test_notebook_table_and_figures(con):
    result = Miner(con, [MARKUP_ITEMS] * 2).rules(min_count=1)
    table = result._repr_html_()
    assert (table.count("<tr>"), "<b>" in table, "&lt;b&gt;" in table) == (21, False, True)
    assert "50 rules from 2 transactions" in table
    assert list(result.plot().data[0].y) == [1]
    with pytest.raises(InputError, match="overview, network, lattice"):
        result.plot("curves")


def unwrap_label(label):
    return html.unescape(label.replace("<br>", ""))


def test_long_labels_stay_whole(con):
    items = [f"{'a' * 40} {word} {'z' * 40}" for word in ("is", "is not")]
    rows = [(items[:1], True)] * 20 + [(items[1:], False), (items, False), ([], False)] * 20
    con.execute("CREATE TABLE rows (items VARCHAR[], is_target BOOLEAN)")
    con.executemany("INSERT INTO rows VALUES (?, ?)", rows)
    model = Miner(con, "rows", item="items", label="is_target").classifier()
    expected = {
        ", ".join([*positive, *(f"not {item}" for item in negated)])
        for positive, negated in model.relation.select("items, negated").fetchall()
    }
    assert any(f"not {items[1]}" in label for label in expected)
    assert set(map(unwrap_label, model.plot().layout.yaxis.ticktext)) == expected
    network = Miner(con, [items]).frequent(min_count=1).plot("network")
    assert sorted(map(unwrap_label, network.data[-1].text)) == sorted(items)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_count": 2}, "frequent and strong"),
        ({"min_count": 1, "max_count": 3}, "rare and strong"),
        ({"top_k": 5, "significance": 1, "correction": None}, "strong"),
    ],
)
def test_rules_are_rare_only_by_the_threshold_of_the_run(con, options, expected):
    annotations = Miner(con, LETTERS).rules(**options).plot().layout.annotations
    assert [entry.text for entry in annotations if "strong" in entry.text] == [expected]
