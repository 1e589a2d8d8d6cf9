"""ABC. With every visit failing, lineage turns the tape into a list of sources and scouts."""

from evoref.auditing.fingerprints.abc import onlookers, scouts, selection, steps
from evoref.auditing.fingerprints.abc.colony import see_colony
from evoref.auditing.inference.case import Case


def examine(case: Case) -> None:
    colony = see_colony(case)
    onlookers.see_onlookers(case, colony)
    steps.see_steps(case, colony)
    if "onlooker_phase" in case.findings:  # its cycles cannot be replayed
        return
    selection.see_selection(case, colony)
    scouts.see_scouts(case, colony)
    steps.check_outer_partners(case, colony)
