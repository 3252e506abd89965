"""The cases that `python -m benchmarks` times. Each group is printed as one table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    dataset: str
    task: str
    options: dict
    baselines: list
    # The options that vary within the case's group.
    parameter_names: list

    @property
    def title(self):
        parameters = (f"{name}={self.options[name]}" for name in self.parameter_names)
        return ", ".join([self.dataset, *parameters])


def _build_cases(task, baselines, parameter_names, inputs, **fixed_options):
    """Each of `inputs` is a data set, followed by a value for each of `parameter_names`."""
    names = parameter_names.split()
    return [
        Case(
            dataset,
            task,
            dict(zip(names, values, strict=True)) | fixed_options,
            baselines.split(),
            names,
        )
        for dataset, *values in inputs
    ]


def _build_minimal_rare_cases(*inputs):
    return _build_cases("minimal_rare", "SPMF", "min_count", inputs, include_zero=True)


_CONDENSATION_INPUTS = [
    ("mushroom", 8),
    ("chess", 1598),
    ("adult", 5),
    ("retail", 18),
    ("quest_300k", 300),
]

GROUPS = {
    "minimal-rare": _build_minimal_rare_cases(
        ("retail", 89),
        ("T10I4D100K", 100),
        ("mushroom", 813),
        ("chess", 1598),
        ("online_retail", 130),
        ("adult", 5),
        ("carclaims", 1500),
    ),
    "minimal-rare-lower": _build_minimal_rare_cases(
        ("retail", 60),
        ("T10I4D100K", 60),
        ("mushroom", 500),
        ("mushroom", 163),
        ("chess", 1400),
        ("online_retail", 90),
        ("adult", 2),
        ("carclaims", 1200),
    ),
    "minimal-rare-higher": _build_minimal_rare_cases(
        ("retail", 300),
        ("T10I4D100K", 500),
        ("chess", 2200),
        ("online_retail", 300),
        ("adult", 100),
        ("carclaims", 4000),
    ),
    "minimal-rare-generated": _build_minimal_rare_cases(
        ("quest_20k", 40),
        ("quest_dense", 1500),
        ("quest_300k", 600),
        ("quest_1m", 2500),
        ("quest_long", 300),
        ("quest_text", 400),
    ),
    "frequent": _build_cases(
        "frequent",
        "pyfim rusket",
        "min_count",
        [
            ("retail", 89),
            ("retail", 18),
            ("T10I4D100K", 100),
            ("mushroom", 813),
            ("chess", 1918),
            ("chess", 1598),
            ("online_retail", 130),
            ("adult", 5),
            ("carclaims", 1500),
            ("groceries", 10),
            ("quest_dense", 1500),
            ("quest_1m", 2500),
            ("quest_long", 300),
            ("quest_text", 400),
        ],
    ),
    "perfectly-rare": _build_cases(
        "perfectly_rare",
        "SPMF pyfim rusket",
        "min_count max_count",
        [
            ("retail", 5, 441),
            ("T10I4D100K", 10, 1000),
            ("T10I4D100K", 3, 1000),
            ("mushroom", 5, 2031),
            ("groceries", 2, 197),
            ("quest_300k", 20, 1500),
            ("quest_1m", 50, 8000),
        ],
    ),
    "rare-item": _build_cases(
        "rare_item",
        "SPMF",
        "min_count max_count",
        [
            ("retail", 10, 441),
            ("T10I4D100K", 20, 1000),
            ("mushroom", 200, 500),
            ("online_retail", 80, 400),
            ("carclaims", 150, 400),
            ("quest_300k", 100, 1500),
        ],
    ),
    "multiple-supports": _build_cases(
        "multiple_supports",
        "SPMF",
        "min_count beta",
        [
            ("groceries", 5, 0.25),
            ("retail", 900, 0.25),
            ("mushroom", 2500, 0.5),
            ("chess", 2300, 0.9),
            ("adult", 20, 0.25),
            ("quest_20k", 400, 0.25),
        ],
    ),
    "correlated": _build_cases(
        "correlated",
        "SPMF",
        "max_count min_bond",
        [
            ("groceries", 1000, 0.05),
            ("T10I4D100K", 5000, 0.2),
            ("mushroom", 8000, 0.1),
            ("chess", 3000, 0.5),
            ("carclaims", 15000, 0.15),
            ("quest_20k", 2000, 0.05),
        ],
    ),
    **{
        keep: _build_cases("frequent", "pyfim", "min_count", _CONDENSATION_INPUTS, keep=keep)
        for keep in ("closed", "maximal", "generators")
    },
    "rules": _build_cases(
        "rules",
        "pyfim arules",
        "min_count min_confidence",
        [
            ("groceries", 5, 0.5),
            ("retail", 89, 0.5),
            ("T10I4D100K", 100, 0.75),
            ("chess", 2200, 0.9),
            ("adult", 5, 0.9),
            ("quest_300k", 600, 0.75),
        ],
        max_consequent=1,
    ),
    "rules-any-consequent": _build_cases(
        "rules",
        "rusket mlxtend",
        "min_count min_confidence",
        [
            ("groceries", 10, 0.5),
            ("chess", 2600, 0.9),
            ("adult", 50, 0.9),
            ("quest_20k", 100, 0.75),
        ],
    ),
    "rules-one-consequent": _build_cases(
        "rules",
        "pyfim arules",
        "min_count min_confidence",
        [("carclaims", 200, 0.1), ("carclaims", 100, 0.2)],
        consequent="FraudFound_P=1",
    ),
    "negation": _build_cases(
        "frequent",
        "pyfim arules",
        "min_count",
        [("chess", 3000), ("chess", 2850), ("chess", 2750), ("mushroom", 8020), ("mushroom", 7940)],
        negate=True,
    ),
    "negation-named": _build_cases(
        "frequent",
        "pyfim arules",
        "min_count",
        [("mushroom", 2000), ("retail", 440)],
        negate=[*range(33, 43)],
    ),
    "negation-limited": _build_cases(
        "frequent", "", "min_count max_negated", [("retail", 440, 2)], negate=[*range(30, 50)]
    ),
    "negation-basis": _build_cases(
        "negation_basis",
        "",
        "min_count",
        [("chess", 3000), ("chess", 2750), ("chess", 1598), ("mushroom", 7940), ("mushroom", 2000)],
    ),
}
