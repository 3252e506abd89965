"""Builds a figure of a result by name."""

from plotly.graph_objects import Figure

from raremine_sql.errors import InputError
from raremine_sql.reporting.charts.curves import build_curves_figure
from raremine_sql.reporting.charts.lattice import (
    MAX_PATTERN_LENGTH,
    build_lattice_figure,
    fetch_diagrams,
    get_state_names,
)
from raremine_sql.reporting.charts.network import build_network_figure
from raremine_sql.reporting.charts.overview import build_overview_figure
from raremine_sql.reporting.charts.sample import ResultSample
from raremine_sql.validation import validate_choice


def _list_figure_kinds(sample: ResultSample) -> list[str]:
    curves, lattice = ["curves"] * sample.has_curves, ["lattice"] * sample.has_lattice
    return ["overview", *curves, "network", *lattice]


def build_figure(sample: ResultSample, kind: str, source: object = None) -> Figure:
    validate_choice("kind", kind, _list_figure_kinds(sample))
    if kind == "curves":
        curve = sample.backend.select_all(sample.name.with_suffix("curve"))
        return build_curves_figure(sample.backend.con, curve, threshold=0.5)
    if kind == "lattice":
        diagrams = fetch_diagrams(sample, sample.load_source(source), sample.table, rank=1)
        if diagram := diagrams.get(1):
            return build_lattice_figure(diagram, get_state_names(sample))
        subject = "first pattern" if sample.id is None else f"pattern with id={sample.id}"
        raise InputError(
            f"The {subject} does not exist or has more than {MAX_PATTERN_LENGTH} items, "
            "so its lattice cannot be drawn."
        )
    return build_network_figure(sample) if kind == "network" else build_overview_figure(sample)
