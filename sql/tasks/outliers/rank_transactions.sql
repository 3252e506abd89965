{# One row per transaction, with its rank as its id, and its patterns by descending weight. #}
{% from 'macros/text.sql' import format_item_names %}
{% set order %}score DESC{% for index in range(key_count or 1) %}, key_{{ loop.index }} ASC{% endfor %}{% endset %}
SELECT
    ranked.id,
{% for name in output_columns %}
    ranked.key_{{ loop.index }} AS {{ name | identifier }},
{% endfor %}
    ranked.score,
    len(ids) AS pattern_count,
    list_select((SELECT coalesce(list({{ format_item_names('items', 'negated') }} ORDER BY id ASC), []) FROM {{ weights }}), ids) AS patterns
{# Sorted before the items are added, since a sort would copy them. #}
FROM (
    SELECT row_number() OVER (ORDER BY {{ order }}) AS id, *
    FROM (
        SELECT
{% if not key_count %}
            rowid - (SELECT min(rowid) FROM {{ matches }}) + 1 AS key_1,
{% endif %}
            *,
            coalesce(list_sum(list_select((SELECT list(weight ORDER BY id ASC) FROM {{ weights }}), ids)), 0) AS score
        FROM {{ matches }}
{% if has_label %}
        WHERE is_labelled
{% endif %}
{% if top_k %}
        ORDER BY {{ order }}
        LIMIT {{ top_k }}
{% endif %}
    )
    ORDER BY id ASC
) AS ranked
