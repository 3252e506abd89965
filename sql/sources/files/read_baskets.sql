{# One row per non-empty line of a delimited file, with its items. They follow `label_count` cells
   and, with an `item_separator`, are all in one cell. #}
{% from 'macros/lists.sql' import is_list_literal %}
{% from 'macros/normalization.sql' import split_text %}
{% set separator_pattern = '\\x{%x}' % (separator | code_point) %}
WITH lines AS (
    {% filter indent %}{% include 'sources/files/read_lines.sql' %}{% endfilter %}

),
line_cells AS (
    SELECT
        line_number,
        CASE
            WHEN NOT contains(line, '"') THEN string_split(line, {{ separator | literal }})
            {# An item that spans two lines would be misread. #}
            WHEN len(string_split(line, '"')) % 2 = 0
                AND len(list_filter(string_split(line, {{ separator | literal }}), lambda cell: ltrim(cell) LIKE '"%' AND rtrim(cell) NOT LIKE '%_"')) > 0
                THEN error('A quote on line ' || line_number || ' does not close. Keep each basket on one line.')
            ELSE list_transform(
                regexp_extract_all(line || {{ separator | literal }}, {{ (' *("(?:[^"]|"")*" *|[^' ~ separator_pattern ~ ']*)' ~ separator_pattern) | literal }}, 1),
                lambda cell: CASE WHEN trim(cell) LIKE '"%"' THEN replace(trim(cell)[2:-2], '""', '"') ELSE cell END
            )
        END{{ '[%d:]' % (label_count + 1) if label_count }} AS cells
    FROM lines
    WHERE line_number > {{ skipped_line_count }} AND (ascii(line) BETWEEN 48 AND 57 OR trim(line, ' "' || chr(9) || {{ separator | literal }}) <> '')
)
{% set items %}
{% if item_separator == '[]' -%}
CASE
    WHEN NOT {{ is_list_literal('cells[1]') }} THEN error('Its line ' || line_number || ' is not a complete, flat list of items. Correct or remove it.')
    ELSE {{ split_text('cells[1]', item_separator) }}
END
{%- elif item_separator -%}
{{ split_text('array_to_string(cells, %s)' % item_separator | literal, item_separator) }}
{%- elif padding_token -%}
list_filter(cells, lambda cell: trim(cell) <> {{ padding_token | literal }})
{%- else -%}
cells
{%- endif %}
{% endset %}
{% if quantity_pattern %}
{% set pattern = quantity_pattern | literal %}
SELECT list_transform({{ items }}, lambda item: CASE WHEN TRY_CAST(regexp_extract(item, {{ pattern }}, 2) AS DOUBLE) IS DISTINCT FROM 0 THEN regexp_replace(item, {{ pattern }}, '\1') END) AS items
{% else %}
SELECT {{ items }} AS items
{% endif %}
FROM line_cells
