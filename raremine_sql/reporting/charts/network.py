"""The co-occurrence graph of the items in a result's patterns, in a circular layout."""

import math

from plotly.graph_objects import Figure

from raremine_sql.reporting.charts.sample import ResultSample
from raremine_sql.reporting.charts.style import (
    BLUE,
    PAPER_ANNOTATION,
    apply_style,
    count_lines,
    format_label,
    format_tooltip,
)
from raremine_sql.result_kinds import OUTLIERS

_MAX_ITEM_COUNT, _MAX_EDGE_COUNT, _MAX_EDGE_WIDTH = 30, 120, 4


def build_network_figure(sample: ResultSample) -> Figure:
    """Plot items as nodes. An edge's width grows with the number of patterns that contain both."""
    pairs = sample.backend.execute_template(
        "reporting/charts/network/count_item_pairs",
        sample=sample.table,
        columns=sample.columns,
        is_outliers=sample.kind is OUTLIERS,
        max_item_count=_MAX_ITEM_COUNT,
    )
    pattern_counts = {a: count for a, b, count, _ in sorted(pairs) if a == b}
    edges = [(a, b, count) for a, b, count, _ in pairs if a != b]
    positions = dict(zip(pattern_counts, _compute_positions(len(pattern_counts)), strict=True))
    figure = Figure()
    for width in range(1, _MAX_EDGE_WIDTH + 1):
        points = [
            point
            for a, b, count in edges[:_MAX_EDGE_COUNT]
            if math.ceil(_MAX_EDGE_WIDTH * count / edges[0][2]) == width
            for point in (positions[a], positions[b], (None, None))
        ]
        figure.add_scatter(
            x=[x for x, _ in points],
            y=[y for _, y in points],
            mode="lines",
            line={"color": f"rgba(37, 99, 168, {0.05 + 0.13 * width:.2f})", "width": 0.8 * width},
            hoverinfo="skip",
        )
    labels = [format_label(item, 26) for item in positions]
    max_count = max(pattern_counts.values(), default=1)
    figure.add_scatter(
        x=[x for x, _ in positions.values()],
        y=[y for _, y in positions.values()],
        customdata=list(positions),
        mode="markers+text",
        text=labels,
        textposition=["middle right" if x > 0 else "middle left" for x, _ in positions.values()],
        textfont_size=12,
        cliponaxis=False,
        hovertext=[
            f"{format_tooltip([item])}<br>in {count:,} of the patterns"
            for item, count in pattern_counts.items()
        ],
        hoverinfo="text",
        marker={
            "color": BLUE,
            "opacity": 1,
            "size": [7 + 11 * math.sqrt(count / max_count) for count in pattern_counts.values()],
        },
    )
    figure.update_xaxes(visible=False, range=[-1.05, 1.05]).update_yaxes(visible=False)
    caption = _describe_limits(pairs[0][3], len(edges)) if pairs else "No pattern has two items."
    figure.add_annotation(PAPER_ANNOTATION, text=caption, x=0.5, y=0, yshift=-40)
    apply_style(figure, height=220 + 10 * len(positions) * count_lines(labels))
    return figure.update_layout(showlegend=False, margin={"l": 220, "r": 220, "t": 10, "b": 50})


def _compute_positions(node_count: int) -> list[tuple[float, float]]:
    """Return clockwise points on a circle, evenly spaced in y so that labels do not overlap."""
    half_count = math.ceil(node_count / 2)
    heights = [1 - (2 * index + 1) / half_count for index in range(half_count)]
    right_half = [(math.sqrt(1 - y**2), y) for y in heights]
    return [*right_half, *((-x, y) for x, y in reversed(right_half))][:node_count]


def _describe_limits(item_count: int, edge_count: int) -> str:
    sentences = []
    if item_count > _MAX_ITEM_COUNT:
        sentences.append(f"The top {_MAX_ITEM_COUNT} of {item_count:,} items by pattern count.")
    if edge_count > _MAX_EDGE_COUNT:
        sentences.append(f"The top {_MAX_EDGE_COUNT} of {edge_count} edges.")
    return " ".join(sentences)
