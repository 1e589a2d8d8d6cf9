"""The six design problems in Table 6 of Kusakci and Can."""

from evoref.catalogue.tabled import tabled_suite

SUITE = tabled_suite(
    "engineering",
    title="Six engineering design problems, four of them with discrete variables",
    source="Table 6 of Kusakci and Can, in the problem's usual form; the survey prints no formulas",
    f_star_status="best_found",
)
