"""Find rare itemsets and rare rules in data that lives in a SQL database."""

lazy from pkgutil import resolve_name

from raremine_sql.version import __version__
lazy from raremine_sql.api.basis import Basis
lazy from raremine_sql.api.evaluation import Evaluation, evaluate
lazy from raremine_sql.api.inspection import Inspection
lazy from raremine_sql.api.miner import Miner
lazy from raremine_sql.api.model import Model, OutlierModel
lazy from raremine_sql.api.profile import Profile
lazy from raremine_sql.api.publishing import publish
lazy from raremine_sql.api.result import Result
lazy from raremine_sql.api.stored_results import load, runs
lazy from raremine_sql.api.table_functions import register
lazy from raremine_sql.api.watch import Watcher
lazy from raremine_sql.backends.duckdb.connection import connect
lazy from raremine_sql.errors import InputError, RaremineError, TooManyPatterns
lazy from raremine_sql.sources.remote.table import RemoteTable
lazy from raremine_sql.validation import require_modules

# Not imported from typing, which would delay the command's Ctrl-C handler.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from raremine_sql.api.estimator import RareClassifier as RareClassifier
    from raremine_sql.api.estimator import RareOutlierDetector as RareOutlierDetector

__all__ = [
    "Basis",
    "Evaluation",
    "InputError",
    "Inspection",
    "Miner",
    "Model",
    "OutlierModel",
    "Profile",
    "RaremineError",
    "RemoteTable",
    "Result",
    "TooManyPatterns",
    "Watcher",
    "__version__",
    "connect",
    "evaluate",
    "load",
    "publish",
    "register",
    "runs",
]


def __getattr__(name: str) -> object:
    """The estimators are not globals, since `import *` and `help` would then need scikit-learn."""
    if name not in ("RareClassifier", "RareOutlierDetector"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_modules("sklearn", "pandas", extra="sklearn")
    return resolve_name(f"raremine_sql.api.estimator:{name}")
