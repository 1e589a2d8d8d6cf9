"""Plan, run and resume studies. Start at `run`, and follow one run down this list.

1. `settings` checks what was asked for, in arguments, flags or a study file.
2. `plan` resolves the names, with `optimizers` and `problems`, and finds every mistake.
3. `session` carries the plan out. It learns from `storing/` what is left to do, compiles, and
   takes each problem's `typical` value.
4. `executors/` play the runs, cut into `batches`: in this process, or in `workers/` on this
   machine or a cluster.
5. `playing` makes each run, wherever that is, with `core.play`. Its record goes back to `session`,
   which keeps it.

`usercode/` imports, hashes and pickles the user's own code. `progress`, `failures` and `streams`
face the terminal. `merge`, `minimize`, `profile` and `complexity` are the public functions of those
names.
"""
