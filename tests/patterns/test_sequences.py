"""Compares sequential patterns with the reference, and checks the worked examples."""

import random
from datetime import datetime, timedelta

import pytest

from raremine_sql import InputError, Miner, TooManyPatterns
from raremine_sql.search.sequences import search
from tests.support import sequence_reference as reference
from tests.support.helpers import fetch_itemsets, fetch_rules

LOG = {"transaction": "session", "item": "event", "order": "time"}
START_TIME = datetime(2026, 1, 1)
GAPS = [None, 1, 2, 70, timedelta(minutes=3), timedelta(days=30)]
WORDS = ["ops", "ops", "opps", "osp", "op"]


def generate_sequences(rng):
    """Return sequences with repeated items and ties, some equal, some of one step, and one that
    crosses a block of the index.
    """

    def generate_sequence(step_count, items):
        minutes = sorted(rng.sample(range(3 * step_count), step_count))
        return [
            (START_TIME + timedelta(minutes=minute), {*rng.choices(items, k=rng.choice([1, 1, 2]))})
            for minute in minutes
        ]

    sequences = [generate_sequence(rng.randint(1, 7), "abc") for _ in range(rng.randint(2, 12))]
    sequences += rng.choices(sequences, k=rng.randint(0, 4))
    long_sequence = generate_sequence(rng.choice([70, 300]), "e")
    for index in rng.sample(range(len(long_sequence)), 8):
        long_sequence[index][1].add(rng.choice("abc"))
    return [*sequences, [(time, items - {"e"} or {None}) for time, items in long_sequence]]


def create_log(con, sequences, rng, name="log"):
    """Create a table with the events in random order, some of them twice."""
    rows = [
        {"session": index, "time": time, "event": item}
        for index, sequence in enumerate(sequences)
        for time, items in sequence
        for item in sorted(items)
    ]
    rows += rng.choices(rows, k=3)
    rng.shuffle(rows)
    con.execute(f"CREATE OR REPLACE TABLE {name} AS SELECT unnest(?, max_depth := 2)", [rows])
    return [[(time, items - {None}) for time, items in sequence] for sequence in sequences]


def spell_patterns(result):
    return {"".join(items): count for items, count in fetch_itemsets(result).items()}


@pytest.fixture
def words(con):
    return Miner(con, list(map(list, WORDS)), layout="sequences")


@pytest.mark.usefixtures("random_strategies")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("max_gap", GAPS, ids=str)
def test_tasks_equal_the_reference(con, max_gap, seed, iteration):
    rng = random.Random(f"{max_gap} {seed} {iteration}")
    sequences = create_log(con, generate_sequences(rng), rng)
    miner, counts = Miner(con, "log", **LOG), reference.count_patterns(sequences, 4, max_gap)
    min_count, include_zero = rng.randint(1, 4), rng.random() < 0.5
    options = {"min_count": min_count, "max_length": 4, "max_gap": max_gap}

    actual = miner.find_frequent_sequences(**options)
    assert fetch_itemsets(actual) == reference.select_frequent(counts, min_count)
    assert actual.run["n"] == len(sequences)

    actual = miner.find_minimal_rare_sequences(**options, include_zero=include_zero)
    expected = reference.select_minimal_rare(counts, min_count, max_gap, include_zero)
    assert fetch_itemsets(actual) == expected

    actual = miner.find_sequence_rules(**options, max_count=9, min_confidence=0.5)
    actual_counts = {rule: (row[1], row[3], row[4]) for rule, row in fetch_rules(actual).items()}
    assert actual_counts == reference.select_rules(counts, min_count, 9, 0.5)


@pytest.mark.parametrize("max_gap", [None, 2, timedelta(minutes=3)], ids=str)
def test_matches_and_apply_equal_the_reference_on_new_data(con, max_gap, iteration):
    rng = random.Random(f"{max_gap} {iteration}")
    create_log(con, generate_sequences(rng), rng)
    rules = Miner(con, "log", **LOG).find_sequence_rules(
        min_count=1, min_confidence=0.2, max_length=3, max_gap=max_gap
    )
    sequences = create_log(con, generate_sequences(rng), rng, "new_log")
    rows = rules.relation.select("id, antecedent, consequent").fetchall()
    containment = {
        (index, rule_id): [
            reference.contains_pattern(sequence, pattern, max_gap) for pattern in (a, a + b)
        ]
        for index, sequence in enumerate(sequences)
        for rule_id, a, b in rows
    }
    matches = sorted(rules.matches("new_log").fetchall())
    assert matches == sorted(key for key, (_, has_rule) in containment.items() if has_rule) != []
    violations = sorted(rules.apply("new_log").select("session, id").fetchall())
    assert violations == sorted(key for key, flags in containment.items() if flags == [True, False])


