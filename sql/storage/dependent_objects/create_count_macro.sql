{# The macro that counts one pattern from a stored basis. #}
{% from 'macros/ownership.sql' import ownership_predicate %}
CREATE {{ 'TEMP ' if name.is_temporary }}MACRO {{ name }}(items := NULL, negated := NULL) AS
CASE WHEN {{ ownership_predicate(comment) }} THEN (
{# Not indented, as that would change a string literal that contains a line break. #}
{{ query }}
) END
