"""Logs how each level is computed, which the result does not show."""

import logging

_log = logging.getLogger("raremine_sql.search")


def log_strategy(level: int, strategy: str, **parameters: int) -> None:
    details = "".join(f", {name}={value}" for name, value in parameters.items())
    _log.debug("Level %d: %s%s", level, strategy, details)
