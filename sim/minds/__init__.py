"""Outside minds: the user's functions and language models, and the record of what they answer.

Settings hold only labels, such as `steward.py:steward`. A label leads to code only if the command
line or a Python caller has bound it in `Minds`, so no file can make Dosadi import or call anything.
"""
