"""Settings and scenarios: the schema, reading files, and laying one over another."""
