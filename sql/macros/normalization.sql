{% from 'macros/lists.sql' import parse_list_literal %}

{# Trims whitespace and invisible characters, and normalizes to NFC. Most text is ASCII that needs
   neither, and testing for that is much faster. #}
{% macro normalize_whitespace(text) -%}
CASE WHEN ascii({{ text }}) > 32 AND strlen({{ text }}) = length({{ text }}) {% for code in (32, 9, 10, 13) %}AND NOT suffix({{ text }}, chr({{ code }})) {% endfor %}THEN {{ text }} ELSE nfc_normalize(trim(replace({{ text }}, chr(160), ' '), ' ' || chr(9) || chr(10) || chr(13) || chr(8203) || chr(8239) || chr(12288) || chr(65279))) END
{%- endmacro %}

{# A source's value as an item or key. Text is compared by code point, regardless of its
   column's collation, and empty text is NULL. `is_trimmed` applies normalize_whitespace. #}
{% macro normalize_text(value, is_text, is_trimmed) -%}
{% if is_text and is_trimmed -%}
nullif({{ normalize_whitespace(value ~ '::VARCHAR') }} COLLATE C, '')
{%- elif is_text -%}
nullif({{ value }}::VARCHAR COLLATE C, '')
{%- else -%}
{{ value }}
{%- endif %}
{%- endmacro %}

{# The key that all variants of an item share. It ignores letter case, repeated whitespace and
   full-width forms. #}
{% macro fold_text(text) -%}
{% set codes = range(33, 127) %}
lower(regexp_replace(translate({{ text }}, {{ codes | characters(65248) | literal }}, {{ codes | characters(0) | literal }}), '\s+', ' ', 'g'))
{%- endmacro %}

{# The items in `text`. The `separator` [] stands for a list literal. #}
{% macro split_text(text, separator) -%}
{% if separator == '[]' -%}
{{ parse_list_literal(text) }}
{%- else -%}
list_transform(string_split({{ text }}, {{ separator | literal }}), lambda part: trim(part))
{%- endif %}
{%- endmacro %}

{# The list of items in a cell that is a list, delimited text, or a list of delimited text. #}
{% macro split_items(cell, column) -%}
{% if not column.split_at or column.is_list and column.split_at == '[]' -%}
{{ cell }}
{%- else -%}
{{ split_text('array_to_string(' ~ cell ~ ', ' ~ column.split_at | literal ~ ')' if column.is_list else cell ~ '::VARCHAR', column.split_at) }}
{%- endif %}
{%- endmacro %}

{# A list's elements, or one NULL if it has none, so that its transaction still counts. #}
{% macro unnest_items(list) -%}
unnest(CASE WHEN len({{ list }}) > 0 THEN {{ list }} ELSE [NULL] END)
{%- endmacro %}
