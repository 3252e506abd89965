"""Opens files: CSV, FIMI, SPMF, ARFF, JSON, Parquet and xlsx."""

from raremine_sql.sources.files.errors import translate_file_errors
from raremine_sql.sources.files.reader import is_file_source, open_files

__all__ = ["is_file_source", "open_files", "translate_file_errors"]
