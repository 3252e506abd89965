"""Finds a planted rule about an absent item, which cannot be mined without negation.

In these synthetic prescriptions, a steroid is almost always combined with a stomach protector.
Ulcers are frequent only among the patients who take the steroid without the protector.
"""

import random

import raremine_sql

rng = random.Random(1)
patients = []
for _ in range(5000):
    items = [name for name in ("steroid", "statin", "inhaler", "insulin") if rng.random() < 0.2]
    if rng.random() < (0.95 if "steroid" in items else 0.3):
        items.append("protector")
    is_exposed = "steroid" in items and "protector" not in items
    if rng.random() < (0.9 if is_exposed else 0.01):
        items.append("ulcer")
    patients.append(items)

miner = raremine_sql.Miner(raremine_sql.connect(), patients)
options = {"min_count": 20, "consequent": "ulcer", "min_improvement": 0.1, "significance": 0.01}

print("Rules without negation:", len(miner.rules(**options)))

print("With negation:")
rules = miner.rules(**options, negate=True, max_negated=2)
rules.in_order().select("antecedent, antecedent_negated, consequent, confidence").show()
print("Patients at risk:", miner.count(items="steroid", negated="protector"))
