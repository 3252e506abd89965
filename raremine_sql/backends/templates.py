"""Loads and renders the templates in sql/."""

import glob
import math
import sys
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from raremine_sql.backends.identifiers import (
    quote_identifier,
    quote_literal,
    quote_spark_identifier,
    quote_spark_literal,
)
from raremine_sql.backends.staging import write_atomically
from raremine_sql.version import __version__

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
_CACHE_DIRECTORY = Path(cache_from_source(str(_PACKAGE_DIRECTORY / "__init__.py"))).parent


def _format_double(value: float) -> str:
    """Use an exponent, since a literal without one is a DECIMAL and is rounded twice."""
    return f"{value:.17e}" if math.isfinite(value) else f"'{value}'::DOUBLE"


def _format_number(value: float) -> str:
    """Return the shortest literal that every database parses as exactly `value`."""
    is_short = float(f"{value:.12g}") == value
    text = repr(value).removesuffix(".0") if is_short else _format_double(value)
    return f"({text})" if value < 0 else text


def _quote_path(path: Path) -> str:
    """DuckDB treats a path as a glob, so an unescaped data[1].csv would open data1.csv."""
    return quote_literal(glob.escape(str(path.absolute())))


class _BytecodeCache(FileSystemBytecodeCache):
    """Compiled templates, which are written when and where Python writes .pyc files."""

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        """Omit the path, so that the cache stays valid when the package is moved."""
        return super().get_cache_key(name)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if sys.dont_write_bytecode:
            return
        path = Path(self.directory, self.pattern % bucket.key)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(path, replace=True) as staging_path:
                staging_path.write_bytes(bucket.bytecode_to_string())


_environment = Environment(
    # A wheel has sql/ inside the package, and a checkout has it beside the package.
    loader=FileSystemLoader([_PACKAGE_DIRECTORY / "sql", _PACKAGE_DIRECTORY.parent / "sql"]),
    bytecode_cache=_BytecodeCache(str(_CACHE_DIRECTORY), f"sql-{__version__}-%s.cache"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(
    identifier=quote_identifier,
    literal=quote_literal,
    spark_identifier=quote_spark_identifier,
    spark_literal=quote_spark_literal,
    double=_format_double,
    number=_format_number,
    file=_quote_path,
    code_point=ord,
    characters=lambda codes, shift: "".join(chr(code + shift) for code in codes),
)
_environment.tests.update(finite=math.isfinite)


def render(template: str, /, **values: object) -> str:
    """Render sql/`template`.sql or, for "path:name", the macro `name` in sql/path.sql."""
    path, _, macro_name = template.partition(":")
    compiled = _environment.get_template(f"{path}.sql")
    if macro_name:
        return str(getattr(compiled.module, macro_name)(**values))
    return compiled.render(values)


def compile_templates() -> None:
    """Write every template to the bytecode cache, as compileall does for modules."""
    sys.dont_write_bytecode = False
    for name in _environment.list_templates(extensions=["sql"]):
        _environment.get_template(name)
