"""The report in a real browser, against the result table's own answers."""

import random
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from raremine_sql import InputError, Miner, connect, evaluate, load
from tests.support import reference
from tests.support.report_pages import (
    LETTERS,
    MARKUP_ITEMS,
    assert_rows_equal,
    download_ids,
    download_rows,
    read_first_column,
    wait_for_charts,
)

CLAIMS = Path(__file__).parents[2] / "examples" / "claims.csv"
GROCERIES = ["ham", "hamburger meat", "whole milk", "milk", "baker's yeast", *"ABCDEFGH"]
SEQUENCES = [list(sequence) for sequence in ["ops", "ops", "opps", "osp", "op"]]
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 390, "height": 800}

pytestmark = pytest.mark.xdist_group("report")


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def report_viewer(browser, tmp_path):
    """A function that opens a report offline, and fails on console output, dialogs or requests."""
    unexpected_events = []
    page = browser.new_page(offline=True, viewport=DESKTOP, has_touch=True)
    for event_name in ("console", "pageerror", "dialog"):
        page.on(event_name, lambda event: unexpected_events.append(event))
    page.on(
        "request",
        lambda request: request.is_navigation_request() or unexpected_events.append(request.url),
    )

    def open_report(result_or_path, **options):
        path = result_or_path
        if not isinstance(path, Path):
            path = tmp_path / "report.html"
            result_or_path.report(path, replace=True, **options)
        page.goto(path.as_uri())
        wait_for_charts(page)
        return page

    yield open_report
    page.close()
    assert unexpected_events == []


@pytest.fixture(scope="module")
def rules():
    """Over 5,000 rules, with negative, infinite and tied measures."""
    generator = random.Random(1)
    baskets = [generator.sample(GROCERIES, generator.randint(1, 7)) for _ in range(200)]
    with connect() as con:
        yield Miner(con, baskets).rules(min_count=2, min_confidence=0.05, max_length=4)


