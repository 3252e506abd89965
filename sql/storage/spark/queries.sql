{# Statements in Spark's dialect, which are not translated. #}

{% macro create_result_table(name, query) -%}
CREATE TABLE {{ name.spark_sql }} USING parquet AS
{{ query }}
{%- endmacro %}

{% macro set_table_comment(name, comment) -%}
COMMENT ON TABLE {{ name.spark_sql }} IS {{ comment | spark_literal }}
{%- endmacro %}

{% macro rename_table(name, new_name) -%}
ALTER TABLE {{ name.spark_sql }} RENAME TO {{ new_name.schema | spark_identifier }}.{{ new_name.table | spark_identifier }}
{%- endmacro %}

{% macro set_column_comment(name, column, comment) -%}
ALTER TABLE {{ name.spark_sql }} ALTER COLUMN {{ column | spark_identifier }} COMMENT {{ comment | spark_literal }}
{%- endmacro %}

{% macro set_view_comment(name, comment) -%}
ALTER VIEW {{ name.spark_sql }} SET TBLPROPERTIES ('comment' = {{ comment | spark_literal }})
{%- endmacro %}
