"""Hasse diagrams: the full lattice of a few items, or the subsets and supersets of one pattern.

The `members` of a diagram are items, and a node is a bitmask of them.
"""

import string
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

lazy from plotly.graph_objects import Figure

from raremine_sql.backends import TempTable, render
from raremine_sql.reporting.charts.sample import LoadedSource, ResultSample
from raremine_sql.reporting.charts.style import (
    BLUE,
    GRAY,
    ORANGE,
    PAPER_ANNOTATION,
    apply_style,
    format_label,
)
from raremine_sql.search.matching import count_patterns

# Names and colors by state code, which is also the number of the state's Plotly symbol.
_STATES = {
    0: ("frequent", BLUE),
    2: ("minimal rare", ORANGE),
    1: ("rare", "#e9b44c"),
    4: ("zero support", GRAY),
}
# All subsets are drawn of up to this many items in the data, or in a pattern.
_MAX_FULL_LATTICE_ITEM_COUNT, _MAX_FULL_PATTERN_LENGTH = 6, 4
MAX_PATTERN_LENGTH, _SUPERSET_COUNT = 16, 3
# Limits for all diagrams together: the itemsets to count, and the tidset bitmap words to read.
_MAX_ITEMSET_COUNT, _MAX_WORD_COUNT = 150_000, 300_000_000


@dataclass(frozen=True)
class Diagram:
    """One diagram. `counts` and `states` are parallel to the masks of its `layout`."""

    members: list[str]
    # Subsets are drawn of the first `base_count` members. Each other member adds one superset.
    base_count: int
    pattern_mask: int
    counts: list[int]
    states: list[int]

    @property
    def letters(self) -> str:
        """One character for each member: the member itself, if all are single alphanumerics."""
        if all(len(member) == 1 and member.isalnum() for member in self.members):
            return "".join(self.members)
        return string.ascii_uppercase[: len(self.members)]

    @property
    def layout(self) -> dict[str, list[Any]]:
        return _compute_layout(self.letters, self.base_count)


def get_state_names(sample: ResultSample) -> dict[int, str]:
    """Map each state code to its name. A run with no threshold has no frequent or rare itemset."""
    names = {code: name for code, (name, _) in _STATES.items()}
    return names if sample.frequency_threshold else {0: "occurs", 4: names[4]}


