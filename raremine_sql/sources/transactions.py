"""The transactions that were read from a source."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from raremine_sql.backends import TempTable, render
from raremine_sql.defaults import Layout
from raremine_sql.sources.columns.encoding import ColumnEncoding
from raremine_sql.sources.digests import Digests
from raremine_sql.sources.labels import Classes
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation


@dataclass(frozen=True)
class Taxonomy:
    # One row per `item_value` and `ancestor`. `is_item` says whether the source has that item.
    ancestors: TempTable
    # Identifies the taxonomy in the run record.
    record: dict[str, Any]


@dataclass(frozen=True)
class Groups:
    """The groups that `group_by` assigns to transactions, numbered in the order of their values."""

    # Each has the name of its column in a result.
    columns: list[Column]
    # One row per `group_index`, with its values group_1, group_2, ... and its n as `group_size`.
    table: TempTable
    # The `group_index` of each `tid`.
    members: TempTable
    min_size: int
    max_size: int
    # Whether values that differ only in letter case are one group.
    is_folded: bool

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


@dataclass(frozen=True)
class Transactions:
    """`n` transactions. `occurrences` has one row per `tid` and `item_value`."""

    occurrences: TempTable
    n: int
    relation: SourceRelation
    layout: Layout
    # The columns that the items come from.
    columns: list[Column]
    digests: Digests
    # The columns that identify a transaction, in the long layout.
    keys: list[Column] = field(default_factory=list)
    # The encodings of a wide table's item columns.
    encodings: list[ColumnEncoding] = field(default_factory=list)
    # Whether variants that differ only in letter case are one item.
    is_folded: bool = False
    # If a row is a transaction: the copy of the rows, and its identifier columns by index.
    cells: TempTable | None = None
    identifiers: dict[int, Column] = field(default_factory=dict)
    classes: Classes | None = None
    taxonomy: Taxonomy | None = None
    groups: Groups | None = None
    # The rows of a long table with their AttributeColumns, if it has any.
    attribute_rows: TempTable | None = None
    # With `stratify`: the `stratum_index` of each `tid`.
    strata: TempTable | None = None
    # With `weight`, or if equal rows were merged: each `tid`, with the number of transactions that
    # it stands for, which is positive.
    weights: TempTable | None = None
    # Whether each occurrence has a `step`, in which case an item can occur repeatedly.
    has_steps: bool = False
    # The column of `order`, with the kind as which its values sort. If that is temporal, each
    # occurrence also has the timestamp `step_time`.
    order: Column | None = None
    # Whether the occurrences are an unmaterialized query, which may have duplicates.
    has_duplicates: bool = False
    # The table expression of the source, before any window is applied.
    source_sql: str = ""

    @property
    def time_zone(self) -> str | None:
        """The zone in the run record. A frame's other columns may have their own `time_zone`."""
        return self.relation.time_zone

    @property
    def selected_tids(self) -> TempTable | None:
        """A table with each `tid`, if those with no label or with the weight 0 were skipped."""
        return self.weights or (self.classes.members if self.classes else None)

    @property
    def key_names(self) -> list[str]:
        """The names of the output columns that identify a transaction."""
        identifiers = (column.name for column in self.identifiers.values())
        return [key.name for key in self.keys] or ["row", *identifiers]

    @property
    def transaction_keys_sql(self) -> str:
        """The query of each `tid` with the columns of `key_names`, as key_1, key_2, ..."""
        return render(
            "sources/transactions/select_keys",
            occurrences=self.occurrences,
            key_count=len(self.keys),
            cells=self.cells,
            identifiers=self.identifiers,
            members=self.selected_tids,
        )

    @property
    def has_text(self) -> bool:
        """Whether the items contain text from the source's cells."""
        return self.layout != "onehot" and any(column.has_text for column in self.columns)

    @property
    def bins(self) -> dict[str, Any]:
        """A value for `bins=` that reproduces these encodings on other data."""
        return {
            encoding.column.name: encoding.parts or encoding.edges
            for encoding in self.encodings
            if encoding.kind != "flag"
        }

    def find_encodings(self, item: str) -> list[ColumnEncoding]:
        """Return the encodings that could produce `item`."""
        text = f"{item}=".lower()
        return [
            encoding
            for encoding in self.encodings
            if text.startswith((f"{encoding.name}=".lower(), f"{encoding.name}.".lower()))
        ]

    def to_record(self, options: SourceOptions) -> dict[str, Any]:
        optional_fields = {
            "remote": self.relation.remote,
            "group_by": self.groups and self.groups.names,
        }
        return {
            "kind": self.relation.kind,
            "name": self.relation.name or None,
            "paths": self.relation.paths,
            "file": {
                key: value for key, value in self.relation.file_format.items() if value is not None
            },
            "layout": self.layout,
            "transaction": [key.name for key in self.keys],
            "columns": self.relation.combined_columns or [column.name for column in self.columns],
            "known_by": [column.name for column in self.identifiers.values()],
            "bins": self.bins,
            "options": options.to_record()
            | {"time_zone": self.time_zone, "column_time_zones": self.relation.column_time_zones}
            | {"recorded_taxonomy": self.taxonomy and self.taxonomy.record},
            "fingerprint": self.digests.fingerprint,
        } | {key: value for key, value in optional_fields.items() if value}


def deduplicate_key_names(keys: list[str], other_names: Iterable[str]) -> list[str]:
    """Prefix each of `keys` that conflicts with `other_names` or with an earlier key.

    >>> deduplicate_key_names(["shop", "ID"], ["id", "score"])
    ['shop', 'transaction_ID']
    """
    names, used_names = [], set(other_names)
    for name in keys:
        while name.lower() in used_names:
            name = f"transaction_{name}"
        names.append(name)
        used_names.add(name.lower())
    return names
