"""What a comparison shows, in words."""

from collections.abc import Sequence

from skt_desktop.reporting.shown import shown_value
from skt_desktop.reporting.standings import Standings
from skt_desktop.validation.differences import LEVEL, differences, ranked
from skt_desktop.validation.estimates import is_guessing


def verdict(standings: Standings) -> str:
    """It is by the outcome's leading measure: the AUC, or the RMSE."""
    if len(scored := standings.scored) < 2:
        return f"Only {_labels(standings, list(scored))} finished, so there is nothing to compare it with."
    measures = {each.measure.key: each.measure for each in next(iter(scored.values())).estimates}
    measure = next(iter(measures.values()))
    best = ranked(scored, measure)[0]
    name, value = standings.label(best), shown_value(scored[best].estimate(measure))
    sentences = [
        f"{name} has the {'highest' if measure.is_higher_better else 'lowest'} {measure.in_a_sentence}, "
        f"{value}."
    ]
    found = differences(scored, measure)
    own = [each for each in found if each.first == best]
    if is_guessing(scored[best].estimates, is_crossed=not scored[best].held_out.plan.is_separate):
        sentences.append("Even that is not shown to be better than guessing, so the ranking means little.")
    else:
        unclear = [each for each in own if not each.is_clear]
        if ahead := [each.second for each in unclear if each.p < LEVEL]:
            sentences.append(
                f"It is ahead of {_labels(standings, ahead)} here, but that could be chance, given "
                "how the folds vary and how many methods were compared."
            )
        if alike := [each.second for each in unclear if each.second not in ahead]:
            sentences.append(
                f"The data cannot tell it apart from {_labels(standings, alike, 'or')}, which is not "
                "proof that they are as good."
            )
        if beaten := [each.second for each in own if each.is_clear]:
            sentences.append(
                f"On these patients it does better than {_labels(standings, beaten)}, by more than "
                "chance would explain."
            )
        if (subject := standings.subject) != best and (
            beaten := [each.second for each in found if each.first == subject and each.is_clear]
        ):
            sentences.append(f"{standings.label(subject)} does better than {_labels(standings, beaten)}.")
        if "brier" in measures and (calibrated := ranked(scored, measures["brier"])[0]) != best:
            sentences.append(
                f"By the Brier score, which judges the risks themselves, {standings.label(calibrated)} comes "
                "first."
            )
    sentences.append(
        f"The winner’s score is flattered by being picked as the best of {len(scored)} on these same "
        "patients, so expect a little worse on new ones."
    )
    return " ".join(sentences)


def _labels(standings: Standings, names: Sequence[str], last: str = "and") -> str:
    *others, final = map(standings.label, names)
    return f"{', '.join(others)} {last} {final}" if others else final
