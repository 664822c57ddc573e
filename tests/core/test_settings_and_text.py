import pytest

from skt_desktop import SupanovaRegressor
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Predictors, WholeNumber, parse_settings
from skt_desktop.core.text import listed, percent, significant


def test_parsed_settings_replace_only_those_named():
    parsed = parse_settings(SupanovaRegressor, {"interactions": "None", "max_terms": " 7"})
    assert parsed == SupanovaRegressor(interactions="none", max_terms=7).get_params()


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"depth": "2"}, "Choose from: interactions"),
        ({"max_terms": "0"}, "from 1 to 200"),
        ({"max_terms": "2.5"}, "whole number"),
        ({"interactions": "all"}, "none or pairs"),
    ],
)
def test_a_bad_setting_is_refused_with_what_is_allowed(texts, message):
    with pytest.raises(SettingError, match=message):
        parse_settings(SupanovaRegressor, texts)


def test_a_number_may_be_automatic_only_where_declared():
    plain, optional = WholeNumber("N", "", 1, 9), WholeNumber("N", "", 1, 9, automatic="By validation")
    assert (optional.parse("Auto"), optional.accepts(None), optional.show(None)) == (
        None,
        True,
        "By validation",
    )
    assert not plain.accepts(None)
    assert not plain.accepts(plain.parse("auto"))


@pytest.mark.parametrize("names", [("age",), ("age", "dose, mean", 'tumour 2"')])
def test_predictors_are_typed_as_they_are_shown(names):
    rule = Predictors("Keep", "")
    assert rule.parse(rule.show(names)) == names
    assert rule.parse("") == ()


@pytest.mark.parametrize(
    ("value", "is_accepted"), [(["a", 2], True), ((), True), ("age", False), ([1.5], False)]
)
def test_predictors_are_a_list_of_names_or_positions(value, is_accepted):
    assert Predictors("Keep", "").accepts(value) == is_accepted


@pytest.mark.parametrize(
    ("value", "text"), [(3.4, "3.40"), (0.04567, "0.0457"), (12345.6, "12,346"), (0, "0"), (2e-7, "2.00e-07")]
)
def test_significant_digits(value, text):
    assert significant(value) == text


def test_percent_never_rounds_to_none_or_all():
    assert [percent(share) for share in (0, 0.001, 0.456, 0.999, 1)] == ["0%", "<1%", "46%", ">99%", "100%"]


def test_a_long_list_is_cut_with_a_count():
    assert listed(list("abcd"), most=2) == "'a', 'b' and 2 more"
    assert listed(list("abc"), most=2) == "'a', 'b' and 'c'"


def test_nested_parts_report_their_share_of_the_whole():
    seen = []
    Monitor(seen.append).part(0.5, 1, "Outer").part(0, 0.5, "inner").report(0.5, "stage")
    assert (seen[0].fraction, seen[0].stage) == (0.625, "Outer: inner: stage")