@pytest.fixture(scope="module")
def rules_path(rules, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "rules.html"
    rules.report(path)
    return path


def select_ids(result, condition="true", order=None):
    """Return the ids that satisfy `condition`, by `order` and then in the order of exports."""
    default_order = "confidence DESC, lift DESC, length, support_count DESC, antecedent, consequent"
    rows = result.relation.filter(condition).order(", ".join(filter(None, [order, default_order])))
    return [pattern_id for (pattern_id,) in rows.select("id").fetchall()]


def set_fragment(page, parameters):
    page.evaluate(
        """fragment => new Promise(resolve => {
            addEventListener("hashchange", () => resolve(), { once: true });
            location.hash = fragment;
        })""",
        urlencode(parameters),
    )


def add_item_filter(page, text):
    page.get_by_label("Exact item").fill(text)
    page.keyboard.press("Enter")


def test_all_rows_are_sorted_and_downloaded_exactly(rules, rules_path, report_viewer):
    page = report_viewer(rules_path)
    assert len(rules) > 5000
    assert_rows_equal(download_rows(page), rules.in_order())
    assert page.locator("tbody tr").count() == 50
    for column, order in [("leverage", "asc"), ("conviction", "desc"), ("antecedent", "asc")]:
        page.get_by_label("Sort").select_option(f"{order} {column}")
        assert download_ids(page) == select_ids(rules, order=f"{column} {order}")


def test_search_accepts_commas_and_curly_quotes(rules, rules_path, report_viewer):
    page = report_viewer(rules_path)
    items = "(antecedent || consequent)"
    has_ham = f"list_has_any({items}, ['ham', 'hamburger meat'])"
    for query, condition in [
        ("HAM", has_ham),
        ("ham,yeast, ", f"{has_ham} AND list_contains({items}, 'baker''s yeast')"),
        ("\u201cwhole milk\u201d, ham", f"{has_ham} AND list_contains({items}, 'whole milk')"),
        (
            "\u2018e m\u2019 baker\u2019s",
            f"list_has_all({items}, ['whole milk', 'baker''s yeast'])",
        ),
    ]:
        page.get_by_role("searchbox").fill(query)
        assert download_ids(page) == select_ids(rules, condition)


def test_filters_survive_a_reload_and_apply_to_charts(rules, rules_path, report_viewer):
    page = report_viewer(rules_path)
    page.get_by_label("Exact item").fill("ham")
    options = page.locator("datalist option").evaluate_all("all => all.map(e => e.value)")
    assert options == ["ham", "hamburger meat"]
    page.keyboard.press("Enter")
    assert download_ids(page) == select_ids(rules, "list_contains(antecedent || consequent, 'ham')")
    page.get_by_label("Condition on ham").select_option("consequent")
    add_item_filter(page, "Milk")
    page.get_by_label("Condition on milk").select_option("without")
    page.get_by_text("Ranges").click()
    page.get_by_label("min confidence").fill("20%")
    page.get_by_label("max lift").fill("2.5")
    page.get_by_role("button", name="lift").click()
    page.get_by_role("button", name="Next").click()
    page.locator("tbody tr").nth(30).click()
    condition = """'ham' IN consequent AND NOT list_contains(antecedent || consequent, 'milk')
        AND confidence >= 0.2 AND lift <= 2.5"""
    expected_ids = select_ids(rules, condition, "lift DESC")
    for _ in range(2):
        wait_for_charts(page)
        assert download_ids(page) == expected_ids
        expect(page.locator("#measures dd").first).to_have_text(str(expected_ids[80]))
        expect(page.locator("tr[aria-selected=true]")).to_be_in_viewport()
        expect(page.get_by_label("min confidence")).to_have_value("20%")
        expect(page.locator("#network button").first).to_have_text(f"ham {len(expected_ids)}")
        assert page.locator("#overview .point").count() <= len(expected_ids)
        page.reload()
    page.get_by_label("max lift").fill("1,5")
    expect(page.get_by_text("Enter a number")).to_be_visible()
    page.get_by_role("button", name="Clear filters").click()
    expect(page.get_by_role("status")).to_have_text(f"{len(rules):,} of {len(rules):,} rows")


def test_a_change_starts_at_the_first_row_and_no_match_is_reported(rules_path, report_viewer):
    page = report_viewer(rules_path)
    for change_view in (
        page.get_by_role("button", name="lift").click,
        lambda: page.get_by_role("searchbox").fill("ham"),
    ):
        page.locator("tbody tr").nth(40).click()
        change_view()
        assert page.locator("#table-container").evaluate("e => e.scrollTop") == 0
        expect(page.locator("tbody tr").first).to_have_attribute("aria-selected", "true")
    page.get_by_role("searchbox").fill("caviar")
    expect(page.get_by_text("No row matches")).to_be_visible()
    for selector in ("#detail", "#charts"):
        expect(page.locator(selector)).to_be_hidden()
    set_fragment(page, {"sort": "unknown", "pattern": "x", "min.unknown": "1"})
    expect(page.locator("tbody tr").first).to_have_attribute("aria-selected", "true")


def test_keyboard_has_one_tab_stop_and_a_visible_focus(rules, rules_path, report_viewer):
    page, ids = report_viewer(rules_path), select_ids(rules)
    page.get_by_role("button", name="lift").focus()
    page.keyboard.press("Tab")
    for keys, index in [(["PageDown", "ArrowUp"], 49), (["ArrowUp"] * 20, 29), (["End"], -1)]:
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#measures dd").first).to_have_text(str(ids[index]))
        header, row = (page.locator(name).first.bounding_box() for name in ("th", "tr:focus"))
        assert row["y"] >= header["y"] + header["height"] - 1
    page.keyboard.press("Home")
    page.locator("tbody tr").nth(2).focus()
    page.keyboard.press("Space")
    expect(page.locator("#measures dd").first).to_have_text(str(ids[2]))
    page.keyboard.press("Tab")
    expect(page.locator("#page-number")).to_be_focused()


def test_a_phone_shows_items_with_numbers_and_scrolls_on_a_chart(rules_path, report_viewer):
    page = report_viewer(rules_path)
    page.set_viewport_size(PHONE)
    expect(page.locator("tbody tr")).to_have_count(10)
    wait_for_charts(page)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for cell in page.locator("tbody tr").first.locator("td").all():
        expect(cell).to_be_in_viewport(ratio=1)
    assert page.locator("#network svg").bounding_box()["width"] > 100
    page.locator("tbody tr").nth(1).tap()
    expect(page.locator("#detail-title")).to_be_in_viewport()
    page.locator("#overview").evaluate("e => e.scrollIntoView()")
    scroll_position, chart = page.evaluate("scrollY"), page.locator("#overview").inner_html()
    session = page.context.new_cdp_session(page)
    for event_type, y in [("touchStart", 100), ("touchMove", 150), ("touchMove", 250)]:
        points = [{"x": 370, "y": y}]
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    page.wait_for_function("position => scrollY < position", arg=scroll_position)
    assert page.locator("#overview").inner_html() == chart


def test_subsets_explain_a_rare_itemset(con, report_viewer):
    page = report_viewer(Miner(con, LETTERS).rare(max_count=3))
    assert sorted(map(tuple, read_first_column(page))) == sorted(reference.rare(LETTERS, 3))
    page.get_by_role("button", name="support count").click()
    page.get_by_role("searchbox").fill("c e")
    assert read_first_column(page) == [list("ACE"), list("ABCE")]
    page.locator("tbody tr").first.click()
    expect(page.locator("#explanation")).to_contain_text("In 2 of 5 transactions")
    expect(page.locator("#explanation")).to_contain_text("It is minimal rare")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#explanation")).to_contain_text("its subset {A, B, C} is minimal rare")
    expect(page.locator("#lattice")).to_contain_text("ABCDE")


@pytest.mark.parametrize("options", [{}, {"negate": [1, 10], "include_zero": True}])
def test_itemsets_get_the_surprise_that_mining_gives(con, report_viewer, options):
    generator = random.Random(2)
    miner = Miner(con, [[*generator.sample(range(12), 4), index + 20] for index in range(60)])
    options |= {"min_count": 4, "excluding": list(range(22, 80))}
    page = report_viewer(miner.minimal_rare(**options))
    expected = miner.minimal_rare(**options, measures=["expected_count"])
    assert_rows_equal(download_rows(page), expected.in_order())
    page.get_by_role("button", name="surprise").click()
    surprises = miner.minimal_rare(**options, measures=["surprise"]).in_order().select("surprise")
    actual = [float(row["surprise"]) if row["surprise"] else None for row in download_rows(page)]
    assert actual == pytest.approx([value for (value,) in surprises.fetchall()], abs=1e-14)
    page.locator("tbody tr").nth(5).click()
    page.locator("#surprise .point").last.click(force=True)
    expect(page.locator("tbody tr").first).to_have_attribute("aria-selected", "true")


def test_items_are_escaped_and_charts_handle_clicks(con, report_viewer):
    baskets = (
        [MARKUP_ITEMS[:2]] * 3 + [MARKUP_ITEMS[2:]] * 2 + [MARKUP_ITEMS[1:3]] + [["plain"]] * 3
    )
    page = report_viewer(Miner(con, baskets).rules(min_count=2, min_confidence=0.5))
    for selector in ("tbody .item", "#network .item"):
        assert set(page.locator(selector).all_inner_texts()) == set(MARKUP_ITEMS)
    page.locator("#overview .point").last.click(force=True)
    expect(page.locator("#explanation")).to_contain_text("a lift of 3")
    page.locator("#network button", has_text=MARKUP_ITEMS[2]).click()
    page.reload()
    wait_for_charts(page)
    assert sorted(read_first_column(page)) == sorted([item] for item in MARKUP_ITEMS[2:])
    assert page.locator("main b, main img").count() == 0


def test_a_negated_item_differs_from_an_item_of_that_name(con, report_viewer):
    con.execute("SET default_collation = 'nocase'; SET default_order = 'DESC'")
    miner = Miner(con, [["a"], ["a"], ["a"], ["not a"], ["not a"], ["A"], ["b"]])
    result = miner.frequent(min_count=1, max_length=1, negate=["a"])
    page = report_viewer(result)
    assert_rows_equal(download_rows(page), result.in_order())
    labels = [label for (label,) in read_first_column(page)]
    assert len(set(labels)) == len(labels)
    assert {"not a", '"not a"'} <= set(labels)


def test_keys_stay_text_in_the_download(con, report_viewer, tmp_path):
    keys = ["=1+1", "'@x", "-5", 'a,"b"\nc', "9007199254740993", "+cmd"]
    con.execute("CREATE TABLE sales AS SELECT unnest(?) AS '=key', '=item' AS item", [keys])
    con.execute("INSERT INTO sales VALUES ('-5', '=rare'), ('-5', '+rare'), ('+cmd', '+rare')")
    result = Miner(con, "sales", transaction="=key", item="item").outliers(min_count=3)
    result.export(tmp_path / "rows.csv")
    exported = con.read_csv(str(tmp_path / "rows.csv"), all_varchar=True)
    page = report_viewer(result)
    assert "'=1+1" in [row["'=key"] for row in download_rows(page)]
    assert_rows_equal(download_rows(page), exported.select("* EXCLUDE (score)"))
    page.get_by_label("=key", exact=True).select_option("9007199254740993")
    assert [row["'=key"] for row in download_rows(page)] == ["9007199254740993"]


@pytest.mark.parametrize(
    ("options", "expected_label", "expected_sentence"),
    [
        ({"min_count": 2}, "frequent and strong", "frequent: its count reaches this run's minimum"),
        ({"min_count": 1, "max_support": 0.6}, "rare and strong", "below this run's maximum of 3"),
        ({"top_k": 5, "significance": 1, "correction": None}, "strong", "a lift of"),
    ],
)
def test_chart_and_panel_agree_on_rarity(
    con, report_viewer, options, expected_label, expected_sentence
):
    page = report_viewer(Miner(con, LETTERS).rules(**options))
    expect(page.locator("#overview .annotation", has_text="strong")).to_have_text([expected_label])
    expect(page.locator("#explanation")).to_contain_text(expected_sentence)
    if "top_k" in options:
        expect(page.locator("#detail")).not_to_contain_text("frequent")


def test_a_model_has_its_label_metrics_and_whole_conditions(con, report_viewer):
    model = Miner(con, CLAIMS, label="fraud").classifier(size=12)
    page = report_viewer(model)
    claims = con.read_csv(str(CLAIMS), all_varchar=True).select("claim_id, fraud")
    scores = model.scores(CLAIMS).select("claim_id, score").join(claims, "claim_id")
    expected = evaluate(con, scores, label="fraud", target="yes")
    expect(page.locator("#model")).to_contain_text("the label fraud, with the target yes")
    expect(page.locator("#metrics dd")).to_have_text(
        [f"{expected.auc:.3f}", f"{expected.average_precision:.3f}", "3.27%"]
    )
    expected_labels = [
        " ".join([*items, *(f"not {item}" for item in negated)])
        for items, negated in model.relation.select("items, negated").fetchall()
    ]
    labels = page.locator("#overview .bar > :first-child").all_text_contents()
    assert sorted(labels) == sorted(expected_labels)
    expect(page.locator("#curves")).to_contain_text("false-alarm rate")
    assert str(CLAIMS.parent) not in page.content()


def test_each_result_kind_has_its_rows_and_an_explanation(con, report_viewer, shop):
    claims, sequences = Miner(con, CLAIMS, label="fraud"), Miner(con, SEQUENCES, layout="sequences")
    for result, expected_text in [
        (claims.emerging(target="yes", min_count=20, min_growth=5), "That is a growth rate"),
        (shop.outliers(min_count=2), "its score of"),
        (shop.negation_basis(min_count=2), "In 4 of 4"),
        (Miner(con, [["a"], ["b"]] * 20).find_surprises(), "less often: a surprise of 3.46"),
        (sequences.find_minimal_rare_sequences(min_count=2), "p → p"),
        (sequences.find_sequence_rules(min_count=1, min_confidence=0.1), "o → p ⇒ s"),
    ]:
        page = report_viewer(result)
        columns = [name for name in result.in_order().columns if name != "surprise"]
        assert_rows_equal(download_rows(page), result.in_order().select(*columns))
        if "⇒" in expected_text:
            page.locator("tbody tr", has_text="o → ps").click()
        expect(page.locator("#detail")).to_contain_text(expected_text)
        assert page.locator("#lattice").is_visible() == (result.run["kind"] == "itemsets")
    expect(report_viewer(shop.frequent(min_count=9)).locator("header")).to_contain_text("is empty")


@pytest.mark.parametrize(("layout", "expected_text"), [("sequences", "c → b"), ("baskets", "b c")])
def test_outlier_patterns_have_arrows_only_in_sequences(con, report_viewer, layout, expected_text):
    rows = [list("bc"), list("cd")] if layout == "sequences" else [list("ab"), list("cd")]
    page = report_viewer(Miner(con, rows * 40 + [list("cb")], layout=layout).outliers())
    expect(page.locator("#measures .pattern", has_text=expected_text)).to_have_count(1)


def test_subsets_are_not_counted_on_a_changed_source(con, shop, report_viewer, tmp_path):
    shop.minimal_rare(min_count=2, into="rare")
    con.execute("INSERT INTO sales VALUES (9, 'bread')")
    page = report_viewer(load(con, "rare"))
    expect(page.locator("header")).to_contain_text("subsets were not counted")
    assert read_first_column(page) == [["bread"], ["cake", "lemon"]]
    with pytest.raises(InputError, match="has changed"):
        load(con, "rare").plot("lattice")
    with pytest.raises(InputError, match="exists"):
        load(con, "rare").report(tmp_path / "report.html")


def test_a_grouped_result_uses_the_size_of_each_group(con, report_viewer):
    miner = Miner(con, CLAIMS, group_by="garage", columns=["kind", "channel", "fraud"])
    result = miner.rules(min_support=0.05, min_confidence=0.5, max_length=2)
    page = report_viewer(result)
    assert_rows_equal(download_rows(page), result.in_order())
    page.get_by_label("garage", exact=True).select_option("Harbour")
    assert_rows_equal(download_rows(page), result.in_order().filter("garage = 'Harbour'"))
    expect(page.locator("#explanation")).to_contain_text("of 524 transactions of its group")
    expect(page.locator("#lattice")).to_be_hidden()
