{# Statements that every package needs. A nested query is never indented, since that would change
   a string literal that contains a line break. #}

{% macro select_all(source) -%}
SELECT * FROM {{ source }}
{%- endmacro %}

{% macro wrap_subquery(query) -%}
(
{{ query }}
)
{%- endmacro %}

{% macro count_rows(query) -%}
SELECT count(*) FROM {{ wrap_subquery(query) }}
{%- endmacro %}

{# `limit` stops a query whose rows would exceed the pattern limit. #}
{% macro create_table(name, query, is_temporary, limit) -%}
CREATE {{ 'TEMP ' if is_temporary }}TABLE {{ name }} AS
{{ query }}{{ '\nLIMIT ' ~ limit if limit is not none }}
{%- endmacro %}

{# `objects` has the kind and the name of each. #}
{% macro drop_objects(objects) -%}
{% for kind, name in objects %}DROP {{ kind }} IF EXISTS {{ name }}{{ ';\n' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro get_transaction_id() -%}
SELECT current_transaction_id()
{%- endmacro %}

{# Never for the caller's connection. #}
{% macro hide_progress_bar() -%}
SET enable_progress_bar = false
{%- endmacro %}
