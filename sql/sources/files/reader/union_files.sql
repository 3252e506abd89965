{# A table expression with one row per row of any file, and the values of the file's partitions. #}
(
{% for query, partitions in files %}
{% if partitions %}
(SELECT *{% for name, value in partitions.items() %}, {{ value | literal if value is string else 'NULL' if value is none else '(%d)::BIGINT' % value }} AS {{ name | identifier }}{% endfor %} FROM ({{ query.sql }}))
{% else %}
({{ query.sql }})
{% endif %}
{% if not loop.last %}
UNION ALL BY NAME
{% endif %}
{% endfor %}
)
