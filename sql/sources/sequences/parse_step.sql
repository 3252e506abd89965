{# The expression of `column` in the kind of `order`. Any time is a timestamp, so that a duration can be
   added to it. #}
{% if order.kind in ('time', 'interval') -%}
DATE '1970-01-01' + {{ column.name }}::{{ order.kind | upper }}
{%- elif order.is_number or order.is_date_or_timestamp -%}
{% with is_number=order.is_number, day_first=order.day_first %}{% include 'sources/window/parse_time.sql' %}{% endwith %}
{%- else -%}
{{ column.name }}
{%- endif %}
