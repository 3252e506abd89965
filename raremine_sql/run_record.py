"""The loggers of a run, and the run record that is stored with its result."""

import logging
import time
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NotRequired, TypedDict

notice_log = logging.getLogger("raremine_sql.notices")
progress_log = logging.getLogger("raremine_sql.progress")
sql_log = logging.getLogger("raremine_sql.sql")


class LevelRecord(TypedDict):
    """One level: the itemsets of a length, or the rules with a length of consequent."""

    kind: str
    level: int
    counted: int
    rows: int
    seconds: float


class RefreshRecord(TypedDict):
    """The latest refresh. The last three values are None unless it was incremental."""

    number: int
    how: Literal["incremental", "mined again"]
    why: str | None
    added: int
    removed: int
    transactions_come: int | None
    transactions_gone: int | None
    recounted: int | None


class RunRecord(TypedDict):
    """How a result was made. Its keys are part of the stored format."""

    format: int
    id: str
    task: str
    kind: str
    source: dict[str, Any]
    options: dict[str, Any]
    n: int
    rows: int
    holds_subsets: bool
    levels: list[LevelRecord]
    notices: list[str]
    started: str
    seconds: float
    versions: dict[str, str]
    # A classifier's parameters and input schema.
    model: NotRequired[dict[str, Any]]
    # Describes the count cache for an incremental refresh.
    state: NotRequired[dict[str, Any]]
    refresh: NotRequired[RefreshRecord]
    # The highest id that a refreshed result has ever had.
    last_id: NotRequired[int]
    # Set in the copies that `publish` writes.
    is_published: NotRequired[bool]


class RunLog:
    """Collects the notices and levels of one run, and logs each of them."""

    def __init__(self, *, is_quiet: bool = False, logged_notices: Iterable[str] = ()) -> None:
        self._is_quiet = is_quiet
        self._logged_notices = set(logged_notices)
        self.notices: list[str] = []
        self.levels: list[LevelRecord] = []
        self.peak_pattern_count = 0
        self._start_time = self._level_start_time = time.perf_counter()

    @property
    def elapsed_seconds(self) -> float:
        return round(time.perf_counter() - self._start_time, 4)

    def log_notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            if not (self._is_quiet or message in self._logged_notices):
                notice_log.warning("%s", message)

    def log_level(self, kind: str, level: int, *, counted: int, rows: int) -> None:
        """Log a level, with the time since the previous one."""
        self.log_levels(kind, {level: (counted, rows)})

    def log_levels(self, kind: str, counts: Mapping[int, tuple[int, int]]) -> None:
        """Log the levels of one statement, each with its `counted` and `rows`. They share the time
        since the previous level in proportion to `counted`.
        """
        if not counts:
            return
        now = time.perf_counter()
        total_seconds, self._level_start_time = now - self._level_start_time, now
        total_count = sum(counted + 1 for counted, _ in counts.values())
        for level, (counted, rows) in counts.items():
            seconds = round(total_seconds * (counted + 1) / total_count, 4)
            self.levels.append(
                LevelRecord(kind=kind, level=level, counted=counted, rows=rows, seconds=seconds)
            )
            progress_log.log(
                logging.NOTSET if self._is_quiet else logging.INFO,
                "%s, level %d: %s counted, %s kept, %.2f s",
                *(kind, level, f"{counted:,}", f"{rows:,}", seconds),
            )
