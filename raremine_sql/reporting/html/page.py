"""Renders the report: page.html with its scripts, and the data that they read."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from raremine_sql.backends import TempTable
from raremine_sql.errors import InputError, TooManyPatterns
from raremine_sql.reporting.charts.curves import fetch_curve_points
from raremine_sql.reporting.charts.sample import ResultSample
from raremine_sql.reporting.charts.surprise import add_missing_measures, list_missing_measures
from raremine_sql.reporting.export import open_output_path
from raremine_sql.reporting.export.formats import get_table_columns
from raremine_sql.reporting.html.diagrams import build_diagram_data
from raremine_sql.reporting.html.encoding import RowEncoder
from raremine_sql.reporting.html.selection import is_shareable_condition, select_rows
from raremine_sql.reporting.sharing import build_shareable_record
from raremine_sql.reporting.summary import describe_row_count
from raremine_sql.result_kinds import MODEL
from raremine_sql.run_record import notice_log

_environment = Environment(
    loader=PackageLoader(__package__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}


def write_report(
    sample: ResultSample, source: object, path: Path, replace: bool, where: str | None = None
) -> None:
    with open_output_path(path, replace, (".html", ".htm")) as staging_path:
        rows, source_data = _add_source_counts(sample, source, select_rows(sample, where))
        type_ids = get_table_columns(sample.backend, rows)
        del type_ids["raremine_rank"]
        encoder = RowEncoder(sample, rows, type_ids)
        record = build_shareable_record(sample.record, encoder.item_names)
        model, threshold = _build_model_data(sample), sample.frequency_threshold
        report = {
            "kind": sample.kind.name,
            "task": record["task"],
            "hasRules": sample.kind.has_rules,
            "isSequential": sample.has_ordered_items,
            "isGrouped": bool(sample.group_columns),
            "transactionCount": record["n"],
            "threshold": threshold and vars(threshold),
            "targetClasses": record.get("model", {}).get("target")
            or record["source"].get("target", {}).get("classes"),
            "model": model,
            "fileName": path.stem,
            "rowCount": rows.row_count,
            "itemNames": encoder.item_names,
            "hasIntegerItems": encoder.has_integer_items,
            "columns": encoder.encode_columns(),
            **source_data,
        }
        page = _environment.get_template("page.html").render(
            title=describe_row_count(record | {"rows": rows.row_count}),
            record=record,
            total_row_count=sample.total_row_count,
            group_columns=sample.group_columns,
            is_filtered=where is not None,
            condition=where if where and is_shareable_condition(sample, where) else None,
            report=report,
            import_map=_build_import_map(),
        )
        staging_path.write_text(page, encoding="utf-8")


def _add_source_counts(
    sample: ResultSample, source: object, rows: TempTable
) -> tuple[TempTable, dict[str, Any]]:
    """Rank `rows`, and add what needs the counts of subsets: surprise and the diagrams."""
    has_missing_measures = bool(list_missing_measures(sample))
    if not (sample.has_lattice and rows.row_count):
        notice = None
        if has_missing_measures and rows.row_count:
            notice = 'To see surprise by group, mine with measures=["expected_count", "surprise"].'
        return sample.rank_rows(rows), {"notice": notice}
    try:
        loaded_source = sample.load_source(source)
        if has_missing_measures:
            rows = add_missing_measures(sample, loaded_source, rows)
    except (InputError, TooManyPatterns) as error:
        omitted = "Hasse diagrams" + " or expected counts" * has_missing_measures
        notice_log.warning("The report has no %s. %s", omitted, error)
        cause = (
            "The source was unavailable or had changed"
            if isinstance(error, InputError)
            else "The patterns have too many subsets"
        )
        notice = f"{cause}, so subsets were not counted, and this page has no {omitted}."
        return sample.rank_rows(rows), {"notice": notice}
    rows = sample.rank_rows(rows)
    measure = "lift" if sample.kind.has_rules else "surprise"
    return rows, {"lattice": build_diagram_data(sample, loaded_source, rows, measure)}


def _build_model_data(sample: ResultSample) -> dict[str, Any] | None:
    """Return the label of a classifier and, if it has a target, its metrics in training."""
    if sample.kind is not MODEL:
        return None
    model = {"label": sample.record["source"]["options"]["label"], "metrics": None}
    if not sample.has_curves:
        return model
    backend, curve = sample.backend, sample.name.with_suffix("curve")
    true_positives, false_positives, false_negatives, true_negatives, metrics = backend.fetch_row(
        "api/evaluation/compute_metrics", curve=curve, threshold=0.5
    )
    target_count = true_positives + false_negatives
    base_rate = target_count / (target_count + false_positives + true_negatives)
    _, false_alarm_rates, recalls, precisions = fetch_curve_points(
        backend.con, backend.select_all(curve), threshold=0.5
    )
    return model | {
        "metrics": {
            "auc": metrics["auc"],
            "averagePrecision": metrics["average_precision"],
            "baseRate": base_rate,
            "falseAlarmRates": false_alarm_rates,
            "recalls": recalls,
            "precisions": precisions,
        }
    }


def _build_import_map() -> dict[str, dict[str, str]]:
    """Map each module to a data URL, so that the page imports them with no bundler or request."""
    imports = {
        f"report/{path.name}": "data:text/javascript;base64,"
        + base64.b64encode(path.read_bytes()).decode()
        for path in sorted(Path(__file__).with_name("scripts").glob("*.js"))
    }
    return {"imports": imports}
