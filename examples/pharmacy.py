"""Finds the two patterns that make_pharmacy.py planted, and reads the results with SQL."""

from pathlib import Path

import raremine_sql

con = raremine_sql.connect()
con.read_csv(Path(__file__).with_name("pharmacy.csv")).create("sales")
miner = raremine_sql.Miner(con, "sales", transaction="receipt", item="product")

print("Products that are sold together far less often than expected")
miner.find_surprises(into="surprises")
con.sql("SELECT items, support_count, expected_count FROM surprises WHERE surprise > 1").show()

print("Rare products that are sold together")
itemsets = miner.perfectly_rare(min_count=10, max_support=0.05)
itemsets.in_order().filter("length > 1").show()

print("Rare rules with high confidence")
miner.rules(min_count=10, max_support=0.05, min_confidence=0.9, into="rare_rules")
con.sql("""
    SELECT antecedent, consequent, support_count, confidence, lift
    FROM rare_rules_flat
    ORDER BY lift DESC, antecedent, consequent
    LIMIT 5
""").show()
