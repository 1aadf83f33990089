"""What these screens ask of the worker, and the plain rows that it answers with.

The screen imports these modules to name their functions, and a key must not wait while it imports
the simulation. So what they need of it is imported where it is used.
"""
