"""The capabilities that a backend may declare."""

from enum import Enum, auto


class Feature(Enum):
    # Tasks and options.
    ALL_TASKS = auto()
    P_VALUE_THRESHOLD = auto()
    REFRESH = auto()
    # Inspecting a source, and explaining, plotting, publishing or evaluating results.
    ANALYSIS = auto()

    # Sources.
    LOCAL_SOURCES = auto()
    WINDOWS = auto()
    TEXT_NORMALIZATION = auto()
    TIME_ZONES = auto()
    TYPED_ITEM_NAMES = auto()

    # Execution.
    TRANSACTIONS = auto()
    LOCAL_RESULTS = auto()
    INSERTION_ORDER = auto()
    LIST_COMPREHENSIONS = auto()
    # A small table gets one thread, so a query gains from scanning it in partitions.
    PARTITIONED_SCANS = auto()
    RECURSIVE_QUERIES = auto()