@pytest.mark.parametrize("max_gap", [None, 2])
def test_items_beyond_one_word_are_counted(con, max_gap):
    rng = random.Random(max_gap)
    lists = [rng.choices(range(70), k=6) for _ in range(60)]
    lists += [[69, 0, 68, 69], [69, 0, 68], [0, 69, 68]]
    sequences = [[(0, {item}) for item in items] for items in lists]
    actual = fetch_itemsets(
        Miner(con, lists, layout="sequences").find_frequent_sequences(min_count=1, max_gap=max_gap)
    )
    sample = rng.sample(sorted(actual), 200)
    assert [actual[pattern] for pattern in sample] == [
        sum(reference.contains_pattern(sequence, pattern, max_gap) for sequence in sequences)
        for pattern in sample
    ]
    assert all(tuple(items) in actual for items in lists)


@pytest.mark.usefixtures("random_strategies")
@pytest.mark.parametrize("seed", range(3))
def test_sequences_that_differ_in_rare_items_equal_the_reference(con, seed, iteration):
    """Their suffixes merge, and so do equal lists."""
    rng = random.Random(f"{seed} {iteration}")
    workflows = [rng.choices("abc", k=rng.randint(3, 5)) for _ in range(3)]
    lists = [
        [item if rng.random() < 0.8 else rng.choice("abcd") for item in workflow]
        for workflow in rng.choices(workflows, k=30)
    ]
    counts = reference.count_patterns([[(0, {item}) for item in items] for items in lists], 6, None)
    miner, min_count = Miner(con, lists, layout="sequences"), rng.randint(2, 8)
    actual = miner.find_frequent_sequences(min_count=min_count)
    assert fetch_itemsets(actual) == reference.select_frequent(counts, min_count)
    actual = miner.find_minimal_rare_sequences(min_count=min_count, include_zero=True)
    assert fetch_itemsets(actual) == reference.select_minimal_rare(counts, min_count, None, True)


def test_lists_that_differ_in_case_do_not_merge_under_a_default_collation(con):
    con.execute("SET default_collation = 'nocase'")
    miner = Miner(con, [["a", "B"], ["A", "b"], ["a", "B"]], layout="sequences")
    assert spell_patterns(miner.find_frequent_sequences(min_count=1, min_length=2)) == {
        "aB": 2,
        "Ab": 1,
    }


@pytest.mark.parametrize("max_gap", [None, 1])
def test_patterns_longer_than_one_recursion_are_found(con, max_gap):
    miner = Miner(con, [list("a" * 40), list("a" * 45)], layout="sequences")
    actual = miner.find_frequent_sequences(min_count=2, max_gap=max_gap)
    assert spell_patterns(actual) == {"a" * length: 2 for length in range(1, 41)}


def test_worked_example(words):
    assert spell_patterns(words.find_frequent_sequences(min_count=2)) == {
        "o": 5, "p": 5, "s": 4, "op": 5, "os": 4, "ps": 3, "ops": 3,
    }  # fmt: skip
    assert spell_patterns(words.find_minimal_rare_sequences(min_count=2)) == {"pp": 1, "sp": 1}
    adjacent = {"min_count": 2, "max_gap": 1, "min_length": 2}
    assert spell_patterns(words.find_frequent_sequences(**adjacent)) == {"op": 4, "ps": 3, "ops": 2}
    actual = spell_patterns(words.find_minimal_rare_sequences(**adjacent))
    assert actual == {"os": 1, "pp": 1, "sp": 1}


