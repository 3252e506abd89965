"""The default figure of each result kind."""

import math
from typing import Any

from plotly.graph_objects import Bar, Figure, Scatter
from plotly.subplots import make_subplots

from raremine_sql.defaults import MIN_CONFIDENCE
from raremine_sql.reporting.charts.sample import ResultSample
from raremine_sql.reporting.charts.style import (
    BLUE,
    GRAY,
    ORANGE,
    PAPER_ANNOTATION,
    apply_style,
    count_lines,
    format_label,
    format_tooltip,
)
from raremine_sql.result_kinds import EMERGING, ITEMSETS, MODEL, OUTLIERS, RULES, SEQUENCE_RULES

_MAX_WEIGHT_COUNT = 15
_PERCENT_AXIS = {"tickformat": ",.2~%", "zeroline": False, "automargin": True}


def build_overview_figure(sample: ResultSample) -> Figure:
    builders = {
        RULES: _plot_rules,
        SEQUENCE_RULES: _plot_rules,
        EMERGING: _plot_emerging_patterns,
        MODEL: _plot_weights,
        OUTLIERS: _plot_scores,
    }
    return builders.get(sample.kind, _plot_itemset_histograms)(sample)


def _plot_rules(sample: ResultSample) -> Figure:
    """Plot rules by support and confidence. A rule is rare only by the run's own threshold."""
    figure = _plot_points(sample, "support", "confidence", "lift")
    supports = figure.data[0].x or [1]
    min_x, max_x = math.log10(min(supports)), math.log10(max(supports))
    min_y = min([MIN_CONFIDENCE - 0.1, *figure.data[0].y])
    x_padding, y_padding = max(max_x - min_x, 0.5) / 3, (1 - min_y) / 8
    ticks = _compute_log_ticks(min_x, max_x)
    figure.update_xaxes(type="log", range=[min_x - x_padding, max_x + x_padding], **ticks)
    figure.update_yaxes(range=[min_y - y_padding, 1 + y_padding])
    line = {"color": GRAY, "dash": "dash", "width": 1}
    figure.add_hline(MIN_CONFIDENCE, line=line)
    prefixes = {0: ""}
    if sample.frequency_threshold and not sample.group_columns:
        boundary = sample.min_frequent_count / sample.record["n"]
        prefixes = {0: "rare and "} if min(supports) < boundary else {}
        prefixes |= {1: "frequent and "} if max(supports) >= boundary else {}
        if len(prefixes) == 2:
            figure.add_vline(boundary, line=line)
    for x, prefix in prefixes.items():
        for y, strength in enumerate(["weak", "strong"]):
            text = prefix + strength
            figure.add_annotation(PAPER_ANNOTATION, text=text, x=x, y=y, font_color="#616e7c")
    return figure


def _compute_log_ticks(min_exponent: float, max_exponent: float) -> dict[str, Any]:
    """Return ticks at round percentages for an axis between two powers of ten."""
    span = max_exponent - min_exponent
    mantissas = (1,) if span > 3 else (1, 2, 5) if span > 0.7 else (1, 1.5, 2, 3, 5, 7)
    exponents = range(math.floor(min_exponent) - 1, 1)
    ticks = [mantissa * 10.0**exponent for exponent in exponents for mantissa in mantissas]
    ticks = [tick for tick in ticks if tick <= 1]
    labels = [f"{100 * tick:.10f}".rstrip("0").rstrip(".") + "%" for tick in ticks]
    return {"tickvals": ticks, "ticktext": labels}


def _plot_emerging_patterns(sample: ResultSample) -> Figure:
    figure = _plot_points(sample, "other_support", "support", "growth_rate")
    figure.update_xaxes(title="support in the other classes", rangemode="tozero")
    return figure.update_yaxes(title="support in the target class", rangemode="tozero")


