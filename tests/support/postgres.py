"""A PostgreSQL server in a temporary directory, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

SUPERUSER = "test"
PASSWORD = "s3cret-Passw0rd"


def find_pg_ctl():
    directories = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which("pg_ctl", path=os.pathsep.join(directories))


class PostgresServer:
    """It listens on a free loopback port, and requires a password there."""

    def __init__(self, directory):
        self.directory = directory
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        Path(directory, "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(directory, self._user)
        options = f"-N -U {SUPERUSER} -A scram-sha-256 -E UTF8 --pwfile password"
        self._run_pg_ctl("init", "-o", options)

    def get_url(self, database="postgres", user=SUPERUSER, password=PASSWORD):
        credentials = f"{user}:{password}" if password else user
        return f"postgresql://{credentials}@127.0.0.1:{self.port}/{database}"

    def start(self):
        self._run_pg_ctl("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k ''")

    def kill(self):
        """Stop every process without a checkpoint, so that the next start recovers as if from a
        crash.
        """
        if Path(self.directory, "data", "postmaster.pid").exists():
            self._run_pg_ctl("stop", "-m", "immediate")

    def _run_pg_ctl(self, *arguments):
        command = [find_pg_ctl(), "-s", "-D", "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.directory, check=True)


@contextmanager
def run_postgres_server():
    with TemporaryDirectory() as directory:
        server = PostgresServer(directory)
        server.start()
        try:
            yield server
        finally:
            server.kill()
