"""What a client and a worker say to each other, as frozen data, and how it travels.

The modules of requests are named like those in `worker/handlers/` that answer them, but
`debrief` is answered in `files`, and `map` in `watching`.
"""