def _plot_points(sample: ResultSample, x_column: str, y_column: str, color_column: str) -> Figure:
    """Plot two fractions, with a ratio as the color on a log scale. Infinity is darkest."""
    points = sample.fetch_columns(
        "reporting/charts/overview/downsample_points",
        sample=sample.table,
        columns=sample.columns,
        x_column=x_column,
        y_column=y_column,
        color_column=color_column,
        is_sequential=sample.kind.is_sequential,
    )
    ratios, title = points[color_column], color_column.replace("_", " ")
    log_ratios = [math.log2(ratio) for ratio in ratios if ratio < math.inf] or [0]
    min_color, max_color = min(log_ratios), max(log_ratios) + (math.inf in ratios)
    if max_color - min_color <= 0.1:
        min_color, max_color = min_color - 0.05, max_color + 0.05
    ticks = [min_color + (max_color - min_color) * index / 4 for index in range(5)]
    labels = [f"{2**tick:,.0f}" if tick > 7 else f"{2**tick:.3g}" for tick in ticks]
    if math.inf in ratios:
        labels[-1] = "infinite"
    scatter = Scatter(
        x=points[x_column],
        y=points[y_column],
        customdata=points["rank"],
        mode="markers",
        cliponaxis=False,
        text=[
            f"{format_tooltip(lines)}<br>{title} {ratio:.4g}"
            for lines, ratio in zip(points["lines"], ratios, strict=True)
        ],
        hovertemplate=f"%{{text}}<br>{x_column} %{{x:.3~%}}, {y_column} %{{y:.3~%}}<extra></extra>",
        marker={
            "size": 6 if len(ratios) > 500 else 10,
            "color": [min(math.log2(ratio), max_color) for ratio in ratios],
            "colorscale": "Viridis_r",
            "cmin": min_color,
            "cmax": max_color,
            "colorbar": {"title": title, "tickvals": ticks, "ticktext": labels, "thickness": 12},
        },
    )
    figure = Figure(scatter).update_xaxes(title=x_column, **_PERCENT_AXIS)
    return apply_style(figure.update_yaxes(title=y_column, **_PERCENT_AXIS), height=440)


def _plot_itemset_histograms(sample: ResultSample) -> Figure:
    # In a basis, `negated` is a subset of `items`.
    with_negated = sample.kind is ITEMSETS and "negated" in sample.columns
    lengths = sample.fetch_columns(
        "reporting/charts/overview/bin_lengths", result=sample.name, with_negated=with_negated
    )
    counts = sample.fetch_columns(
        "reporting/charts/overview/bin_support_counts", result=sample.name
    )
    figure = make_subplots(cols=2, column_widths=[0.4, 0.6], horizontal_spacing=0.12)
    for column, title, bins in [(1, "length", lengths), (2, "count", counts)]:
        tooltip = f"{title} %{{x}}: %{{y:,}}<extra></extra>"
        figure.add_bar(
            x=bins["label"], y=bins["row_count"], hovertemplate=tooltip, row=1, col=column
        )
        figure.update_xaxes(title=title, type="category", automargin=True, col=column)
    figure.update_traces(marker_color=BLUE).update_yaxes(tickformat=",", automargin=True)
    return apply_style(figure.update_layout(showlegend=False), height=340)


def _plot_weights(sample: ResultSample) -> Figure:
    patterns = sample.fetch_columns(
        "reporting/charts/overview/queries:select_top_weights",
        sample=sample.table,
        columns=sample.columns,
        limit=_MAX_WEIGHT_COUNT,
    )
    indexes = list(range(len(patterns["rank"])))
    bars = Bar(
        x=patterns["weight"],
        y=indexes,
        orientation="h",
        customdata=patterns["rank"],
        marker_color=[ORANGE if weight > 0 else BLUE for weight in patterns["weight"]],
        hovertext=list(map(format_tooltip, patterns["lines"])),
        hovertemplate="%{hovertext}<br>weight %{x:.3f}<extra></extra>",
    )
    labels = [format_label(", ".join(lines), 64) for lines in patterns["lines"]]
    figure = Figure(bars).update_xaxes(title="weight")
    figure.update_yaxes(tickvals=indexes, ticktext=labels, autorange="reversed", automargin=True)
    figure.update_yaxes(showgrid=False, zeroline=False, tickfont_size=12, ticklabelstandoff=6)
    return apply_style(figure, height=120 + (8 + 16 * count_lines(labels)) * len(indexes))


def _plot_scores(sample: ResultSample) -> Figure:
    bins = sample.fetch_columns("reporting/charts/overview/bin_scores", result=sample.name)
    bars = Bar(
        x=bins["center"],
        y=bins["row_count"],
        width=bins["width"],
        marker={"color": BLUE, "line": {"color": "white", "width": 1}},
        hovertemplate="about %{x:.3g}: %{y:,}<extra></extra>",
    )
    y_range = [-0.3, math.log10(max(bins["row_count"], default=1)) + 0.2]
    figure = Figure(bars).update_xaxes(title="score")
    figure.update_yaxes(title="transactions", type="log", dtick=1, range=y_range, tickformat=",")
    return apply_style(figure, height=340)
