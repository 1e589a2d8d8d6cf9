"""The design problems g40 to g45 of Kusakci and Can, each in its usual form.

The best values and points were found by local search, and are model-labelled: no proof exists.
"""

# /// suite
# title = "Six engineering design problems, four of them with discrete variables"
# short_names = true
# source = "Table 6 of Kusakci and Can, in the problem's usual form; the survey prints no formulas"
# f_star_status = "best_found"
# ///
