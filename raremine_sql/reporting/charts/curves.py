"""The ROC and precision-recall curves."""

import duckdb
lazy from plotly.graph_objects import Figure, Scatter
lazy from plotly.subplots import make_subplots

from raremine_sql.backends import render
from raremine_sql.reporting.charts.style import BLUE, GRAY, ORANGE, apply_style

# Grid cells per axis. Points in one cell would fall on the same pixel.
_RESOLUTION = 1000


def fetch_curve_points(
    con: duckdb.DuckDBPyConnection, curve: duckdb.DuckDBPyRelation, threshold: float
) -> list[tuple[float, ...]]:
    """Return the scores, false-alarm rates, recalls and precisions of the points to draw."""
    query = render(
        "reporting/charts/curves/downsample_curve",
        curve=curve.sql_query(),
        resolution=_RESOLUTION,
        threshold=threshold,
    )
    return list(zip(*con.sql(query).fetchall(), strict=True))


def build_curves_figure(
    con: duckdb.DuckDBPyConnection, curve: duckdb.DuckDBPyRelation, threshold: float
) -> Figure:
    """Plot both curves, with a marker at the operating point of `threshold`."""
    scores, false_alarm_rates, recalls, precisions = fetch_curve_points(con, curve, threshold)
    figure = make_subplots(
        cols=2, horizontal_spacing=0.14, subplot_titles=["ROC", "Precision and recall"]
    )
    panels = [
        ("false-alarm rate", "recall", false_alarm_rates, recalls, 0, "linear", [0, 1]),
        ("recall", "precision", recalls, precisions, precisions[0], "vh", [precisions[-1]] * 2),
    ]
    point_index = sum(score >= threshold for score in scores)
    for column, (x_title, y_title, x, y, initial_y, line_shape, baseline) in enumerate(panels, 1):
        x, y = (0, *x), (initial_y, *y)
        tooltip = (
            f"threshold %{{customdata:.4g}}<br>{x_title} %{{x:.3f}}<br>{y_title} %{{y:.3f}}"
            "<extra></extra>"
        )
        traces = [
            Scatter(x=[0, 1], y=baseline, name="random", mode="lines", hoverinfo="skip"),
            Scatter(x=x, y=y, name="score", mode="lines", customdata=(scores[0], *scores)),
            Scatter(x=[x[point_index]], y=[y[point_index]], name="threshold", mode="markers"),
        ]
        traces[0].update(line={"color": GRAY, "dash": "dot"})
        traces[1].update(line={"color": BLUE, "shape": line_shape}, hovertemplate=tooltip)
        marker = {"color": ORANGE, "size": 10}
        traces[2].update(marker=marker, customdata=[threshold], hovertemplate=tooltip)
        for trace in traces:
            figure.add_trace(trace.update(showlegend=column == 1), row=1, col=column)
        figure.update_xaxes(title=x_title, range=[-0.02, 1.02], zeroline=False, col=column)
        figure.update_yaxes(title=y_title, range=[-0.02, 1.02], zeroline=False, col=column)
    return apply_style(figure, height=420)
