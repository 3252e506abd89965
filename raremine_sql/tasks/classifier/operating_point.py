"""The metrics at each threshold on a score, and the threshold that meets a constraint on one."""

from dataclasses import asdict, dataclass

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.validation import validate_fraction


@dataclass(frozen=True, kw_only=True)
class OperatingPoint:
    """A constraint on one metric. Without one, the threshold maximizes the F-measure."""

    recall: float | None = None
    precision: float | None = None
    false_alarm_rate: float | None = None

    def __post_init__(self) -> None:
        if len(self.constraints) > 1:
            arguments = " and ".join(f"{name}={value}" for name, value in self.constraints.items())
            raise InputError(f"A threshold can constrain only one metric, got {arguments}.")

    @property
    def constraints(self) -> dict[str, float]:
        return {
            metric: validate_fraction(metric, value)
            for metric, value in asdict(self).items()
            if value is not None
        }

    def select_validated_threshold(
        self, backend: Backend, curve: TempTable, validation_curve: TempTable | None
    ) -> float:
        """Training metrics are optimistic, so a constraint must also hold out of fold."""
        bound = None
        if validation_curve and self.constraints:
            bound = self.select_threshold(backend, validation_curve)
        return self.select_threshold(backend, curve, bound)

    def select_threshold(
        self, backend: Backend, curve: TempTable, bound: float | None = None
    ) -> float:
        """Return a threshold between two scores of `curve`, at least as conservative as `bound`."""
        metric, value = next(iter(self.constraints.items()), (None, None))
        for (threshold,) in backend.execute_template(
            "tasks/classifier/operating_point/select_threshold",
            curve=curve,
            metric=metric,
            value=value,
            bound=bound,
        ):
            return float(threshold)
        best_value = backend.fetch_value(
            "tasks/classifier/operating_point/queries:select_best_value",
            curve=curve,
            metric=metric,
            bound=bound,
        )
        detail = "" if best_value is None else f" The best attainable value is {best_value:.3g}."
        raise InputError(
            f"No threshold gives {metric}={value} on this data.{detail} Relax the constraint."
        )


def compute_curve(backend: Backend, scores_sql: str) -> TempTable:
    """`scores_sql` has the columns `score`, `is_target` and `weight`."""
    query = render("tasks/classifier/operating_point/compute_curve", scores_sql=scores_sql)
    return backend.materialize_query("curve", query)