def test_a_later_match_is_extended_if_the_earliest_is_beyond_the_gap(con):
    miner = Miner(con, [list("abxxabc")], layout="sequences")
    assert "abc" in spell_patterns(miner.find_frequent_sequences(min_count=1, max_gap=1))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"containing": ["p", "s"]}, {"ps", "sp", "ops", "osp", "pps", "opps"}),
        ({"any_of": "s", "max_length": 2}, {"s", "os", "ps", "sp"}),
        ({"excluding": "s", "min_length": 2}, {"op", "pp", "opp"}),
        ({"excluding": "p", "max_gap": 1}, {"o", "s", "os"}),
        ({"top_k": 2, "min_length": 2, "min_count": None}, {"op", "os"}),
    ],
)
def test_constraints_filter_the_patterns(words, options, expected):
    actual = words.find_frequent_sequences(**{"min_count": 1} | options)
    assert spell_patterns(actual).keys() == expected


def test_rule_options_select_the_rules(words):
    rules = words.find_sequence_rules(min_count=1, min_confidence=0.7, consequent="s", min_lift=1)
    assert {"".join(antecedent) for antecedent, _ in fetch_rules(rules)} == {"o", "pp", "opp"}
    empty = words.find_sequence_rules(min_count=3, min_confidence=1, consequent="s")
    assert "min_confidence" in empty.run["notices"][-1]


def test_itemset_tasks_see_the_set_of_items(con, words):
    expected = fetch_itemsets(Miner(con, list(map(list, WORDS))).frequent(min_count=1))
    assert fetch_itemsets(words.frequent(min_count=1)) == expected


def test_a_refusal_suggests_a_length_that_succeeds(con, monkeypatch):
    rng = random.Random(0)
    miner = Miner(con, [rng.choices(range(8), k=30) for _ in range(5)], layout="sequences")
    options = {"min_count": 1, "max_patterns": 1000}
    with pytest.raises(TooManyPatterns, match=r"at least .* max_length=3 would fit"):
        miner.find_frequent_sequences(**options)
    assert len(miner.find_frequent_sequences(**options, max_length=3)) > 500
    monkeypatch.setattr(search, "_MIN_COSTLY_NODE_COUNT", 0)
    with pytest.raises(TooManyPatterns, match=r"estimate .* max_length=2 would fit"):
        miner.find_frequent_sequences(**options)
    assert len(miner.find_frequent_sequences(**options, max_length=3)) > 500


@pytest.mark.parametrize("max_gap", [0, -1, 1.5, True, "soon", timedelta(0)], ids=str)
def test_invalid_max_gap_raises_input_error(con, max_gap):
    con.sql("SELECT 1 AS session, 'a' AS event, DATE '2026-01-01' AS time").create("log")
    with pytest.raises(InputError, match="max_gap"):
        Miner(con, "log", **LOG).find_frequent_sequences(min_count=1, max_gap=max_gap)


@pytest.mark.parametrize(
    ("name", "options", "frequent", "minimal_rare"),
    [
        ("sign", {"min_count": 110}, (27213, 4031389, 113704), (45918, 3195519, 153794)),
        ("sign", {"min_count": 20, "max_gap": 2}, (622, 55514, 1237), (17206, 65003, 35783)),
        ("leviathan", {"min_count": 300}, (3467, 1685897, 12689), (25022, 2357281, 59660)),
        ("leviathan", {"min_count": 60, "max_gap": 1}, (597, 143821, 886), (25420, 120320, 43233)),
    ],
)
def test_public_data_has_the_expected_totals(con, data, name, options, frequent, minimal_rare):
    miner = Miner(con, data / f"{name}.seq", layout="sequences")
    results = miner.find_frequent_sequences(**options), miner.find_minimal_rare_sequences(**options)
    totals_sql = "count(*), sum(support_count), sum(length)"
    assert [r.relation.aggregate(totals_sql).fetchall()[0] for r in results] == [
        frequent,
        minimal_rare,
    ]


@pytest.mark.integration
@pytest.mark.parametrize("max_gap", [None, 2, "1 day"])
def test_one_long_sequence_runs_within_a_memory_limit(con, max_gap):
    con.execute("""
        SET memory_limit = '300MB';
        CREATE TABLE log AS
        SELECT least(range // 5, 2000) AS session, hash(range) % 6 AS event,
            make_timestamp(range * 1000000) AS time
        FROM range(110000)
    """)
    miner = Miner(con, "log", **LOG)
    actual = fetch_itemsets(miner.find_frequent_sequences(min_count=40, max_gap=max_gap))
    con.execute("DELETE FROM log WHERE session = 2000")
    expected = fetch_itemsets(miner.find_frequent_sequences(min_count=39, max_gap=max_gap))
    assert actual == {pattern: count + 1 for pattern, count in expected.items()}
