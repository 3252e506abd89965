{# Returns the current schema, once no other publication to it is in progress. #}
{% macro lock_schema() -%}
SELECT current_schema()::text FROM pg_advisory_xact_lock(hashtext('raremine-sql'), hashtext(current_schema()))
{%- endmacro %}

{% macro format_name(schema, name) -%}
{{ schema | identifier }}.{{ name | identifier }}
{%- endmacro %}

{% macro format_object_ids(schema, objects) -%}
ARRAY[{% for object in objects %}{{ format_name(schema, object.name) | literal }}{{ ', ' if not loop.last }}{% endfor %}]::regclass[]
{%- endmacro %}

{# Without CASCADE, this fails if an object of the user's depends on it. #}
{% macro drop_object(schema, object) -%}
DROP {{ object.kind }} {{ format_name(schema, object.name) }}
{%- endmacro %}

{% macro analyze_table(schema, table) -%}
ANALYZE {{ format_name(schema, table.name) }} ({{ table.columns | rejectattr('list_depth') | map(attribute='name') | map('identifier') | join(', ') }})
{%- endmacro %}

{# Never for the caller's connection. #}
{% macro set_lossless_export(is_enabled) -%}
SET arrow_lossless_conversion = {{ is_enabled }}
{%- endmacro %}
