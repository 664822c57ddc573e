"""What the data check says of codes, calendar years and follow-up, and where it finds a value."""

import numpy as np
import pandas as pd
import pytest

from skt_desktop.tables.assignment import assign
from skt_desktop.tables.checks.concerns import Subtopic, Topic
from skt_desktop.tables.checks.labels import holds_codes, holds_years
from skt_desktop.tables.checks.places import whereabouts
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.data_check import check_data
from skt_desktop.tables.prepared import load
from skt_desktop.tables.reading import Pasted
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.filters import Filter

FOUR = np.arange(200) % 4 + 1
YEARS = np.arange(200) % 10 + 2002
UNEVEN = np.repeat(np.arange(1, 8), [90, 5, 60, 8, 4, 70, 20])
PEAKED = np.repeat(np.arange(1, 8), [5, 20, 60, 90, 70, 8, 4])


def number(name, values, **more):
    return Column(name, ColumnKind.NUMBER, np.asarray(values, dtype=float), **more)


def checked(frame, outcome=None, *steps):
    table = load(Pasted(frame.to_csv(index=False)))
    for step in steps:
        table = table.with_step(step)
    assignment = assign(table.dataset, table.roles.with_outcome(outcome))
    return table.dataset, assignment, check_data(table.dataset, assignment)


@pytest.mark.parametrize(
    ("column", "is_coded", "is_year"),
    [
        (number("histology", [*FOUR, 99, np.nan]), True, False),
        (number("v7", FOUR, label="Tumour site"), True, False),
        (number("v7", UNEVEN), True, False),
        (number("v7", UNEVEN - 1), False, False),
        (number("v7", PEAKED), False, False),
        (number("pain score", UNEVEN), False, False),
        (number("age group", FOUR), False, False),
        (number("site", FOUR % 2), False, False),
        (number("site", FOUR / 3), False, False),
        (number("site", FOUR, is_settled=True), False, False),
        (number("yeardx", [*YEARS, 9999, np.nan]), False, True),
        (number("diagnosis", YEARS), False, True),
        (number("year of birth", YEARS - 30), False, False),
        (number("years smoked", YEARS - 2000), False, False),
        (number("intake", YEARS, unit="kcal"), False, False),
        (number("intake", FOUR * 20 + 1950), False, False),
    ],
)
def test_codes_and_years_are_told_from_amounts(column, is_coded, is_year):
    assert (holds_codes(column), holds_years(column)) == (is_coded, is_year)


def test_codes_and_a_year_are_pointed_out_and_stay_numeric_predictors(followed):
    frame = followed.assign(site=FOUR, year=YEARS)
    for outcome, topic in [("died", Topic.SUSPECT), ("age", Topic.IDENTIFIER)]:
        dataset, assignment, check = checked(frame, outcome)
        found = {c.columns: (c.topic, check.subtopics.get(c)) for c in check.concerns}
        assert found["site",] == (Topic.IDENTIFIER, Subtopic.CODES)
        assert found["year",] == (topic, Subtopic.YEAR)
        assert {"site", "year"} <= {c.name for c in assignment.predictors(dataset) if c.is_numeric}


def test_the_proposed_time_comes_with_the_range_and_the_events_kept(followed):
    check = checked(followed, "died")[2]
    (text,) = [concern.text for concern in check.concerns if concern.topic is Topic.FOLLOW_UP]
    times = followed["followup_months"]
    kept, events = followed["died"][times <= check.proposal.horizon].sum(), followed["died"].sum()
    assert f"from about {times.min():.2g} to {times.max():.2g} months" in text
    assert f"keeps {kept} of the {events} events, and counts {events - kept} later ones as no" in text


def test_rows_keep_their_numbers_after_a_filter_and_stay_out_of_the_report(followed):
    followed.loc[[57, 130], "age"] = 150
    dataset, _, check = checked(followed, None, Filter(Condition("age", Comparison.AT_LEAST, ("60",))))
    (concern,) = [each for each in check.concerns if each.topic is Topic.OUTLIER]
    assert whereabouts(dataset, concern) == "Found: 150 (rows 58 and 131)."
    assert "58" not in concern.text


def test_a_recoding_names_the_column_that_it_recodes():
    pattern = np.arange(240) % 6
    frame = pd.DataFrame({"pattern": pattern, "flag": (pattern % 3 == 0) * 1, "y": (pattern > 2) * 1})
    assert "a recoding of 'pattern'" in checked(frame, "y")[1].giveaways["flag"]
