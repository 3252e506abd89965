database_name: raremine
sqlalchemy_uri: duckdb:///RESULTS_FILE?access_mode=read_only
expose_in_sqllab: true
extra: {}
uuid: 5f0c7a10-0000-4000-8000-000000000001
version: 1.0.0
