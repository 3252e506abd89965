{# Replaces the rows of a result table. DuckDB can't commit an ALTER that follows a change of rows. #}
{% for column, type in missing_columns.items() %}
ALTER TABLE {{ name }} ADD COLUMN {{ column | identifier }} {{ type }};
{% endfor %}
{% for column in obsolete_columns %}
ALTER TABLE {{ name }} DROP COLUMN {{ column | identifier }};
{% endfor %}
{% for column, type in changed_columns.items() %}
ALTER TABLE {{ name }} ALTER {{ column | identifier }} TYPE {{ type }} USING NULL;
{% endfor %}
DELETE FROM {{ name }};
INSERT INTO {{ name }} BY NAME SELECT * FROM {{ rows }}{{ ' ORDER BY id ASC' if is_ranked }}
