"""A module or package for each algorithm that can be claimed. `gwo.py` is the smallest.

Its `examine(case)` plays probes on `case.bench`, and tells the `Case` what they show. Order
matters, since a probe may rest on what earlier ones found: `case["f"]` is the value seen so far.
`examine` raises `NoGrip` where it cannot go on.

To check a new option, add a step to `examine` that ends in `case.see`, `case.measure` or
`case.choose`; or in `case.skip`, with the reason why it cannot be seen. If the option only decides
who is member, leader or best, add its branch to the algorithm's replay and its name to the call of
`name_options`. An option that no step mentions is reported as untested, and must be listed in the
tests' `UNPROBED`. `benchmarks/audit_naming.py` tries each value of each option.
"""
