"""The 24 noiseless BBOB functions (Hansen, Finck, Ros and Auger, 2009), from the ioh package."""

# /// suite
# title = "The 24 noiseless BBOB functions (needs the ioh extra)"
# source = "Hansen, Finck, Ros and Auger (2009), as the ioh package implements the function"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# scalable = true
# lower = -5
# upper = 5
# f_star_status = "proven"
# ///

# /// problem
# f1 = { title = "Sphere", kind = "quadratic", modality = "unimodal", separable = true }
# f2 = { title = "Separable ellipsoid", modality = "unimodal", separable = true }
# f3 = { title = "Separable Rastrigin", separable = true }
# f4 = { title = "Büche-Rastrigin", separable = true }
# f5 = { title = "Linear slope", kind = "linear", modality = "unimodal", separable = true }
# f6 = { title = "Attractive sector", modality = "unimodal" }
# f7 = { title = "Step ellipsoid", modality = "unimodal" }
# f8 = { title = "Rosenbrock", kind = "polynomial", unimodal_below = 4 }
# f9 = { title = "Rotated Rosenbrock", kind = "polynomial", unimodal_below = 4 }
# f10 = { title = "Ellipsoid", modality = "unimodal" }
# f11 = { title = "Discus", modality = "unimodal" }
# f12 = { title = "Bent cigar", modality = "unimodal" }
# f13 = { title = "Sharp ridge", modality = "unimodal" }
# f14 = { title = "Different powers", modality = "unimodal" }
# f15 = { title = "Rastrigin" }
# f16 = { title = "Weierstrass" }
# f17 = { title = "Schaffer F7" }
# f18 = { title = "Ill-conditioned Schaffer F7" }
# f19 = { title = "Griewank-Rosenbrock" }
# f20 = { title = "Schwefel" }
# f21 = { title = "Gallagher's 101 peaks" }
# f22 = { title = "Gallagher's 21 peaks" }
# f23 = { title = "Katsuura" }
# f24 = { title = "Lunacek bi-Rastrigin" }
# ///

from functools import partial

from evoref.problems import from_ioh

build = partial(from_ioh.build, first_id=1)
