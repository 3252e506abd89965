{# A table macro for each task. It passes the call to Python, with the settings that determine what
   names and timestamps mean. #}
{% for task, options in tasks.items() %}
CREATE OR REPLACE TEMP MACRO raremine_{{ task }}(source{% for name in options %}, "{{ name }}" := NULL{% endfor %}) AS TABLE
SELECT * FROM query({{ function }}(to_json({
    'task': '{{ task }}',
    'source': source,
    'options': { {% for name in options %}'{{ name }}': "{{ name }}"{{ ', ' if not loop.last }}{% endfor %} },
    'settings': {'database': current_database(), 'search_path': current_setting('search_path'), 'time_zone': current_setting('TimeZone')}
})::VARCHAR));
{% endfor %}
