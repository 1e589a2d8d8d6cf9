"""What is kept of a study. The folder itself is written by `results.writing`.

`manifests` describes a study, and `changes` compares two such descriptions. `resuming` finds what a
folder still lacks, and `in_memory` holds the results of a study that has no folder.
"""
