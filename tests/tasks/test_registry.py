"""Each task in the registry has the same options in Python, on the command line and in SQL."""

from typing import Unpack, get_type_hints

import pytest

from raremine_sql import Miner, register
from raremine_sql.cli import main
from raremine_sql.tasks.options import SourceKeywords, get_options
from raremine_sql.tasks.registry import SOURCE_TASKS, TASKS

for_each_source_task = pytest.mark.parametrize("task", SOURCE_TASKS, ids=lambda task: task.name)


@for_each_source_task
def test_miner_method_unpacks_the_task_keywords(task):
    assert get_type_hints(getattr(Miner, task.name))["options"] == Unpack[task.keywords]


@for_each_source_task
def test_command_has_each_option(task):
    command = main.get_command(main.context_class(main), task.name.replace("_", "-"))
    flags = {flag for parameter in command.params for flag in parameter.opts}
    assert flags >= {f"--{name.replace('_', '-')}" for name in task.options}


def test_table_functions_have_each_option_except_storage(con):
    register(con)
    query = "SELECT function_name, parameters FROM duckdb_functions() WHERE NOT internal"
    parameters = dict(con.sql(query).fetchall())
    for task in SOURCE_TASKS:
        unsupported = task.options.keys() - parameters[f"raremine_{task.name}"]
        assert unsupported == {"into", "replace"}, task.name


def test_each_option_has_help_text():
    for keywords in (SourceKeywords, *(task.keywords for task in TASKS.values())):
        assert [name for name, option in get_options(keywords).items() if not option.help] == []
