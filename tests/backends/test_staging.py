"""Atomic writes, and the cleanup of directories that a killed process left."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import raremine_sql
from raremine_sql.backends.staging import create_temporary_directory, write_atomically

WRITER_SCRIPT = """
import sys
from pathlib import Path
from raremine_sql.backends.staging import create_temporary_directory, write_atomically
with create_temporary_directory(sys.argv[1]):
    with write_atomically(Path(sys.argv[1], "out.csv"), replace=False) as path:
        path.write_text("partial")
        print("ready", flush=True)
        sys.stdin.read()
"""


def list_names_after_write(directory):
    target = directory / "other.csv"
    with create_temporary_directory(directory), write_atomically(target, replace=True) as path:
        path.write_text("complete")
    return {path.name for path in directory.iterdir()} - {"other.csv"}


def test_only_directories_of_a_dead_process_are_removed(tmp_path):
    user_names = {".raremine-notes", f".raremine-{'0' * 32}", f"raremine-{'0' * 32}"}
    for name in user_names:
        (tmp_path / name).mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WRITER_SCRIPT, tmp_path], **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        assert len(list_names_after_write(tmp_path) - user_names) == 2
        process.kill()
    assert list_names_after_write(tmp_path) == user_names
    assert not list(tmp_path.glob("*/*"))


def test_a_concurrent_write_in_the_same_process_is_kept(tmp_path):
    with write_atomically(tmp_path / "out.csv", replace=False) as path:
        path.write_text("first")
        assert list_names_after_write(tmp_path) == {path.parent.name}
    assert (tmp_path / "out.csv").read_text() == "first"


def test_a_concurrently_created_file_is_not_overwritten(tmp_path):
    target = tmp_path / "out.csv"
    with pytest.raises(FileExistsError), write_atomically(target, replace=False) as path:
        path.write_text("staged")
        target.write_text("concurrent")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["concurrent"]


def test_staging_mode_inherits_the_parent_acl_on_windows(shop, tmp_path, monkeypatch):
    result, modes, mkdir = shop.frequent(min_count=2), [], os.mkdir

    def record_mode(path, mode=0o777):
        modes.extend([mode] * (Path(path).parent == tmp_path))
        mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", record_mode)
    result.export(tmp_path / "out.csv")
    raremine_sql.connect(tmp_path / "new.duckdb").close()
    assert [(mode == 0o700, mode & 0o077) for mode in modes] == [(False, 0)] * 2


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")
def test_a_replaced_file_keeps_its_mode(shop, tmp_path):
    (path := tmp_path / "out.csv").touch(0o600)
    shop.frequent(min_count=2).export(path, replace=True)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
