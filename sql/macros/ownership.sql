{# EXPORT DATABASE writes definitions and no comments. So the definition of each managed object
   repeats its ownership comment, in a predicate that is always true. #}
{% macro ownership_predicate(comment) -%}
{{ comment | literal }} IS NOT NULL
{%- endmacro %}

{# The comment of a catalog entry or, if it has none, the one in its `definition`. #}
{% macro ownership_comment(definition) -%}
coalesce(comment, replace(regexp_extract({{ definition }}, $$'(raremine-sql (?:[^']|'')*)' IS NOT NULL$$, 1), $$''$$, $$'$$), '')
{%- endmacro %}
