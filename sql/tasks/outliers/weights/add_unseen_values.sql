{# One row per minimal rare itemset, and one per column for its unseen values, which weigh as a count
   of 1/2. #}
SELECT items::VARCHAR[] AS items, []::VARCHAR[] AS negated, scaled_weight / 720720e3 AS weight, support_count FROM {{ itemsets }}
{% if layout != 'onehot' %}
UNION ALL
SELECT DISTINCT [domain || {{ unseen_suffix | literal }}], [], 2, 0 FROM {{ domain_items }}
{% endif %}
