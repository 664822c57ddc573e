import math

import pytest

from skt_desktop.validation.sample_size import for_amounts, for_risks, most_r2, sample_size
from skt_desktop.workflows.planning import plan_of


def test_rileys_published_example():
    assert for_risks(24, 0.288, 0.174) == (623, 662, 221)
    assert (most_r2(0.5), most_r2(0.1)) == pytest.approx((0.75, 0.48), abs=0.005)


@pytest.mark.parametrize(("parameters", "r2"), [(25, 0.2), (3, 0.5), (300, 0.15)])
def test_a_continuous_outcome_needs_the_first_size_that_shrinks_by_a_tenth(parameters, r2):
    def shrinkage(n):
        apparent = (r2 * (n - parameters - 1) + parameters) / (n - 1)
        return 1 + (parameters - 2) / (n * math.log(1 - apparent))

    first = next(n for n in range(parameters + 2, 10**6) if shrinkage(n) >= 0.9)
    assert for_amounts(parameters, r2)[::2] == (first, 234 + parameters)


def test_parameters_and_patients_are_counted_from_the_cohort(graded, request_for):
    table = graded.assign(stage=["I", "II", "III", "IV"] * 40, patient_id=graded.index // 2)
    size = sample_size(plan_of(request_for(table, outcome="grade")).cohort, 0.15)
    assert (size.parameters, size.available, size.is_enough) == (6, 80, False)
    # The two rarer classes are 45% of the rows, a third of them severe.
    assert size.needed == math.ceil(max(for_risks(6, 0.15 * most_r2(1 / 3), 1 / 3)) / 0.45)
