{# One row per name in $1 that matches a class, with that class. #}
{% from 'macros/labels.sql' import label_key %}
{% from 'macros/normalization.sql' import normalize_text %}
SELECT DISTINCT name, class
FROM (SELECT name, {{ normalize_text('name', true, label.normalize_whitespace) }} AS text FROM unnest($1::VARCHAR[]) AS names(name))
JOIN {{ variants }} ON key = {{ label_key('text', label) }}
