{# Appends `log_rows` to the change log. The columns in `text_types` become text, as their type has changed. #}
{% for name, text_type in text_types.items() %}
ALTER TABLE {{ log }} ALTER {{ name | identifier }} TYPE {{ text_type }};
{% endfor %}
INSERT INTO {{ log }} BY NAME SELECT * FROM {{ log_rows }}
