"""Prints Markdown tables row by row, so that a long benchmark shows its progress."""


def print_header(*columns, text_column_count=1, caption=None):
    """Start a table. The columns after the first `text_column_count` are right-aligned."""
    print(f"\n{caption}\n" if caption else "")
    print_row(*columns)
    print_row(*["---"] * text_column_count, *["--:"] * (len(columns) - text_column_count))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
