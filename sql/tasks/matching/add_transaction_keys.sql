{# A row is a transaction's keys, with a pattern that it contains or an item predicted for it.
   LEFT JOINs keep the planner from building hash tables on the matches. #}
SELECT
{% for name in key_names %}
    {{ 'tid' if is_tid_the_key else 'key_' ~ loop.index }} AS {{ name | identifier }},
{% endfor %}
    {{ 'rule AS id, item, confidence, lift' if predictions else 'id' }}{{ ', actual' if has_actual }}
FROM (
    {{ matches | indent }}
)
{% if not is_tid_the_key %}
LEFT JOIN ({{ transaction_keys }}) USING (tid)
{% endif %}
{% if predictions %}
LEFT JOIN {{ predictions }} USING (id)
{% endif %}
