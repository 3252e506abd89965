{# One row with, for each length, the number of itemsets whose rarest item alone is a confident
   antecedent. Every larger antecedent with that item is then confident too. #}
{% from 'macros/items.sql' import item_attributes %}
{% from 'macros/measures.sql' import confidence %}
WITH counts AS (
    SELECT list(support_count ORDER BY item_index ASC) AS item_count_at FROM {{ items }}
)
SELECT
{% for level in levels %}
    (
        SELECT count(*)
        FROM {{ level }}, counts
        WHERE {{ confidence('support_count', 'least(' ~ item_attributes('item_count', loop.index) ~ ')') }} >= {{ min_confidence | double }}
{% if is_flagged %}
            AND is_output
{% endif %}
    ){{ ',' if not loop.last }}
{% endfor %}
