"""Reading of dense and sparse ARFF files."""

import pytest

from raremine_sql import InputError

HEADER = r"""% A comment, with a comma
@RELATION 'garden plants'

@attribute 'leaf shape' {round, 'long, thin', "cat's ear", '?'} % four shapes
@ATTRIBUTE	height	REAL
@attribute note string
@data
"""
DENSE_ROWS = r"""round,0,?
'long, thin', 2.5, '50% \'wild\''  % a comment

% another comment
"cat's ear"	0	?
?,?,a
'?',2.50,?
"""
SPARSE_ROWS = r"""{}
{0 'long, thin', 1 2.5, 2 '50% \'wild\''}
{ 0 "cat's ear" }
{0 ?,1 ?,2 a}
'?',2.50,?
"""


@pytest.mark.parametrize("name", ["plants.arff", "plants.txt"])
@pytest.mark.parametrize("rows", [DENSE_ROWS, SPARSE_ROWS], ids=["dense", "sparse"])
def test_arff_is_a_wide_table(write_file, count_items, name, rows):
    shapes = {f"leaf shape={shape}": 1 for shape in ("round", "long, thin", "cat's ear", "?")}
    others = {"height=0": 2, "height=2.5": 2, "note=50% 'wild'": 1, "note=a": 1}
    assert count_items(write_file(name, HEADER + rows), case="fold") == (5, shapes | others)


def test_only_numeric_attributes_are_binned(write_file, count_items):
    values = ",".join(map(str, range(20)))
    header = f"@relation r\n@attribute bed {{{values}}}\n@attribute age numeric\n@data\n"
    path = write_file("a.arff", header + "".join(f"{i % 20},{i % 20}\n" for i in range(60)))
    _, counts = count_items(path, layout="wide")
    assert [counts[f"bed={i}"] for i in range(20)] == [3] * 20
    assert sum(count for item, count in counts.items() if item.startswith("age=[")) == 60


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "round,1\n", "line 8 does not match the 3 attributes"),
        (HEADER + "{3 a}\n", "line 8 does not match the 3 attributes"),
        (HEADER + "{round}\n", "line 8 does not match the 3 attributes"),
        (HEADER + "{0 round\n", "line 8 has a brace that does not close"),
        (HEADER + "oval,1,a\n", "line 8 has 'oval', which the attribute 'leaf shape' does not"),
        (HEADER + "round,1,a,{2}\n", "line 8 has an instance weight"),
        (HEADER.replace("string", "relational"), "line 6 is not a nominal"),
        (HEADER.replace("@data", ""), "no @data line"),
    ],
    ids=range(8),
)
def test_invalid_arff_raises_input_error(write_file, count_items, content, message):
    with pytest.raises(InputError, match=rf"a\.arff.*{message}"):
        count_items(write_file("a.arff", content))
