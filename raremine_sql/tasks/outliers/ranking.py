"""Ranks the training transactions of an outlier model by the patterns that they match."""

from raremine_sql.backends import TempTable, render
from raremine_sql.result_kinds import OUTLIER_COLUMNS
from raremine_sql.sources.transactions import deduplicate_key_names
from raremine_sql.tasks.request import TaskRequest


def render_ranking(
    request: TaskRequest,
    matches: TempTable,
    weights: TempTable,
    column_names: list[str],
    key_count: int,
    *,
    has_label: bool = False,
) -> str:
    """`column_names` are those of key_1, key_2, ... in `matches`. The first `key_count` identify a
    transaction. If that is 0, key_1 is the row number, which `matches` lacks.
    """
    return render(
        "tasks/outliers/rank_transactions",
        matches=matches,
        weights=weights,
        key_count=key_count,
        has_label=has_label,
        output_columns=deduplicate_key_names(column_names, OUTLIER_COLUMNS),
        top_k=request.ranking and request.ranking.top_k,
    )