def fetch_diagrams(
    sample: ResultSample,
    source: LoadedSource,
    ranked_patterns: TempTable,
    *,
    rank: int | None = None,
    listed_rows: TempTable | None = None,
) -> dict[int, Diagram]:
    """Return the diagrams of the first `ranked_patterns`, or of `rank` alone, by rank.

    They name an item below the minimum only if it is in `listed_rows`, by default the result.
    """
    backend, (database, transactions) = sample.backend, source
    query = render(
        "reporting/charts/lattice/select_shareable_items",
        item_counts=database.item_counts,
        min_count=sample.min_count,
        result=listed_rows or sample.name,
        columns=sample.columns,
    )
    has_few_items = database.item_counts.row_count <= _MAX_FULL_LATTICE_ITEM_COUNT
    has_negation = any(name.endswith("negated") for name in sample.columns)
    query = render(
        "reporting/charts/lattice/select_members",
        item_counts=backend.materialize_query("shareable_items", query),
        sample=ranked_patterns,
        columns=sample.columns,
        is_full_lattice=has_few_items and not has_negation,
        max_length=MAX_PATTERN_LENGTH,
        superset_count=_SUPERSET_COUNT,
        rank=rank,
    )
    members = backend.materialize_query("members", query)
    sizes = backend.execute_template("reporting/charts/lattice/queries:list_sizes", members=members)
    # An itemset has about three items, and a tidset bitmap has one word per 63 transactions.
    words_per_itemset = 3 * (database.n // 63 + 1)
    query = render(
        "reporting/charts/lattice/generate_nodes",
        members=members,
        layouts=[(*size, _list_masks(*size)) for size in sizes],
        max_itemset_count=min(_MAX_ITEMSET_COUNT, _MAX_WORD_COUNT // words_per_itemset),
    )
    nodes = backend.materialize_query("nodes", query)
    query = render("reporting/charts/lattice/decode_masks", nodes=nodes, members=members)
    patterns = backend.materialize_query("patterns", query)
    query = count_patterns(database, patterns, transactions.transaction_keys_sql)
    rows = backend.execute_template(
        "reporting/charts/lattice/classify_nodes",
        members=members,
        nodes=nodes,
        patterns=patterns,
        counts=backend.materialize_query("counts", query),
        transaction_count=database.n,
        min_frequent_count=sample.min_frequent_count,
    )
    return {pattern_rank: Diagram(*fields) for pattern_rank, *fields in rows}


def _build_empty_figure(state_names: dict[int, str]) -> Figure:
    """Build the traces for edges, highlight, nodes and counts, with no data, and the legend."""
    figure = Figure()
    colorscale = [[code / 4, _STATES.get(code, _STATES[4])[1]] for code in range(5)]
    node_marker = {"size": 13, "colorscale": colorscale, "cmin": 0, "cmax": 4}
    figure.add_scatter(mode="lines", line={"color": "#d5dbe1", "width": 1})
    figure.add_scatter(mode="markers", marker={"size": 46, "color": "#dceafa"})
    figure.add_scatter(mode="markers+text", marker=node_marker, textposition="top center")
    hidden_marker = {"size": 13, "opacity": 0}
    figure.add_scatter(mode="markers+text", marker=hidden_marker, textposition="bottom center")
    figure.update_traces(textfont_size=11, showlegend=False, hoverinfo="skip", cliponaxis=False)
    for code, name in state_names.items():
        marker = {"symbol": code, "color": _STATES[code][1], "size": 11}
        figure.add_scatter(x=[None], y=[None], mode="markers", name=name, marker=marker)
    figure.update_xaxes(visible=False, range=[0, 1], fixedrange=True)
    figure.update_yaxes(visible=False, range=[-0.1, 1.1], fixedrange=True)
    return apply_style(figure, height=420).update_layout(
        margin={"l": 8, "r": 8, "t": 36, "b": 8},
        legend={"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "bottom"},
        legend_itemclick=False,
        legend_itemdoubleclick=False,
    )


def build_lattice_figure(diagram: Diagram, state_names: dict[int, str]) -> Figure:
    figure, layout = _build_empty_figure(state_names), diagram.layout
    edges, highlight, nodes, counts, *_ = figure.data
    pattern_index = layout["masks"].index(diagram.pattern_mask)
    edges.update(x=layout["edge_x"], y=layout["edge_y"])
    highlight.update(x=[layout["x"][pattern_index]], y=[layout["y"][pattern_index]])
    nodes.update(x=layout["x"], y=layout["y"], text=layout["labels"])
    nodes.update(marker={"color": diagram.states, "symbol": diagram.states})
    counts.update(x=layout["x"], y=layout["y"], text=[f"{count:,}" for count in diagram.counts])
    if legend := "<br>".join(
        f"<b>{letter}</b> {format_label(item, 40)}"
        for letter, item in zip(diagram.letters, diagram.members, strict=True)
        if letter != item
    ):
        figure.add_annotation(
            PAPER_ANNOTATION, text=legend, x=1, y=0.5, xanchor="left", align="left"
        )
        figure.update_layout(margin_r=310)
    return figure


def _list_masks(member_count: int, base_count: int) -> list[int]:
    """List the nodes by length. A long base has only the subsets that are one item shorter."""
    has_all_subsets = (
        base_count <= _MAX_FULL_PATTERN_LENGTH
        or base_count == member_count <= _MAX_FULL_LATTICE_ITEM_COUNT
    )
    subsets = [
        sum(1 << index for index in subset)
        for length in range(0 if has_all_subsets else base_count - 1, base_count + 1)
        for subset in combinations(range(base_count), length)
    ]
    return subsets + [subsets[-1] | 1 << index for index in range(base_count, member_count)]


@cache
def _compute_layout(letters: str, base_count: int) -> dict[str, list[Any]]:
    """Position nodes and edges in the unit square, with subsets below their supersets."""
    masks = _list_masks(len(letters), base_count)
    min_length, max_length = masks[0].bit_count(), masks[-1].bit_count()
    x, y = {}, {}
    for length in range(min_length, max_length + 1):
        level = [mask for mask in masks if mask.bit_count() == length]
        for index, mask in enumerate(level):
            x[mask] = round((index + 0.5) / len(level), 3)
            y[mask] = round((length - min_length) / (max_length - min_length), 3)
    edges = [(a, b) for a, b in combinations(masks, 2) if (a ^ b).bit_count() == 1]
    return {
        "masks": masks,
        "labels": [_format_node(letters, base_count, mask) for mask in masks],
        "x": [x[mask] for mask in masks],
        "y": [y[mask] for mask in masks],
        "edge_x": [value for a, b in edges for value in (x[a], x[b], None)],
        "edge_y": [value for a, b in edges for value in (y[a], y[b], None)],
    }


def _format_node(letters: str, base_count: int, mask: int) -> str:
    """Return a node's letters or, for a long base, only the letter that it adds or removes."""
    if base_count > _MAX_FULL_LATTICE_ITEM_COUNT and (difference := mask ^ (1 << base_count) - 1):
        return f"{'+' if mask & difference else '-'}{letters[difference.bit_length() - 1]}"
    return "".join(letter for index, letter in enumerate(letters) if mask >> index & 1) or "∅"
