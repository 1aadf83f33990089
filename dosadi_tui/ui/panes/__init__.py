"""The panes that the monitor and the watcher share."""
