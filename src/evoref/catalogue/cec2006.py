"""The 24 constrained problems of the CEC 2006 competition."""

from evoref.catalogue.tabled import tabled_suite

SUITE = tabled_suite(
    "cec2006",
    title="The 24 constrained problems of the CEC 2006 competition",
    source="Liang et al. (2006), as the organisers' C code defines the problem",
    f_star_status="official",
)
