{# Applies the caller's settings to our own connection. #}
USE {{ database | identifier }};
{% if search_path %}
SET search_path = {{ search_path | literal }};
{% endif %}
SET SESSION TimeZone = {{ time_zone | literal }};
SET enable_progress_bar = false
