"""Writes orders.csv: a synthetic event log of a web shop with two planted faults.

- Four orders are shipped before they are paid.
- Three orders are returned but never refunded.
"""

import csv
import random
import sys
from datetime import datetime, timedelta
from pathlib import Path

ORDER_COUNT = 500
SHIPPED_UNPAID = (77, 190, 311, 458)
NEVER_REFUNDED = (42, 265, 403)


def generate_events(seed=1):
    rng = random.Random(seed)
    for order_id in range(1, ORDER_COUNT + 1):
        events = ["placed", "paid", "shipped", "delivered"]
        if order_id in SHIPPED_UNPAID:
            events[1:3] = "shipped", "paid"
        elif order_id in NEVER_REFUNDED:
            events.append("returned")
        elif rng.random() < 0.1:
            events[2:] = "cancelled", "refunded"
        elif rng.random() < 0.2:
            events += "returned", "refunded"
        time = datetime(2026, 3, 2) + timedelta(hours=order_id)
        for event in events:
            time += timedelta(minutes=rng.randint(5, 2000))
            yield order_id, f"{time:%Y-%m-%d %H:%M}", event


if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("orders.csv")
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("order_id", "time", "event"), *generate_events()]
        )
