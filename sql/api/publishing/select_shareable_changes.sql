{# One row per logged change whose items are all in a listed pattern or known to be frequent. #}
{% set items %}list_concat({% for column in item_columns %}{{ column }}::VARCHAR[]{{ ', ' if not loop.last }}{% endfor %}){% endset %}
WITH shareable AS (
    SELECT unnest({{ items }}) AS item FROM ({{ patterns_sql }})
    UNION
    SELECT unnest({{ items }}) FROM {{ log }} WHERE change = 'removed' AND count_after >= {{ min_count }}
)
SELECT * FROM {{ log }}
WHERE rowid NOT IN (
    SELECT row_index FROM (SELECT rowid AS row_index, unnest({{ items }}) AS item FROM {{ log }}) ANTI JOIN shareable USING (item)
)
