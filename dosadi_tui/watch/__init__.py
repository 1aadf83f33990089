"""`dosadi watch`: the audit log of any task supervisor, on screen or as plain lines."""
