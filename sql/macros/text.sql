{# Joins the items of `list` into display text. A list of lists has the `kind` 'lists'. #}
{% macro join_items(list, kind='list', is_sequential=false) -%}
{% if kind == 'lists' -%}
array_to_string(list_transform({{ list }}, lambda items: {{ join_items('items') }}), '; ')
{%- else -%}
array_to_string({{ list }}, {{ "' → '" if is_sequential else "', '" }})
{%- endif %}
{%- endmacro %}

{# A pattern's items as a list of names, with negated items prefixed by `not `. #}
{% macro format_item_names(items, negated) -%}
list_concat({{ items }}::VARCHAR[], list_transform({{ negated }}::VARCHAR[], lambda item: 'not ' || item))
{%- endmacro %}

{# The text `name` as a value of the type of `example`, or NULL if the cast is lossy. A plain cast
   would read 007 and 6.5 as 7, a timestamp as its date, and a local time in the connection's zone. #}
{% macro parse_item(name, example) -%}
{% set value = 'try(cast_to_type(' ~ name ~ ', ' ~ example ~ '))' %}
{% set offset_pattern = "':\\d\\d(\\.\\d+)? ?(Z|UTC|[-+]\\d\\d[:\\d]*)$'" %}
CASE WHEN CASE
    WHEN regexp_matches(typeof({{ example }}), 'INT$|^U?INTEGER$|^DECIMAL|^BIGNUM')
        THEN TRY_CAST({{ name }} AS DOUBLE) = TRY_CAST({{ value }}::VARCHAR AS DOUBLE) AND NOT regexp_matches({{ name }}, '^-?0\d')
    WHEN typeof({{ example }}) LIKE '%TIME ZONE'
        THEN regexp_matches({{ name }}, {{ offset_pattern }}) OR {{ name }} = {{ value }}::VARCHAR
    WHEN regexp_matches(typeof({{ example }}), '^DATE|^TIME')
        THEN TRY_CAST({{ name }} AS TIMESTAMP) IS NOT DISTINCT FROM TRY_CAST({{ value }}::VARCHAR AS TIMESTAMP) AND NOT regexp_matches({{ name }}, {{ offset_pattern }})
    ELSE true
END THEN {{ value }} END
{%- endmacro %}
