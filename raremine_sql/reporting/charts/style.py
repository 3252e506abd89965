"""The colors, layout and text escaping of all figures."""

import html
import textwrap
from collections.abc import Iterable

lazy from plotly.graph_objects import Figure

TEXT_COLOR, GRAY, BLUE, ORANGE = "#1f2933", "#9aa5b1", "#2563a8", "#d9601a"
# Positions an annotation in fractions of the plot area.
PAPER_ANNOTATION = {"xref": "paper", "yref": "paper", "showarrow": False}


def apply_style(figure: Figure, height: int) -> Figure:
    return figure.update_layout(
        template="none",
        height=height,
        font={"family": "system-ui, sans-serif", "size": 13, "color": TEXT_COLOR},
        margin={"l": 60, "r": 20, "t": 40, "b": 50},
        hoverlabel={"align": "left"},
    )


def format_label(text: str, width: int) -> str:
    """Wrap `text` at `width`, and escape the tags and TeX that Plotly would interpret.

    A label is never truncated, since that could drop a negation or make two labels equal.

    >>> format_label("<b>$5 for not a long label", 12)
    '&lt;b&gt;&#36;5 for <br>not a long <br>label'
    """
    lines = textwrap.wrap(text, width, drop_whitespace=False, replace_whitespace=False)
    return "<br>".join(html.escape(line, quote=False).replace("$", "&#36;") for line in lines)


def format_tooltip(texts: Iterable[str]) -> str:
    """Wrap and escape `texts`, starting each on a new line."""
    return "<br>".join(format_label(text, 60) for text in texts)


def count_lines(labels: Iterable[str]) -> int:
    """Return the most lines that one of the formatted `labels` has."""
    return max((label.count("<br>") + 1 for label in labels), default=1)
