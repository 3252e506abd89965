{# One row per line of a FIMI or SPMF file, with its items. A line that starts with #, % or @ is a
   comment. The annotations of a `dialect` are removed. If `is_nested`, each item of a line is a step,
   with its list of items. #}
WITH lines AS (
    {% filter indent %}{% include 'sources/files/read_lines.sql' %}{% endfilter %}

),
baskets AS (
    SELECT
        line_number,
{% if dialect %}
        CASE
            WHEN regexp_full_match(trim(line, ' ' || chr(9)), {{ dialect.line_pattern | literal }})
{% set text = "regexp_replace(trim(line, ' ' || chr(9)), %s, ' ', 'g')" % dialect.annotation_pattern | literal %}
{% if is_nested %}
                THEN [string_split(step, ' ') FOR step IN regexp_split_to_array({{ text }}, ' -1\b')]
{% else %}
                THEN string_split({{ "regexp_replace(%s, ' -1\\b', ' ', 'g')" % text if has_steps else text }}, ' ')
{% endif %}
            ELSE error('Its line ' || line_number || {{ (" is not in SPMF's format with %s, as the others are. Correct or remove it." % dialect.annotations) | literal }})
        END AS items
{% elif has_sizes %}
        regexp_extract_all(line, '\S+')[2:] AS items
{% else %}
        string_split(replace(line, chr(9), ' '), ' ') AS items
{% endif %}
    FROM lines
    WHERE line_number > {{ skipped_line_count }} AND (ascii(line) BETWEEN 48 AND 57 OR trim(line, ' "' || chr(9)) <> '')
        AND left(line, 1) NOT IN ('#', '%', '@')
)
{% if has_item_names %}
{# SPMF names its items in lines like @ITEM=7=milk. #}
{% if is_nested %}
SELECT list(names ORDER BY step ASC) AS items
FROM (
SELECT line_number, step, list(coalesce(name, code)) AS names
FROM (SELECT line_number, step, unnest(codes) AS code FROM (SELECT line_number, unnest(items) AS codes, generate_subscripts(items, 1) AS step FROM baskets))
{% else %}
SELECT list(coalesce(name, code) ORDER BY step ASC) AS items
FROM (SELECT line_number, unnest(items) AS code, generate_subscripts(items, 1) AS step FROM baskets)
{% endif %}
LEFT JOIN (
    SELECT unnest(regexp_extract(line, '^@ITEM=([^=]+)=(.*)', ['code', 'name']))
    FROM lines
    WHERE starts_with(line, '@ITEM=')
) USING (code)
{% if is_nested %}
GROUP BY line_number, step
)
{% endif %}
GROUP BY line_number
ORDER BY line_number ASC
{% else %}
SELECT items FROM baskets
{% endif %}
