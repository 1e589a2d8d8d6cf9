"""The 12 bound-constrained problems of the CEC 2022 competition, from the ioh package."""

# /// suite
# title = "The 12 bound-constrained problems of the CEC 2022 competition (needs the ioh extra)"
# source = "The CEC 2022 competition, as the ioh package implements the problem"
# kind = "nonlinear"
# modality = "multimodal"
# scalable = true
# dims = [2, 10, 20]
# lower = -100
# upper = 100
# f_star_status = "official"
# ///

# /// problem
# f1 = { title = "Zakharov", f_star = 300, kind = "polynomial", modality = "unimodal" }
# f2 = { title = "Rosenbrock", f_star = 400, kind = "polynomial" }
# f3 = { title = "Schaffer F7", f_star = 600, ioh_differs = true }
# f4 = { title = "Rastrigin", f_star = 800 }
# f5 = { title = "Levy", f_star = 900, ioh_differs = true }
# f6 = { title = "Hybrid function 1", f_star = 1800, dims = [10, 20] }
# f7 = { title = "Hybrid function 2", f_star = 2000, dims = [10, 20] }
# f8 = { title = "Hybrid function 3", f_star = 2200, dims = [10, 20] }
# f9 = { title = "Composition function 1", f_star = 2300, ioh_differs = true }
# f10 = { title = "Composition function 2", f_star = 2400 }
# f11 = { title = "Composition function 3", f_star = 2600 }
# f12 = { title = "Composition function 4", f_star = 2700 }
# ///

from functools import partial

from evoref.problems import from_ioh

build = partial(from_ioh.build, first_id=1001)
