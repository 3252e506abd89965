{# One row per value, and one per column for its unseen values.

   A value's `coupling` is its bias times the mean rarity of the other values in its transactions.
   That is the stationary distribution of a random walk between values that occur together, after
   Pang, Cao and Chen's CBRW. It is multiplied by its sum over the attribute, and standardized. #}
{% from 'tasks/outliers/weights/queries.sql' import compute_deficit, round_weight %}
{# Rarities are integers, so that their sums do not depend on the order of the rows. #}
{% set rarity_scale = 1024 %}
{# Support is smoothed, so that a few unique values do not dominate. #}
{% set support_smoothing = 0.001 %}
{# An attribute with more values has no more influence. #}
{% set max_value_count = 12 %}
{% set value_deficit_weight = 0.25 %}
{# Each attribute has a default value, whose sums follow from the others' without reading its rows. It
   is the absence if that occurs, and else the mode. #}
WITH rarities AS MATERIALIZED (
    SELECT *, rarity - sum(rarity) FILTER (is_default) OVER (PARTITION BY attribute)::BIGINT AS added_rarity
    FROM (
        SELECT
            *,
            round({{ rarity_scale }} * bias / (support_count / {{ n }} + {{ support_smoothing | double }}))::BIGINT AS rarity,
            row_number() OVER (PARTITION BY attribute ORDER BY item IS NULL DESC, support_count DESC, item ASC) = 1 AS is_default
        FROM {{ values }}
        WHERE support_count > 0
    )
),
totals AS (
    SELECT sum(rarity) FILTER (is_default) AS default_rarity, sum(rarity::HUGEINT * support_count) AS total_rarity FROM rarities
),
other_occurrences AS MATERIALIZED (
    SELECT tid, value_id, added_rarity FROM {{ occurrences }} JOIN (SELECT * FROM rarities WHERE NOT is_default) USING (item_value)
),
transactions AS (
    SELECT tid, sum(added_rarity)::BIGINT{{ ' * any_value(weight)' if transaction_weights }} AS transaction_rarity
    FROM other_occurrences
{% if transaction_weights %}
    JOIN {{ transaction_weights }} USING (tid)
{% endif %}
    GROUP BY tid
),
rarity_sums AS (
    SELECT
        rarities.*,
        added_sum + default_rarity * support_count AS item_sum,
        coalesce(item_sum, total_rarity - coalesce(sum(item_sum) OVER (PARTITION BY attribute), 0)) AS rarity_sum
    FROM rarities
    LEFT JOIN (
        SELECT value_id, sum(transaction_rarity) AS added_sum FROM other_occurrences JOIN transactions USING (tid) GROUP BY value_id
    ) USING (value_id)
    CROSS JOIN totals
),
couplings AS (
    SELECT
        *,
        coupling * sum(coupling) OVER attribute_values * least({{ max_value_count }} / count(*) OVER attribute_values, 1) AS raw_weight
    FROM (SELECT *, bias * (1 + (rarity_sum / support_count - rarity) / {{ rarity_scale }}) AS coupling FROM rarity_sums)
    WINDOW attribute_values AS (PARTITION BY attribute)
),
{# The standard deviation of a transaction's raw weights, if the attributes were independent. #}
scale AS (
    SELECT sqrt(sum(support_count * pow(raw_weight - mean_weight, 2)) / {{ n }}) AS deviation, max(raw_weight) AS max_weight
    FROM (SELECT *, sum(raw_weight * support_count) OVER (PARTITION BY attribute) / {{ n }} AS mean_weight FROM couplings)
),
all_values AS (
    SELECT attribute, item, support_count, mode_count, raw_weight - min(raw_weight) OVER (PARTITION BY attribute) AS raw_weight FROM couplings
    UNION ALL
    SELECT attribute, NULL, 0, mode_count, NULL FROM {{ values }} WHERE support_count = 0
{% if layout == 'wide' %}
    UNION ALL
    SELECT DISTINCT attribute, attribute || {{ unseen_suffix | literal }}, 0, mode_count, NULL FROM {{ values }}
{% elif layout != 'onehot' %}
    UNION ALL
    SELECT DISTINCT domain, domain || {{ unseen_suffix | literal }}, 0, {{ n }}, NULL FROM {{ domain_items }}
{% endif %}
)
SELECT
{% if layout == 'wide' %}
    [coalesce(item, attribute || {{ missing_suffix | literal }})] AS items,
    []::VARCHAR[] AS negated,
{% else %}
    CASE WHEN item IS NULL THEN [] ELSE [item] END AS items,
    CASE WHEN item IS NULL THEN [attribute] ELSE [] END AS negated,
{% endif %}
    {# A deviation that is only a rounding error means that no value is rarer than another. #}
    {% call round_weight() %}CASE
        WHEN deviation > 1e-9 * max_weight THEN coalesce(raw_weight, max_weight) / deviation
        ELSE (raw_weight IS NULL)::DOUBLE
    END + {{ value_deficit_weight | double }} * {{ compute_deficit('support_count', 'mode_count', deficit_factor) }}{% endcall %} AS weight,
    support_count
FROM all_values, scale
