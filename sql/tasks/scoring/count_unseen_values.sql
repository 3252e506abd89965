{# One row of two lists, with each domain's number of values in `source`, and of unseen values. #}
{% from 'tasks/scoring/macros/scorecard.sql' import select_transactions %}
SELECT
{% if scorecard.schema.has_item_lists %}
    [coalesce(sum(len(raremine_code_1)), 0)],
    [coalesce(sum(len(list_filter(raremine_code_1, lambda code: code = {{ scorecard.domains[0].unseen_code }}))), 0)]
{% else %}
    [{% for domain in scorecard.domains %}count(nullif(raremine_code_{{ loop.index }}, {{ domain.missing_code }})){{ ', ' if not loop.last }}{% endfor %}],
    [{% for domain in scorecard.domains %}count(CASE WHEN raremine_code_{{ loop.index }} = {{ domain.unseen_code }} THEN 1 END){{ ', ' if not loop.last }}{% endfor %}]
{% endif %}
FROM {{ select_transactions(scorecard, source) }}
