{# One row per instance of an ARFF file. An unquoted ? is NULL, and a nominal attribute is an ENUM.
   A sparse instance, such as {0 a, 3 b}, has the default of each attribute that it omits. #}
{% from 'macros/parsing.sql' import unquote_string %}
{% set count = attributes | length %}
{% macro raise_error(cause) %}error('Its line ' || line_number || ' ' || {{ cause }}){% endmacro %}
WITH lines AS (
    {% filter indent %}{% include 'sources/files/read_lines.sql' %}{% endfilter %}

),
instances AS (
    SELECT line_number, trim(CASE WHEN contains(line, '%') THEN regexp_extract(line, {{ ('^(?:' ~ quoted_pattern ~ '|[^%])*') | literal }}) ELSE line END, ' ' || chr(9)) AS instance
    FROM lines
    WHERE line_number > {{ skipped_line_count }}
),
tokenized AS (
    SELECT
        line_number,
        starts_with(instance, '{') AS is_sparse,
        CASE
            WHEN suffix(instance, '}') AND regexp_matches(instance, ',\s*\{[\d. ]+\}$')
                THEN {{ raise_error("'has an instance weight, which is not supported. Repeat the line instead.'") }}
            WHEN is_sparse AND NOT suffix(instance, '}') THEN {{ raise_error("'has a brace that does not close. The file may be truncated.'") }}
            WHEN is_sparse THEN regexp_extract_all(instance[2:-2], {{ ('\\d+\\s+(?:' ~ value_pattern ~ ')|[^,\\s]+') | literal }})
            WHEN NOT regexp_matches(instance, '[\s''"]') THEN string_split(rtrim(instance, ','), ',')
            WHEN len(regexp_extract_all(instance, {{ value_pattern | literal }})) = {{ count }} THEN regexp_extract_all(instance, {{ value_pattern | literal }})
            {# Whitespace is a separator too, unless commas give each attribute a value. #}
            ELSE regexp_extract_all(instance, {{ (quoted_pattern ~ '|[^,\\s]+') | literal }})
        END AS tokens
    FROM instances
    WHERE instance <> ''
),
parsed AS (
    SELECT
        line_number,
        indexes,
        CASE
            WHEN CASE WHEN is_sparse THEN list_count(indexes) < len(indexes) OR list_max(indexes) >= {{ count }} ELSE len(tokens) <> {{ count }} END
                THEN {{ raise_error("'does not match the %d attributes of the ARFF header. Correct it, or save the file again.'" % count) }}
            ELSE list_transform(
                CASE WHEN is_sparse THEN list_transform(tokens, lambda token: regexp_replace(token, '^\d+\s+', '')) ELSE tokens END,
                lambda token: CASE WHEN token <> '?' THEN {{ unquote_string('token') }} END
            )
        END AS stored_values
    FROM (SELECT *, CASE WHEN is_sparse THEN list_transform(tokens, lambda token: TRY_CAST(regexp_extract(token, '^(\d+)\s', 1) AS INTEGER)) END AS indexes FROM tokenized)
),
dense AS (
    SELECT
        line_number,
        CASE WHEN indexes IS NULL THEN stored_values ELSE list_transform(
            [{% for attribute in attributes %}{{ 'NULL' if attribute.default is none else attribute.default | literal }}{{ ', ' if not loop.last }}{% endfor %}]::VARCHAR[],
            lambda default_value, position: CASE WHEN list_contains(indexes, position - 1) THEN stored_values[list_position(indexes, position - 1)] ELSE default_value END
        ) END AS cells
    FROM parsed
)
SELECT
{% for attribute in attributes %}
{% set cell = 'cells[%d]' % loop.index %}
{% if attribute.values %}
    coalesce(
        TRY_CAST({{ cell }} AS ENUM({{ attribute.values | map('literal') | join(', ') }})),
        CASE WHEN {{ cell }} IS NOT NULL THEN {{ raise_error("'has ''' || " ~ cell ~ " || " ~ ("', which the attribute '" ~ attribute.name ~ "' does not declare. Correct the value or the header.") | literal) }} END
    ) AS {{ attribute.name | identifier }}{{ ',' if not loop.last }}
{% else %}
    {{ cell }} AS {{ attribute.name | identifier }}{{ ',' if not loop.last }}
{% endif %}
{% endfor %}
FROM dense
