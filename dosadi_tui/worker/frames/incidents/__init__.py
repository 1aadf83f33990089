"""The Alerts pane's rows: events gathered into incidents, each told in one sentence."""
