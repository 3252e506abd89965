{# A row is a transaction that contains all `items` and none of the `negated`. Users reuse this
   query, so it refers only to their source. `item_column` is none for a wide table. #}
{% import 'macros/normalization.sql' as normalization %}
{% import 'macros/encodings.sql' as cell_encoding %}
{% from 'macros/attributes.sql' import parse_weight %}
{% from 'macros/keys.sql' import key_value %}
{% from 'macros/labels.sql' import label_text %}
{% from 'macros/time_zones.sql' import localize_cell %}
{% set has_label = label and label_text(label) ~ ' IN (' ~ label_values | map('literal') | join(', ') ~ ')' %}
{% set is_selected = [has_label, attributes.weight and parse_weight(attributes) ~ ' > 0'] | select | join(' AND ') %}
{% set weight = ', ' ~ parse_weight(attributes) ~ ' AS raremine_weight' if with_weight else '' %}
{# Items that are not text are compared by value: the text of -0.0 or a TIMESTAMPTZ varies. #}
{% macro equals_item(value, name) -%}
{% if is_folded %}{{ normalization.fold_text(value) }} = {{ normalization.fold_text(name | literal) }}{% elif item_column and not item_column.has_text %}{{ value }} = {{ name | literal }}{% else %}{{ value }}::VARCHAR = {{ name | literal }}{% endif %}
{%- endmacro %}
{% macro any_equals_item(item_values, value, name) -%}
len(list_filter({{ item_values }}, lambda item: {{ equals_item(value, name) }})) > 0
{%- endmacro %}
{% macro encode_column(encoding) -%}
{% set cell = cell_encoding.null_if_missing(normalization.normalize_text(localize_cell(encoding.column), true, is_file), missing) %}
{% set edges = '[' ~ (encoding.edges or []) | map('double') | join(', ') ~ ']::DOUBLE[]' %}
{{ cell_encoding.encode_cell(cell, encoding, encoding.name | literal, edges, '[' ~ encoding.intervals | map('literal') | join(', ') ~ ']') }}
{%- endmacro %}
{# Whether a row of the source has the item of this name. #}
{% macro contains_item(name) -%}
{% if not item_column -%}
{% set row_items %}{% for encoding in encodings[name] %}{{ encode_column(encoding) }}{{ ' || ' if not loop.last }}{% endfor %}{% endset %}
{{ any_equals_item(row_items, 'item', name) }}
{%- elif item_column.has_multiple_items -%}
{{ any_equals_item(normalization.split_items(item_column.name | identifier, item_column), normalization.normalize_text('item', item_column.has_text, is_file), name) }}
{%- else -%}
{{ equals_item(normalization.normalize_text(item_column.name | identifier, item_column.has_text, is_file), name) }}
{%- endif %}
{%- endmacro %}
{# With a taxonomy, `descendants` has the items of the source that an ancestor stands for. #}
{% macro contains_descendant(name) -%}
({% for item in descendants.get(name, [name]) %}{{ contains_item(item) }}{{ ' OR ' if not loop.last }}{% endfor %})
{%- endmacro %}
{% if keys %}
{% set source = '(SELECT * FROM %s WHERE %s IS NOT NULL)' % (source, key_value(order, is_file)) if order else source %}
{% set names %}{% for column in keys %}{{ column.name | identifier }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
{% set key_list %}{% for column in keys %}{{ key_value(column, is_file) }} AS {{ column.name | identifier }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
SELECT *
FROM (SELECT DISTINCT {{ key_list }}{{ weight }} FROM {{ source }}{{ ' WHERE ' ~ is_selected if is_selected }}) AS transactions
{% for name in items %}
SEMI JOIN (SELECT {{ key_list }} FROM {{ source }} WHERE {{ contains_descendant(name) }}) AS has_{{ loop.index }} USING ({{ names }})
{% endfor %}
{% for name in negated %}
ANTI JOIN (SELECT {{ key_list }} FROM {{ source }} WHERE {{ contains_descendant(name) }}) AS lacks_{{ loop.index }} USING ({{ names }})
{% endfor %}
WHERE {% for column in keys %}{{ column.name | identifier }} IS NOT NULL{{ ' AND ' if not loop.last }}{% endfor %}
{% else %}
SELECT *{{ weight }}
FROM {{ source }}
WHERE {{ is_selected or 'true' }}
{% for name in items %}
    AND {{ contains_descendant(name) }}
{% endfor %}
{% for name in negated %}
    AND {{ contains_descendant(name) }} IS NOT true
{% endfor %}
{% endif %}
