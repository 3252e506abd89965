"""Writes claims.csv and new_claims.csv: synthetic insurance claims, of which about 3% are fraud.

- Most large claims on a new policy with no police report are fraud.
- Most theft claims that were filed on the web and name the Harbour garage are fraud.
"""

import csv
import random
import sys
from pathlib import Path

GARAGES = ["Central", "East", "Harbour", "North", "South", "West"]
FRAUD_PATTERN = ("theft", "web", "Harbour")


def generate_claims(claim_count, seed=1):
    rng = random.Random(seed)
    for claim_id in range(1, claim_count + 1):
        claim = {
            "claim_id": claim_id,
            "kind": rng.choices(["collision", "glass", "theft"], [5, 3, 2])[0],
            "amount": round(rng.lognormvariate(7.6, 0.8)),
            "policy_days": rng.randint(1, 1000),
            "police_report": rng.choice(["yes", "no"]),
            "channel": rng.choice(["agent", "phone", "web"]),
            "garage": rng.choice(GARAGES),
            "driver_age": rng.randint(18, 80) if rng.random() < 0.95 else None,
        }
        is_large_and_early = claim["amount"] >= 3000 and claim["policy_days"] < 120
        is_harbour_theft = (claim["kind"], claim["channel"], claim["garage"]) == FRAUD_PATTERN
        is_planted = is_harbour_theft or (is_large_and_early and claim["police_report"] == "no")
        yield claim | {"fraud": "yes" if rng.random() < (0.9 if is_planted else 0.003) else "no"}


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    output_directory = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    rows = list(generate_claims(4000))
    write_csv(output_directory / "claims.csv", rows[:3000])
    write_csv(output_directory / "new_claims.csv", rows[3000:])
