"""The task supervisor: caps on loops, delegation and reflection, an audit log and a kill switch."""
