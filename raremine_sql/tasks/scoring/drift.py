"""Reports the columns of a new source in which many values were not seen in training."""

from dataclasses import replace

from raremine_sql.backends import Backend
from raremine_sql.run_record import RunLog
from raremine_sql.sources.relation import SourceRelation
from raremine_sql.tasks.scoring.scorecard import Scorecard

# A column has drifted if its unseen values reach this count, and exceed twice their expected
# fraction by this fraction.
_MIN_UNSEEN_COUNT = 3
_MIN_UNSEEN_FRACTION = 0.05


def log_drift(
    backend: Backend, run_log: RunLog, scorecard: Scorecard, relation: SourceRelation
) -> None:
    if not (domains := [domain for domain in scorecard.domains if domain.can_drift]):
        return
    value_counts, unseen_counts = backend.fetch_row(
        "tasks/scoring/count_unseen_values",
        scorecard=replace(scorecard, patterns=[], domains=domains, is_coded=True),
        source=relation.sql,
    )
    effect = "They count as rare" if scorecard.is_coded else "They produce no item"
    for domain, count, unseen_count in zip(domains, value_counts, unseen_counts, strict=True):
        max_fraction = 2 * domain.expected_unseen_fraction + _MIN_UNSEEN_FRACTION
        if unseen_count >= max(_MIN_UNSEEN_COUNT, max_fraction * count):
            part = domain.field.calendar_part
            run_log.log_notice(
                f"In column {domain.field.column!r}, {unseen_count:,} of {count:,} "
                f"{f'{part} ' if part else ''}values ({unseen_count / count:.0%}) were never seen "
                f"in training. {effect}. Check their spelling, or fit the model again."
            )
