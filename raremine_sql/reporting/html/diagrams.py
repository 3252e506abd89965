"""The Hasse diagrams of a report, for the rows that a reader is most likely to select."""

from typing import Any

from raremine_sql.backends import TempTable, render
from raremine_sql.reporting.charts.lattice import fetch_diagrams, get_state_names
from raremine_sql.reporting.charts.sample import LoadedSource, ResultSample

_MAX_DIAGRAM_COUNT = 5_000


def build_diagram_data(
    sample: ResultSample, source: LoadedSource, rows: TempTable, measure: str
) -> dict[str, Any]:
    """Return the diagrams, by id, of the first `rows` and of those with the highest `measure`."""
    backend = sample.backend
    query = render(
        "reporting/html/diagrams/prioritize_rows",
        rows=rows,
        measure=measure,
        limit=_MAX_DIAGRAM_COUNT,
    )
    patterns = backend.materialize_query("diagram_patterns", query)
    id_rows = backend.execute_template(
        "reporting/html/diagrams/queries:list_ids", patterns=patterns
    )
    ids = dict[int, int](id_rows)
    diagrams = fetch_diagrams(sample, source, patterns, listed_rows=rows)
    return {
        "stateNames": get_state_names(sample),
        "nodeLayouts": {
            f"{diagram.letters} {diagram.base_count}": diagram.layout
            for diagram in diagrams.values()
        },
        "diagrams": {
            ids[rank]: vars(diagram) | {"letters": diagram.letters}
            for rank, diagram in diagrams.items()
        },
    }
