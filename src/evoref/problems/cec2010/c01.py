# /// problem
# [c01]
# title = "Keane's bump"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# n_ineq = 2
# lower = 0
# upper = 10
# best_found = { 10 = -0.7473103615, 30 = -0.8218843967 }
# ///

from evoref.problems.cec2006.g02 import g02

c01 = g02
