"""Adds compiled templates to a wheel, as installers compile only Python modules."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_COMPILE = "from raremine_sql.backends.templates import compile_templates; compile_templates()"


class TemplateBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._cache_prefix = TemporaryDirectory()
        if version == "editable":
            return
        # With lazy imports the templates load without DuckDB, which the build does not install.
        options = ["-X", "lazy_imports=all", "-X", f"pycache_prefix={self._cache_prefix.name}"]
        subprocess.run([sys.executable, *options, "-c", _COMPILE], cwd=self.root, check=True)
        for path in Path(self._cache_prefix.name).rglob("*.cache"):
            build_data["force_include"][str(path)] = f"raremine_sql/__pycache__/{path.name}"

    def finalize(self, *_: Any) -> None:
        self._cache_prefix.cleanup()
