"""Worker processes, in which a crash or a hang costs exactly one run.

`shipping` packs a study, and `pool` lends a worker for it. A worker has two ends, `parent` and
`child`, which exchange `messages`.
"""
