"""Settings for a Superset instance that listens on localhost only."""

# Superset rejects file-based databases unless this is False.
PREVENT_UNSAFE_DB_CONNECTIONS = False
LOG_LEVEL = "WARNING"
