import sqlite3
from contextlib import closing
from dataclasses import dataclass
from uuid import uuid4

import psycopg
import pytest

from tests.support.helpers import SHOP


@dataclass
class Remote:
    """A database with the shop's receipts in `sales`, and an independent client of it."""

    url: str
    client: object

    def __post_init__(self):
        rows = [
            f"({index}, '{product}')" for index, basket in enumerate(SHOP) for product in basket
        ]
        self.execute("CREATE TABLE sales (receipt INTEGER, product TEXT)")
        self.execute(f"INSERT INTO sales VALUES {', '.join(rows)}")

    @property
    def is_postgres(self):
        return self.url.startswith("postgres")

    def execute(self, sql):
        if self.is_postgres:
            self.client.execute(sql)
        else:
            self.client.executescript(sql)

    def fetch_rows(self, query):
        return self.client.execute(query).fetchall()

    def list_names(self):
        query = "SELECT name FROM sqlite_schema"
        if self.is_postgres:
            query = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
        return sorted(name for (name,) in self.fetch_rows(query))


@pytest.fixture
def remote_postgres(postgres, postgres_server):
    postgres.execute(f"CREATE DATABASE {(name := f'test_{uuid4().hex}')}")
    url = postgres_server.get_url(name)
    with psycopg.connect(url, autocommit=True) as client:
        yield Remote(url, client)


@pytest.fixture
def remote_sqlite(tmp_path):
    path = tmp_path / "shop #1?.sqlite"
    with closing(sqlite3.connect(path, autocommit=True)) as client:
        client.execute("PRAGMA synchronous = OFF")
        yield Remote(f"sqlite:///{path}", client)


@pytest.fixture(
    params=[pytest.param("remote_postgres", marks=pytest.mark.integration), "remote_sqlite"]
)
def remote(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def reader_role(remote_postgres):
    """A role with no privileges, whose password is its name."""
    name = f"reader_{uuid4().hex}"
    remote_postgres.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{name}'")
    return name
