import numpy as np
import pytest
from scipy.constants import mu_0

from skt_desktop.cardiac.layout import GRID, Layout, usual_layout
from skt_desktop.cardiac.maps import Mapper
from skt_desktop.cardiac.measuring import measure
from skt_desktop.cardiac.records import Average
from skt_desktop.cardiac.simulator import Dipole, Heart, Room, example_patient, field_pt, record, usual_beat
from skt_desktop.cardiac.waves import site_features

PLACES = np.array([*GRID.values()])


def lone(angle_deg, depth_cm=7):
    return (Dipole(1, -1, depth_cm, 2, angle_deg, 0, 10, 10),)


def test_the_field_is_biot_and_savarts():
    moment = 2e-6 * np.array([np.cos(0.5), np.sin(0.5), 0])
    apart = (np.c_[PLACES, np.zeros(36)] - [1, -1, -7]) / 100
    teslas = mu_0 / (4 * np.pi) * np.cross(moment, apart)[:, 2] / np.linalg.norm(apart, axis=1) ** 3
    assert field_pt(lone(np.degrees(0.5)), PLACES, np.zeros(1))[:, 0] == pytest.approx(1e12 * teslas)


@pytest.mark.parametrize("angle", [-135, -45, 0, 60])
def test_a_dipoles_map_has_its_poles_across_it_and_its_arrows_along_it(angle):
    values = field_pt(lone(angle), PLACES, np.zeros(1))
    values[0] = np.nan
    average = Average(tuple(GRID), values, "pT", np.zeros(36), 0, (0, 0), 0)
    found = Mapper.of(average, usual_layout([*GRID])).at(0)
    assert found.angle_deg == pytest.approx(angle + 90, abs=6)
    assert found.pole_distance_cm == pytest.approx(7 * np.sqrt(2), abs=0.8)
    along_x, along_y = (
        each[np.searchsorted(found.x, 1), np.searchsorted(found.y, -1)] for each in found.currents
    )
    assert np.degrees(np.arctan2(along_y, along_x)) == pytest.approx(angle, abs=3)
    in_a_row = Layout({site: (i, 0) for i, site in enumerate(GRID)}, is_measured=True)
    assert Mapper.of(average, in_a_row) is None


@pytest.mark.parametrize(
    "heart",
    [
        Heart(),
        Heart(780, "anterior", delay_ms=40, rotation_deg=70, ectopic_share=0.1),
        Heart(1000, "lateral", delay_ms=30, rotation_deg=40, has_block=True),
    ],
)
def test_simulated_delays_come_back_within_2_ms_on_strong_channels(heart):
    rng = np.random.default_rng(0)
    beat = usual_beat(heart, rng)
    found = measure(record(heart, beat, Room(seconds=60, mains_hz=60), rng))
    times = np.arange(200, 450, 0.05)
    sizes = np.abs(field_pt(beat, np.array([GRID[site] for site in found.average.sites]), times))
    true, is_strong = times[sizes.argmax(axis=1)], sizes.max(axis=1) > sizes.max() / 2
    delays = site_features(found.average, found.window)[0]
    errors = (delays - true)[is_strong]
    assert (found.flags, bool(found.remarks)) == ((), heart.has_block)
    assert is_strong.sum() > 10
    assert np.abs(errors - np.median(errors)).max() < 2
    assert np.ptp(true[is_strong]) > 6 * bool(heart.delay_ms)


def test_a_patient_of_the_example_is_the_same_each_time():
    first, again, other = (example_patient(number)[3].values for number in (7, 7, 8))
    assert (np.array_equal(first, again), np.array_equal(first, other)) == (True, False)
