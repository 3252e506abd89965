"""The backend for a SparkSession."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType
from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, AtomicType
from sqlglot import exp
from sqlglot.errors import SqlglotError

from raremine_sql.backends.base import Backend, Row, TempTable
from raremine_sql.backends.features import Feature
from raremine_sql.backends.spark.catalog import SparkCatalog
from raremine_sql.backends.spark.transforms import generate_spark_sql, parse_statements
from raremine_sql.backends.spark.windows import WindowDistributor
from raremine_sql.backends.templates import render
from raremine_sql.errors import InputError, RaremineError


class SparkBackend(Backend):
    """Temporary tables are Parquet tables in the warehouse. That truncates each level's lineage,
    needs no cache, and survives the loss of an executor.
    """

    name = "Spark"
    features = frozenset[Feature]()

    def __init__(self, con: Any) -> None:
        super().__init__(con)
        self._temp_columns: dict[str, list[str]] = {}
        self._row_counts: dict[str, int] = {}
        # The stored input of each window, by its SQL. A subquery that several statements contain
        # thus numbers its rows alike in all of them.
        self._window_inputs: dict[str, str] = {}
        self._cleanup.callback(self._drop_window_inputs)

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        rows = []
        for tree in parse_statements(sql, parameters, self._temp_columns):
            with self._log_statement(statement := self._translate_tree(tree)):
                rows = [tuple(row) for row in self._submit_sql(statement).collect()]
        return rows

    def create_relation(self, query: str) -> Any:
        return self.create_native_relation(self.translate_query(query))

    def create_native_relation(self, query: str) -> Any:
        """Bind a query in Spark's dialect."""
        with self._translate_errors():
            return self._submit_sql(query)

    def create_output_table(self, step: str, query: str) -> Any:
        """Return a DataFrame whose rows the executors store for as long as it is referenced."""
        with self._log_statement(translated := self.translate_query(query)):
            return self._submit_sql(translated).localCheckpoint()

    def get_column_types(self, query: str) -> dict[str, DuckDBPyType]:
        [tree] = parse_statements(query, (), self._temp_columns)
        schema = self.create_native_relation(generate_spark_sql(tree, self._temp_columns)).schema
        return {field.name: _convert_type(field.dataType) for field in schema}

    def read_catalog(self) -> SparkCatalog:
        return SparkCatalog(self)

    def translate_query(
        self, query: str, parameters: Sequence[object] = (), *, is_ordered: bool = True
    ) -> str:
        """Return `query` in Spark's dialect. It is valid until this backend exits."""
        [tree] = parse_statements(query, parameters, self._temp_columns)
        if not (is_ordered or tree.args.get("limit")):
            # The order only improves DuckDB's cache locality, and would cost Spark a shuffle.
            tree.set("order", None)
        return self._translate_tree(tree)

    def _translate_tree(self, tree: exp.Expr) -> str:
        distributor = WindowDistributor(
            self._temp_columns, self._row_counts, self._store_window_input
        )
        distributor.distribute_windows(tree)
        return generate_spark_sql(tree, self._temp_columns)

    def _store_window_input(self, query: exp.Select) -> str:
        translated = generate_spark_sql(query, self._temp_columns)
        if translated not in self._window_inputs:
            self._window_inputs[translated] = self._generate_name("window_input")
            self._write_temp_table(self._window_inputs[translated], translated, None)
        return self._window_inputs[translated]

    def _drop_window_inputs(self) -> None:
        self.drop_objects([("TABLE", name) for name in self._window_inputs.values()])

    def _create_temp_table(
        self, name: str, query: str, limit: int | None, parameters: Sequence[object]
    ) -> int:
        self._write_temp_table(
            name, self.translate_query(query, parameters, is_ordered=False), limit
        )
        self._row_counts[name] = self.count_rows(TempTable(name, 0).query)
        return self._row_counts[name]

    def _write_temp_table(self, name: str, translated: str, limit: int | None) -> None:
        self.execute_native_template(
            "backends/spark/create_table", name=name, query=translated, limit=limit
        )
        self._temp_columns[name] = self.con.table(name).columns

    def execute_native_template(self, template: str, **values: object) -> None:
        """Execute a template in Spark's dialect, without translation."""
        with self._log_statement(statement := render(template, **values)):
            self._submit_sql(statement)

    def _submit_sql(self, statement: str) -> Any:
        """Escape variables such as ${env:HOME}, which Spark substitutes even in literals."""
        return self.con.sql(statement.replace("${", r"\u0024{"))

    def _register_frame(self, name: str, frame: Any) -> None:
        if not isinstance(frame, DataFrame):
            raise InputError(
                "On Spark, the source is a DataFrame or the name of a table or view, "
                f"got a {type(frame).__name__}."
            )
        self._cleanup.callback(self.con.catalog.dropTempView, name)
        frame.createTempView(name)

    def open_transaction(self) -> AbstractContextManager[None]:
        return nullcontext()

    def _translate_errors(self) -> AbstractContextManager[None]:
        return translate_spark_errors()


def _convert_type(spark_type: Any) -> DuckDBPyType:
    """A type that DuckDB lacks, such as a vector or void, is a category: it is read as text."""
    if isinstance(spark_type, ArrayType):
        return duckdb.list_type(_convert_type(spark_type.elementType))
    if isinstance(spark_type, AtomicType):
        with suppress(SqlglotError, duckdb.Error):
            sql_type = exp.DataType.build(spark_type.simpleString(), dialect="spark")
            return duckdb.sqltype(sql_type.sql("duckdb"))
    return duckdb.sqltype("ENUM('')")


@contextmanager
def translate_spark_errors() -> Iterator[None]:
    """Raise a RaremineError for a Spark error, without the Java stack trace."""
    try:
        yield
    except (PySparkException, Py4JError) as error:
        error_type = InputError if isinstance(error, AnalysisException) else RaremineError
        message = str(error).partition("\tat ")[0].strip()[:1000]
        raise error_type(f"Spark failed: {message}") from error
