"""The user's own optimisers and problems, as code.

`loading` imports what `mine.py:search` names, and `imports` finds the local modules that it needs.
`fingerprint` hashes it, so that a resumed study sees an edit, and `pickling` copies it for workers.
"""
