"""Replays synthetic network connections minute by minute, and flags an attack when it begins.

The items origin=outside, service=ssh and outcome=refused are each frequent. Their combination is
rare until a password-guessing attack starts in minute 28.
"""

import random
from datetime import datetime, timedelta

import raremine_sql

START_TIME, ATTACK_MINUTE = datetime(2024, 5, 6, 9), 28
rng = random.Random(1)


def generate_connections(minute):
    for _ in range(200):
        origin = rng.choice(["inside", "outside"])
        service = rng.choices(["http", "mail", "ssh"], [5, 3, 3 if origin == "inside" else 1])[0]
        is_external_ssh = (origin, service) == ("outside", "ssh")
        outcome = "refused" if rng.random() < (0.01 if is_external_ssh else 0.2) else "ok"
        yield (
            START_TIME + timedelta(minutes=minute, seconds=rng.random() * 60),
            origin,
            service,
            outcome,
        )
    if minute >= ATTACK_MINUTE:
        yield from [(START_TIME + timedelta(minutes=minute), "outside", "ssh", "refused")] * 50


def insert_connections(minute):
    columns = list(zip(*generate_connections(minute), strict=True))
    con.execute(
        "INSERT INTO connections SELECT unnest(?), unnest(?), unnest(?), unnest(?)", columns
    )


con = raremine_sql.connect()
con.execute("CREATE TABLE connections (time TIMESTAMP, origin TEXT, service TEXT, outcome TEXT)")
for minute in range(20):
    insert_connections(minute)

miner = raremine_sql.Miner(con, "connections", time="time", window="20 minutes")
result = miner.minimal_rare(min_support=0.01, include_zero=True, into="rare")

for minute in range(20, 31):
    insert_connections(minute)
    # A removed pattern whose count has more than doubled has changed from rare to frequent.
    alarms = result.refresh().changes.filter(
        "change = 'removed' AND count_after > 2 * count_before"
    )
    for items, before, after in alarms.select("items, count_before, count_after").fetchall():
        print(f"minute {minute}: {', '.join(items)} went from {before} to {after}")
