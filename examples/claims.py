"""Fits a fraud classifier on claims.csv, then scores and explains new_claims.csv."""

from pathlib import Path

import raremine_sql

con = raremine_sql.connect()
for table in ("claims", "new_claims"):
    path = Path(__file__).with_name(f"{table}.csv")
    con.read_csv(path, dtype={"fraud": "VARCHAR"}).create(table)

model = raremine_sql.Miner(con, "claims", label="fraud").classifier(target="yes", into="model")
print("Patterns with the highest weights:")
model.relation.select("items, negated, weight, support_count, other_count").limit(3).show()

# The model is one query on the raw rows, so a view also scores rows that are added later.
con.execute(f"CREATE VIEW scored AS {model.to_sql('new_claims')}")
print("Flagged new claims by their main reasons:")
reasons = model.explain("new_claims")
con.sql("""
    SELECT main_reason, count(*) AS claim_count, round(avg(probability), 2) AS mean_probability
    FROM (
        SELECT claim_id, probability, arg_max(items, weight) AS main_reason
        FROM scored JOIN reasons USING (claim_id)
        WHERE flagged
        GROUP BY ALL
    )
    GROUP BY ALL
    ORDER BY claim_count DESC, main_reason
""").show(max_width=120)

print("Evaluation against the true labels:")
print(raremine_sql.evaluate(con, "scored", label="fraud", score="score", target="yes"))
