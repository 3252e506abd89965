{# The numbers of cache entries and of stored transactions. #}
{% macro count_state_rows(cache, stored_digests) -%}
SELECT (SELECT count(*) FROM {{ cache }}), (SELECT coalesce(sum(copies), 0) FROM {{ stored_digests }})
{%- endmacro %}

{% macro update_stored_digests(stored_digests, changed_digests, has_items) -%}
DELETE FROM {{ stored_digests }} WHERE digest IN (SELECT digest FROM {{ changed_digests }});
INSERT INTO {{ stored_digests }} SELECT digest, copies{{ ', weight, items' if has_items }} FROM {{ changed_digests }} WHERE copies > 0
{%- endmacro %}
