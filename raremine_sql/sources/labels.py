"""The classes that a label column assigns to transactions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.options import SourceOptions, is_case_folded
from raremine_sql.sources.relation import Column, SourceRelation
from raremine_sql.validation import suggest_names

# A column with more distinct values is a measurement or a key.
_MAX_CLASS_COUNT = 10_000


@dataclass(frozen=True)
class LabelColumn:
    """A label column, and how its cells are normalized. See macros/labels.sql."""

    column: Column
    normalize_whitespace: bool
    fold_case: bool
    missing: list[str] | None

    @classmethod
    def from_options(cls, relation: SourceRelation, options: SourceOptions) -> Self | None:
        if options.label is None:
            return None
        if relation.kind == "list of baskets":
            raise InputError(
                f"label={options.label!r} names a column, but a list of baskets has none. "
                "Pass a frame with a list column and a label column."
            )
        column = relation.get_column(options.label)
        reserved_names = [*(options.transaction or []), *filter(None, [options.item])]
        if column.is_list or column in map(relation.get_column, reserved_names):
            problem = "contains lists" if column.is_list else "is also the item or transaction key"
            raise InputError(f"Column {column.name!r} {problem}. Set label= to a class column.")
        fold_case = is_case_folded(options.case, relation.is_file)
        return cls(column, relation.is_file, fold_case, options.missing)

    @property
    def is_numeric(self) -> bool:
        """Whether 1, 1.0 and true are one class."""
        return self.normalize_whitespace or not self.column.is_text


@dataclass(frozen=True)
class Classes:
    """`variants` maps each `label_text` to its `class`. `members` maps each `tid`."""

    backend: Backend
    label: LabelColumn
    variants: TempTable
    members: TempTable
    weights: TempTable | None = None

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The transaction count of each class, rarest first. There are at least two classes."""
        rows = self.backend.execute_template(
            "sources/labels/queries:count_classes", members=self.members, weights=self.weights
        )
        if len(rows) == 1:
            raise InputError(
                f"Column {self.label.column.name!r} has only one class, {rows[0][0]!r}. "
                "Add rows of another class to compare it with."
            )
        return dict(rows)

    @property
    def raw_values(self) -> list[str]:
        """Every label text that maps to a class."""
        return [text for text, *_ in self.backend.execute(self.variants.query)]

    def resolve_targets(self, targets: list[str]) -> list[str]:
        """Return the classes that `targets` name, which must be a proper subset of all classes."""
        column_name, sizes = self.label.column.name, self.sizes
        query = render("sources/labels/resolve_targets", variants=self.variants, label=self.label)
        class_by_target: dict[str, str] = dict(self.backend.execute(query, [targets]))
        for target in targets:
            if class_by_target.get(target) not in sizes:
                raise InputError(
                    f"Column {column_name!r} has no class {target!r}, which target= names. "
                    f"{suggest_names(target, sizes, 'classes')}"
                )
        classes = list(dict.fromkeys(class_by_target[target] for target in targets))
        if len(classes) in (0, len(sizes)):
            raise InputError(
                f"target= must name some classes of {column_name!r}, and leave others to compare "
                f"with, got {targets}."
            )
        return classes


def materialize_class_variants(
    backend: Backend, run_log: RunLog, label: LabelColumn, rows: TempTable, has_copies: bool
) -> TempTable:
    """Map each text in the column `class` of `rows` to the most frequent variant of its class."""
    query = render("sources/labels/group_variants", rows=rows, label=label, has_copies=has_copies)
    variants = backend.materialize_query("class_variants", query, limit=_MAX_CLASS_COUNT + 1)
    name = label.column.name
    if variants.row_count > _MAX_CLASS_COUNT:
        raise InputError(
            f"Column {name!r} has over {_MAX_CLASS_COUNT:,} values. Set label= to a class column."
        )
    if not variants.row_count and rows.row_count:
        raise InputError(f"Column {name!r} is empty, so no row has a label. Choose another.")
    for variant, class_name in backend.execute_template(
        "sources/labels/queries:find_merged_variant", variants=variants
    ):
        run_log.log_notice(f"Merged {variant!r} and {class_name!r} into one class of {name!r}.")
    return variants


def materialize_members(
    backend: Backend, run_log: RunLog, rows: object, tid_column: str, transaction_count: int
) -> TempTable:
    """Store the `tid` and `class` of the labelled `rows`, and log how many have no label."""
    query = render("sources/labels/queries:select_members", rows=rows, tid_column=tid_column)
    members = backend.materialize_query("members", query)
    if count := transaction_count - members.row_count:
        run_log.log_notice(f"Skipped {count:,} transaction{'s' * (count > 1)} with no label.")
    return members


def select_labelled_rows(
    backend: Backend,
    run_log: RunLog,
    label: LabelColumn,
    cells: TempTable,
    has_copies: bool = False,
) -> tuple[TempTable, Classes]:
    """Return the rows of `cells` that have a class. Each row is a transaction."""
    variants = materialize_class_variants(backend, run_log, label, cells, has_copies)
    rows_sql = render("sources/labels/select_labelled_rows", cells=cells, variants=variants)
    members = materialize_members(backend, run_log, rows_sql, "rowid", cells.row_count)
    return TempTable(rows_sql, members.row_count), Classes(backend, label, variants, members)
