{# Each gives the rows in `document`, which is one JSON object. #}

{# One row per element of its `array` of objects or baskets. #}
{% macro unnest_array(document, array) -%}
{% set name = array.name | identifier %}
SELECT {{ 'unnest(%s, max_depth := 2)' % name if array.kind == 'struct' else 'unnest(%s) AS %s' % (name, name) }} FROM {{ document }}
{%- endmacro %}

{# The object in `column`, as a document. #}
{% macro unnest_object(document, column) -%}
SELECT unnest({{ column.name | identifier }}) FROM {{ document }}
{%- endmacro %}

{# One row per key, with its basket. #}
{% macro list_values(document) -%}
SELECT unnest(to_json(document) -> '$.*')::JSON[] AS items FROM {{ document }} AS document
{%- endmacro %}

{# One column per key. #}
{% macro zip_values(document) -%}
SELECT unnest(COLUMNS(*)) FROM {{ document }}
{%- endmacro %}
