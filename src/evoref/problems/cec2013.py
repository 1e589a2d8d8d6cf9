"""The 20 problems of the CEC 2013 niching competition, from the ioh package. All are maximised."""

# /// suite
# title = "The 20 niching problems of CEC 2013, not its real-parameter suite (needs the ioh extra)"
# source = "The CEC 2013 niching competition, as the ioh package implements the problem"
# kind = "nonlinear"
# modality = "multimodal"
# maximize = true
# f_star_status = "official"
# ///

# /// problem
# f1 = { title = "Five-uneven-peak trap", dim = 1, lower = 0, upper = 30, f_star = 200 }
# f2 = { title = "Equal maxima", dim = 1, lower = 0, upper = 1, f_star = 1 }
# f3.title = "Uneven decreasing maxima"
# f3.dim = 1
# f3.lower = 0
# f3.upper = 1
# f3.f_star = 0.9999998284544727
# f3.f_star_status = "best_found"
# f4 = { title = "Himmelblau", dim = 2, lower = -6, upper = 6, f_star = 200, kind = "polynomial" }
# f5.title = "Six-hump camel back"
# f5.dim = 2
# f5.lower = -1.9
# f5.upper = 1.9
# f5.f_star = 1.0316284534898774
# f5.kind = "polynomial"
# f5.f_star_status = "best_found"
# f6 = { title = "Shubert", dim = 2, lower = -10, upper = 10, f_star = 186.7309088310238 }
# f7 = { title = "Vincent", dim = 2, lower = 0.25, upper = 10, f_star = 1 }
# f8 = { title = "Shubert", dim = 3, lower = -10, upper = 10, f_star = 2709.0935055728264 }
# f9 = { title = "Vincent", dim = 3, lower = 0.25, upper = 10, f_star = 1 }
# f10 = { title = "Modified Rastrigin", dim = 2, lower = 0, upper = 1, f_star = -2 }
# f11 = { title = "Composition function 1", dim = 2, lower = -5, upper = 5, f_star = 0 }
# f12 = { title = "Composition function 2", dim = 2, lower = -5, upper = 5, f_star = 0 }
# f13 = { title = "Composition function 3", dim = 2, lower = -5, upper = 5, f_star = 0 }
# f14 = { title = "Composition function 3", dim = 3, lower = -5, upper = 5, f_star = 0 }
# f15 = { title = "Composition function 4", dim = 3, lower = -5, upper = 5, f_star = 0 }
# f16 = { title = "Composition function 3", dim = 5, lower = -5, upper = 5, f_star = 0 }
# f17 = { title = "Composition function 4", dim = 5, lower = -5, upper = 5, f_star = 0 }
# f18 = { title = "Composition function 3", dim = 10, lower = -5, upper = 5, f_star = 0 }
# f19 = { title = "Composition function 4", dim = 10, lower = -5, upper = 5, f_star = 0 }
# f20 = { title = "Composition function 4", dim = 20, lower = -5, upper = 5, f_star = 0 }
# ///

from functools import partial

from evoref.problems import from_ioh

build = partial(from_ioh.build, first_id=1101)
