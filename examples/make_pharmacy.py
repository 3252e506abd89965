"""Writes pharmacy.csv: synthetic receipts with two planted rare patterns.

- Aspirin and warfarin are each frequent, but are almost never sold together.
- Test strips, lancets and a glucose meter are each rare, but are almost always sold together.
"""

import csv
import random
import sys
from pathlib import Path

RECEIPT_COUNT = 1000
PURCHASE_RATES = {
    "aspirin": 0.30,
    "bandages": 0.35,
    "cough syrup": 0.30,
    "tissues": 0.40,
    "vitamin C": 0.35,
    "warfarin": 0.25,
}


def generate_receipts(seed=1):
    rng = random.Random(seed)
    for receipt_id in range(1, RECEIPT_COUNT + 1):
        products = [name for name, rate in PURCHASE_RATES.items() if rng.random() < rate]
        if "warfarin" in products and "aspirin" in products and rng.random() > 0.06:
            products.remove(rng.choice(["aspirin", "warfarin"]))
        if receipt_id % 83 == 0:
            products += ["glucose meter", "lancets", "test strips"]
        elif receipt_id % 499 == 0:
            products.append("test strips")
        yield from ((receipt_id, product) for product in products or ["tissues"])


if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("pharmacy.csv")
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("receipt", "product"), *generate_receipts()]
        )
