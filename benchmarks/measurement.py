"""Measures elapsed time and peak memory."""

import re
import time
from pathlib import Path

# Python code that makes a process print its /proc status on exit.
PRINT_STATUS_CODE = (
    "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))\n"
)
CLI_CODE = PRINT_STATUS_CODE + "from raremine_sql.cli import run_command; run_command()"


def measure_seconds(function, *arguments, **options):
    start_time = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start_time


def read_process_status():
    return Path("/proc/self/status").read_text()


def parse_peak_megabytes(process_status):
    """Return the peak resident set size. getrusage would include the parent process's peak."""
    return 1024 * int(re.search(r"VmHWM:\s+(\d+)", process_status)[1]) / 1e6
