"""The five panes of the monitor. They draw frozen rows and know no simulation."""
