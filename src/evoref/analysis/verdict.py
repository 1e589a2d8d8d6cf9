"""A comparison in words: who won, and how sure that is."""

import polars as pl

from evoref.analysis.tournament import Tournament
from evoref.words import count, listed, p_value


def headline(group: Tournament) -> str:
    if len(group.optimizers) == 1:
        return f"{group.leader} has no rival here."
    if group.winner:
        return f"{group.winner} wins."
    if not group.ranked:
        return "No winner: no problem was run by every optimiser."
    best = group.ranks.filter(pl.col("mean_rank") == pl.col("mean_rank").min())["optimizer"]
    if len(best) > 1:
        return f"No clear winner: {listed(best, 4)} share the best rank."
    return f"No clear winner: {group.leader} ranks first, but its lead is not certain."


def evidence(group: Tournament, single_runs: bool) -> str:
    sentences = [_overall(group, "median run" if single_runs else "value")]
    if group.left_out:
        sentences.append(
            f"The ranks leave out {listed(group.left_out)}, which not every optimiser ran."
        )
    if single_runs and len(group.problems) > 1:
        sentences.append(_problem_by_problem(group))
    return " ".join(filter(None, sentences))


def _overall(group: Tournament, value: str) -> str:
    n, k = len(group.ranked), len(group.optimizers)
    if group.test is None:
        return "There is nothing to test."
    if group.test == "sign":
        return _sign_test(group, value)
    if group.test == "rank_sum":
        if group.pairs["p"].is_null().all():
            return "One problem and too few distinct runs allow no test."
        return f"On the one problem, by rank tests of the runs, {_leader(group)}"
    friedman = f"(Friedman test, {p_value(group.friedman_p)})"
    if not group.differ:
        return f"Over {n} problems the {k} optimisers cannot be told apart {friedman}."
    firsts = len(group.problem_ranks.filter(optimizer=group.leader, losses=0))
    return (
        f"Over {n} problems the {k} optimisers differ {friedman}. With a mean rank of "
        f"{group.ranks['mean_rank'][0]:.2f} and the best or joint best {value} on {firsts} of "
        f"them, {_leader(group)}"
    )


def _sign_test(group: Tournament, value: str) -> str:
    rank, n = group.problem_ranks.filter(optimizer=group.leader)["rank"], len(group.ranked)
    words = (
        f"The {value} of {group.leader} is better on {(rank < 1.5).sum()} of {n} problems and "
        f"worse on {(rank > 1.5).sum()}, which is {'' if group.winner else 'not '}significant at "
        f"{_level(group)} (sign test, {p_value(group.friedman_p)})."
    )
    if 2 * 0.5**n >= group.alpha:
        words += f" With only {n} problems, this test can never name a winner."
    return words


def _leader(group: Tournament) -> str:
    own, claims = group.pairs.filter(a=group.leader), []
    if group.beaten:
        largest = own.filter(verdict="+")["p_adjusted"].to_numpy().max()
        whom = "every other" if group.winner and len(own) > 1 else listed(group.beaten)
        p = p_value(largest, "≤" if len(group.beaten) > 1 else "=")
        claims.append(f"is significantly better than {whom} ({p})")
    if len(rest := own.filter(pl.col("verdict") != "+")["b"]):
        claims.append(f"is not shown to be better than {listed(rest)}")
    return (
        f"{group.leader} {', but '.join(claims)}. "
        f"Tests are at {_level(group)}, with Holm's correction."
    )


def _level(group: Tournament) -> str:
    return f"the {100 * group.alpha:g}% level"


def _problem_by_problem(group: Tournament) -> str:
    verdicts = group.per_problem.drop_nulls("p")["verdict"]
    if verdicts.is_empty():
        return ""
    better, worse = (verdicts == "+").sum(), (verdicts == "-").sum()
    if group.short_of_runs and not better and not worse:
        return (
            f"There are too few runs for {count(len(verdicts), 'test')} on single problems: after "
            "correction, not even runs that never overlap differ significantly."
        )
    return (
        f"Problem by problem, {group.control} is significantly better than a rival in {better} of "
        f"{count(len(verdicts), 'test')}, and significantly worse in {worse}."
    )
