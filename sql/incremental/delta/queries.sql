{# The numbers of inserted, deleted and unchanged transactions. #}
{% macro count_changes(changed_digests, stored_digests) -%}
SELECT coalesce(sum(greatest(change, 0)), 0), coalesce(sum(greatest(-change, 0)), 0) AS deleted_count, (SELECT coalesce(sum(copies), 0) FROM {{ stored_digests }}) - deleted_count
FROM {{ changed_digests }}
{%- endmacro %}

{# One row per changed digest, with the change in its total weight. #}
{% macro weigh_transactions(changed_digests) -%}
SELECT row_number() OVER () AS tid, change * weight AS weight, items FROM {{ changed_digests }}
{%- endmacro %}

{% macro unnest_items(transactions) -%}
SELECT tid, unnest(items) AS item_value FROM {{ transactions }}
{%- endmacro %}
