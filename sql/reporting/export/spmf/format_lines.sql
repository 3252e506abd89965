{# A row is a line of the file. #}
WITH patterns AS (SELECT row_number() OVER () AS line_index, * FROM ({{ query }}))
SELECT line
FROM (
    SELECT
        2 AS section_index,
        line_index,
        {% for name in item_columns %}array_to_string({{ name ~ ('_numbers' if is_numbered else '') }}, {{ "' -1 ') || ' -1'" if is_sequential else "' ')" }}{{ " || ' ==> ' || " if not loop.last }}{% endfor %}

            || ' #SUP: ' || support_count{{ " || ' #CONF: ' || confidence || ' #LIFT: ' || lift" if 'antecedent' in item_columns }} AS line
    FROM patterns
{% if is_numbered %}
{% for name in item_columns %}
    JOIN (
        SELECT line_index, list(item_number ORDER BY {{ 'item_position' if is_sequential else 'item_number' }} ASC) AS {{ name }}_numbers
        FROM (SELECT line_index, unnest({{ name }}) AS item, generate_subscripts({{ name }}, 1) AS item_position FROM patterns)
        JOIN {{ items }} USING (item)
        GROUP BY line_index
    ) USING (line_index)
{% endfor %}
    UNION ALL
    SELECT 0, 0, '@CONVERTED_FROM_TEXT'
    UNION ALL
    SELECT 1, item_number, '@ITEM=' || item_number || '=' || item::VARCHAR FROM {{ items }}
{% endif %}
)
ORDER BY section_index ASC, line_index ASC
