"""The process that owns a run, and serves it to any number of clients."""
