{# Declares an object managed. A table repeats the comment in a `column` default that is always NULL. #}
{% from 'macros/ownership.sql' import ownership_predicate %}
{% if column %}
ALTER TABLE {{ name }} ALTER {{ column | identifier }} SET DEFAULT CASE WHEN {{ ownership_predicate(comment) }} THEN NULL END;
{% endif %}
COMMENT ON {{ kind }} {{ name }} IS {{ comment | literal }}
