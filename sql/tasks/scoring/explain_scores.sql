{# One row per transaction and matching pattern, by descending absolute weight. A classifier's
   intercepts come last, with no id and no items, so that the weights sum to the margin. The pattern
   of an unseen value has that value as its item. #}
{% from 'tasks/scoring/macros/codes.sql' import encode_value, read_domain_cell %}
{% from 'tasks/scoring/macros/conditions.sql' import get_field_value %}
{% from 'tasks/scoring/macros/scorecard.sql' import list_matching_ids, select_transactions %}
{% set pattern_count = scorecard.patterns | length %}
{% set intercept_count = scorecard.intercepts | length if scorecard.calibration else 0 %}
{% set ids = 'list_concat(%s, %s::INTEGER[])' % (list_matching_ids(scorecard), range(pattern_count + 1, pattern_count + intercept_count + 1) | list) %}
{% set lookups = scorecard.index_patterns().lookups | selectattr('unseen_id') | list %}
{% macro list_unseen_items(lookup) -%}
{% set domain = scorecard.domains[lookup.domain_index] %}
{% if scorecard.schema.has_item_lists -%}
list_transform(
    list_filter(list_distinct({{ get_field_value(scorecard, domain.field) }}), lambda item: {{ encode_value(scorecard, domain, 'item') }} = {{ domain.unseen_code }}),
    lambda item: {id: {{ lookup.unseen_id }}, unseen_item: item::VARCHAR}
)
{%- else -%}
CASE WHEN raremine_code_{{ lookup.domain_index + 1 }} = {{ domain.unseen_code }} THEN [{id: {{ lookup.unseen_id }}, unseen_item: {{ (domain.field.column ~ '=') | literal }} || {{ read_domain_cell(scorecard, domain) }}}] END
{%- endif %}
{%- endmacro %}
SELECT
{% for name in output_columns %}
    key_{{ loop.index }} AS {{ name | identifier }},
{% endfor %}
    CASE WHEN id <= {{ pattern_count }} THEN id END AS id,
{% if scorecard.classes %}
    classes[id] AS class,
{% endif %}
    {{ 'CASE WHEN unseen_item IS NULL THEN items[id] ELSE [unseen_item] END' if lookups else 'items[id]' }} AS items,
    negated[id] AS negated,
    weights[id] AS weight
FROM (
SELECT
{% if has_row_number %}
    row_number() OVER () AS key_1,
{% endif %}
{% for name in source_columns %}
    source.{{ name | identifier }} AS key_{{ loop.index + has_row_number }},
{% endfor %}
{% if lookups %}
    unnest(list_sort(flatten([
        list_transform({{ ids }}, lambda id: {id: id, unseen_item: NULL::VARCHAR}),
{% for lookup in lookups %}
        {{ list_unseen_items(lookup) }}{{ ',' if not loop.last }}
{% endfor %}
    ]), 'ASC'), recursive := true)
{% else %}
    unnest({{ ids }}) AS id
{% endif %}
FROM {{ select_transactions(scorecard, source) }}
)
CROSS JOIN {{ terms }}
