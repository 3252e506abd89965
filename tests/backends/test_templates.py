"""Each template and macro in sql/ is used, and each one that Python names exists."""

import ast
import re
from pathlib import Path

from raremine_sql.defaults import MEASURES

ROOT = Path(__file__).parents[2]
TEMPLATES = {
    path.relative_to(ROOT / "sql").with_suffix("").as_posix(): path.read_text()
    for path in (ROOT / "sql").rglob("*.sql")
}
PYTHON_STRINGS = {
    node.value
    for path in (ROOT / "raremine_sql").rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text()))
    if isinstance(node, ast.Constant) and isinstance(node.value, str)
}
MACROS = {
    f"{path}:{name}"
    for path, text in TEMPLATES.items()
    for name in re.findall(r"{%-? macro (\w+)", text)
}


def test_every_template_is_rendered_or_imported():
    imported = re.findall(r"""['"]([\w/]+)\.sql['"]""", "".join(TEMPLATES.values()))
    rendered = {string.partition(":")[0] for string in PYTHON_STRINGS}
    assert TEMPLATES.keys() - rendered - {*imported} == set()


def test_every_macro_is_rendered_or_called():
    def is_called(macro):
        path, name = macro.split(":")
        users = [
            text for other, text in TEMPLATES.items() if other == path or f"{path}.sql" in text
        ]
        return any(re.search(rf"(?<!macro )\b{name}\b", text) for text in users)

    # A measure's macro is looked up by the name that the user gives.
    rendered = PYTHON_STRINGS | {f"macros/measures:{name}" for name in MEASURES}
    assert {macro for macro in MACROS - rendered if not is_called(macro)} == set()


def test_every_template_that_python_names_exists():
    packages = "|".join(path.name for path in (ROOT / "sql").iterdir() if path.is_dir())
    names = {name for name in PYTHON_STRINGS if re.fullmatch(rf"({packages})/[\w/:]+", name)}
    assert names - TEMPLATES.keys() - MACROS == set()


def test_one_line_statements_are_macros():
    statements = {
        path: re.sub(r"(?s){#.*?#}", "", text).strip() for path, text in TEMPLATES.items()
    }
    assert [path for path, text in statements.items() if "\n" not in text] == []
