"""Merges the variants of a file's transaction keys, since each variant would be a transaction."""

from dataclasses import dataclass, replace
from operator import attrgetter

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.columns.statistics import ColumnProfile
from raremine_sql.sources.normalization import CASE_SUGGESTION
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation


@dataclass(frozen=True)
class KeyResolver:
    backend: Backend
    run_log: RunLog
    options: SourceOptions

    def resolve_keys(
        self, relation: SourceRelation, keys: list[Column], distinct_keys: TempTable
    ) -> tuple[SourceRelation, list[Column]]:
        """Return the relation and keys that have no variants. `distinct_keys` has each `tid`."""
        resolved_keys = keys.copy()
        for index, key in enumerate(keys):
            if not key.is_text:
                continue
            texts = _select_key_texts(distinct_keys, index + 1 if keys[1:] else None)
            if self.has_dates(texts):
                resolved_keys[index] = self.resolve_date_key(key, texts)
            else:
                relation = self.merge_text_variants(relation, key, texts)
        return relation, resolved_keys

    def merge_text_variants(
        self, relation: SourceRelation, key: Column, texts: TempTable
    ) -> SourceRelation:
        """Merge keys such as `A2` and `a2`, or `1` and `1.0`."""
        case = self.options.case
        if case == "keep" or not (pair := self._find_variants(texts, day_first=None)):
            return relation
        description = f"{pair[0]!r} and {pair[1]!r} in {key.name!r}"
        if case is None and len(pair[0]) == 1 and pair[0].isalpha():
            if self.options.recorded_source:
                return relation
            raise InputError(f"{description} could be two keys or one. {CASE_SUGGESTION}")
        self.run_log.log_notice(
            f'Merged keys such as {description}. case="keep" keeps them separate.'
        )
        sql = render("sources/layouts/keys/queries:merge_variants", source=relation.sql, key=key)
        return replace(relation, sql=sql)

    def has_dates(self, texts: TempTable) -> bool:
        return bool(self.backend.fetch_value("sources/layouts/keys/queries:has_dates", texts=texts))

    def resolve_date_key(self, key: Column, texts: TempTable) -> Column:
        """Parse `key` as dates if one date or instant has two formats."""
        day_first_pair = self._find_variants(texts, day_first=True)
        month_first_pair = self._find_variants(texts, day_first=False)
        if not (day_first_pair or month_first_pair):
            return key
        # If both orders merge the same variants, either gives the same transactions.
        default = day_first_pair == month_first_pair or self.options.day_first
        statistics = ColumnProfile.from_cells(self.backend, texts.query).statistics[1]
        is_day_first = statistics.is_day_first(key.name, default)
        if not (pair := day_first_pair if is_day_first else month_first_pair):
            return key
        self.run_log.log_notice(
            f"Merged {pair[0]!r} and {pair[1]!r} into one date in {key.name!r}."
        )
        return replace(key, day_first=is_day_first)

    def _find_variants(self, texts: TempTable, day_first: bool | None) -> list[str] | None:
        pair: list[str] | None = self.backend.fetch_value(
            "sources/layouts/keys/find_variants", texts=texts, day_first=day_first
        )
        return pair


def merge_key_variants(
    backend: Backend, relation: SourceRelation, names: list[str], can_fold_case: bool
) -> SourceRelation:
    """Merge the variants in the key columns `names` of a file that a model scores."""
    if not (relation.is_file and can_fold_case):
        return relation
    # As in a refresh, an ambiguous pair of keys stays separate.
    resolver = KeyResolver(backend, RunLog(), SourceOptions(recorded_source={"layout": "long"}))
    for key in filter(attrgetter("is_text"), map(relation.get_column, names)):
        query = render("sources/layouts/keys/queries:select_keys", source=relation.sql, key=key)
        texts = _select_key_texts(backend.materialize_query("keys", query), None)
        relation = resolver.merge_text_variants(relation, key, texts)
    return relation


def _select_key_texts(distinct_keys: TempTable, key_number: int | None) -> TempTable:
    query = render(
        "sources/layouts/keys/queries:select_key_texts",
        distinct_keys=distinct_keys,
        key_number=key_number,
    )
    return TempTable.from_query(query)
