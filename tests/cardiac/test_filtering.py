import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from skt_desktop.cardiac.filtering import running_median


@pytest.mark.parametrize("size", [1, 7, 9])
def test_the_running_median_is_right_for_a_recording_of_any_length(size):
    random = np.random.default_rng(size)
    for length in [*range(1, 13)] * 10:
        values = random.random(length)
        windows = sliding_window_view(np.pad(values, size // 2, "reflect"), size)
        np.testing.assert_array_equal(running_median(values, size), np.median(windows, axis=1))
