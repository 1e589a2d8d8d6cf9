"""The CEC 2006 problems (Liang et al., 2006), with the constraints in the official order.

The boxes, best known values and best known points are the report's. Where the report and the
organisers' C code differ, the formulas follow the code.
"""

# /// suite
# title = "The 24 constrained problems of the CEC 2006 competition"
# short_names = true
# source = "Liang et al. (2006), as the organisers' C code defines the problem"
# f_star_status = "official"
# ///
