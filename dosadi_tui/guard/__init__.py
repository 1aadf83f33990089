"""`dosadi guard`: a proxy between an agent and its models, with the task supervisor behind it.

It needs the extra `guard`. `process` runs the command, `proxy` relays its calls, and `checkpoint`
asks the supervisor about each one. `calls` and `replies` read the vendors' formats.
"""
