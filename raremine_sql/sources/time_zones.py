"""Resolves the time zone of each column, so that no item depends on the connection's."""

import re
from dataclasses import replace
from datetime import tzinfo
from typing import Any

lazy import nanoarrow

from raremine_sql.backends import Backend, create_backend
from raremine_sql.errors import InputError, RaremineError
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation
from raremine_sql.validation import suggest_names

_FIXED_OFFSET = re.compile(r"(?:UTC|GMT)?([-+])(\d\d?):?(\d\d)?", re.IGNORECASE)


def resolve_time_zones(
    backend: Backend, relation: SourceRelation, source: object, options: SourceOptions
) -> SourceRelation:
    """Return `relation` with `time_zone` set on the source and on each column that is converted.

    An explicit `time_zone=` applies to all TIMESTAMPTZ columns and to text with a UTC offset.
    The default applies to TIMESTAMPTZ columns only, and may differ by column.
    """
    time_zone = options.time_zone and _validate_time_zone(backend, options.time_zone)
    column_zones, connection_zone = options.column_time_zones, _fetch_setting(backend, "TimeZone")
    if not time_zone:
        frame_zones = _get_frame_time_zones(relation, source) if relation.kind == "frame" else {}
        column_zones = {
            name: _validate_time_zone(backend, zone) for name, zone in frame_zones.items()
        }
        time_zone = next(iter(column_zones.values()), connection_zone)
    if column_zones is not None:
        column_zones = {
            column.name.casefold(): time_zone
            for column in relation.columns
            if column.is_timestamptz
        } | column_zones

    def assign_time_zone(column: Column) -> Column:
        if not (column.is_timestamptz or column.kind == "varchar"):
            return column
        zone = time_zone if column_zones is None else column_zones.get(column.name.casefold())
        return replace(column, time_zone=zone) if zone else column

    return replace(
        relation,
        columns=list(map(assign_time_zone, relation.columns)),
        time_zone=time_zone,
        column_time_zones=column_zones,
        connection_time_zone=connection_zone,
    )


def validate_calendar(backend: Backend, columns: list[Column]) -> None:
    """DuckDB's timezone() writes its result in the connection's calendar."""
    name = next((column.name for column in columns if column.time_zone), None)
    if name and (calendar := _fetch_setting(backend, "Calendar")).lower() != "gregorian":
        raise InputError(
            f"Converting column {name!r} to a time zone requires the Gregorian calendar, but the "
            f"connection has {calendar!r}. Run SET Calendar = 'gregorian'."
        )


def _fetch_setting(backend: Backend, name: str) -> str:
    return str(backend.fetch_value("sources/queries:get_setting", name=name))


def _normalize_time_zone(time_zone: str) -> str:
    """Format a fixed offset as ICU does. DuckDB rejects +05:30, and reads UTC+05:30 as +05:00.

    >>> [_normalize_time_zone(zone) for zone in ("+05:30", "UTC-3", "Etc/GMT-9")]
    ['GMT+05:30', 'GMT-03:00', 'Etc/GMT-9']
    """
    if match := _FIXED_OFFSET.fullmatch(time_zone):
        return f"GMT{match[1]}{match[2]:0>2}:{match[3] or '00'}"
    return time_zone


def _validate_time_zone(backend: Backend, time_zone: str) -> str:
    normalized = _normalize_time_zone(time_zone)
    # An error would abort the caller's transaction, so a second connection runs the check.
    with backend.con.cursor() as cursor, create_backend(cursor) as probe:
        try:
            probe.execute_template(
                "sources/time_zones/queries:validate_time_zone", time_zone=normalized
            )
        except RaremineError:
            rows = probe.execute_template("sources/time_zones/queries:list_time_zones")
            raise InputError(
                f"Unknown time zone {time_zone!r}. time_zone= takes a name such as "
                f"'Europe/Berlin' or an offset such as '+05:30'. "
                f"{suggest_names(time_zone, [name for (name,) in rows], 'zones')}"
            ) from None
    return normalized


def _get_frame_time_zones(relation: SourceRelation, frame: Any) -> dict[str, str]:
    """Map case-folded column names to the zones in the frame's schema, which DuckDB discards."""
    indexes = [i for i, c in enumerate(relation.columns) if c.is_timestamptz and not c.is_list]
    if not indexes:
        return {}
    zones: list[Any]
    if hasattr(type(frame), "iloc"):
        zones = [getattr(getattr(t, "pyarrow_dtype", t), "tz", None) for t in frame.dtypes]
    else:
        schema = frame.collect_schema() if hasattr(frame, "collect_schema") else frame
        schema = getattr(schema, "projected_schema", None) or getattr(schema, "schema", schema)
        if not hasattr(schema, "__arrow_c_schema__"):
            return {}
        zones = [field.timezone for field in nanoarrow.Schema(schema).fields]
    return {
        relation.columns[i].name.casefold(): _get_zone_name(zones[i]) for i in indexes if zones[i]
    }


def _get_zone_name(zone: str | tzinfo) -> str:
    if isinstance(zone, str):
        return zone
    # zoneinfo has `key` and pytz has `zone`. dateutil has only the path of the zone's file.
    for attribute in ("key", "zone", "_filename"):
        if name := getattr(zone, attribute, None):
            return str(name).rpartition("zoneinfo/")[2]
    if (offset := zone.utcoffset(None)) is None:
        return str(zone)
    hours, minutes = divmod(int(abs(offset.total_seconds())) // 60, 60)
    return f"{'-' if offset.days < 0 else '+'}{hours:02}:{minutes:02}" if offset else "UTC"
