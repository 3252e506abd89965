"""Random baskets, and functions that write them in each layout and format."""

import csv
import io
import json
from collections import Counter

import pandas

WORDS = ["whole milk", "jam", "rye", "salt, sea", "baker's yeast", '5" nail', "crème", "tea", "oil"]
PLAIN_WORDS = ["milk", "jam", "rye", "salt", "yeast", "egg", "ham", "tea", "oil"]
INTEGERS = [3, 7, 12, 21, 22, 40, 105, 230, 9001]


def generate_baskets(rng, vocabulary, length=None):
    """Return baskets in which each item occurs, with varying lengths unless `length` is given."""
    lengths = [length or 1 + index % 5 for index in range(rng.randint(25, 50))]
    baskets = [rng.sample(vocabulary, basket_length) for basket_length in lengths]
    if not length:
        baskets += [vocabulary[:5], vocabulary[4:]]
    return rng.sample(baskets, len(baskets))


def count_baskets(baskets):
    return len(baskets), Counter(item for basket in baskets for item in set(basket))


def format_csv(rows, **dialect):
    csv.writer(file := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows(rows)
    return file.getvalue()


def pad_rows(rows, padding=None):
    return [[*row, *[padding] * (max(map(len, rows)) - len(row))] for row in rows]


def number_rows(rows):
    return [[number, *row] for number, row in enumerate(rows, 1)]


def list_long_rows(baskets):
    return [[number, item] for number, basket in enumerate(baskets, 1) for item in basket]


def create_indicator_frame(baskets, true_value=True, false_value=False):
    items = sorted({item for basket in baskets for item in basket})
    return pandas.DataFrame(
        {item: [true_value if item in b else false_value for b in baskets] for item in items}
    )


def format_list_column(baskets, format_list):
    return format_csv([["ticket", "goods"], *number_rows([format_list(b)] for b in baskets)])


def format_lines(baskets, format_line):
    return "".join(f"{format_line(basket)}\n" for basket in baskets)


def format_arff(baskets, is_sparse):
    frame = create_indicator_frame(baskets, 1, 0)
    lines = [
        "@relation r",
        *(f"@attribute {json.dumps(item, ensure_ascii=False)} {{0,1}}" for item in frame),
        "@data",
    ]
    for row in frame.to_numpy().tolist():
        entries = ", ".join(f"{index} 1" for index, value in enumerate(row) if value)
        lines.append(f"{{{entries}}}" if is_sparse else ",".join(map(str, row)))
    return "\n".join(lines)


def join_items(basket, template="{}", separator=" "):
    return separator.join(map(template.format, basket))
