from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from skt_desktop.cardiac import filtering
from skt_desktop.cardiac.averaging import examine
from skt_desktop.cardiac.measuring import measure
from skt_desktop.cardiac.records import Grade, Window
from skt_desktop.cardiac.resampling import at_usual_rate, evenly_spaced
from skt_desktop.cardiac.takes import Take
from skt_desktop.cardiac.waves import site_features
from skt_desktop.core.errors import DataError

TIMES = np.arange(6000) / 500


def take_of(values, ecg=None, names="abcdefghi", **rest):
    return Take(tuple(names[: len(values)]), values, ecg=ecg, **rest)


def delays_of(found):
    return site_features(found.average, found.window)[0]


def test_the_window_of_a_gaussian_t_wave_is_where_it_falls_to_a_third(heartbeats):
    found = measure([take_of(heartbeats())])
    half = np.hypot(40, 10) * np.sqrt(2 * np.log(3))
    assert (found.grade, found.flags, found.remarks, found.beats, found.found) == (Grade.GOOD, (), (), 13, 13)
    assert list(vars(found.window).values()) == pytest.approx([270 - half, 270, 270 + half], abs=1.5)
    assert found.heart_rate_bpm == pytest.approx(60 / 0.86, rel=0.01)
    gains = np.array([1, -0.8, 0.6])
    assert site_features(found.average, found.window)[1] == pytest.approx(
        gains / np.sqrt(np.mean(gains**2)), abs=0.02
    )


@settings(max_examples=12)
@given(
    st.lists(st.floats(-25, 25), min_size=3, max_size=6),
    st.sampled_from([100, 257, 500, 1000]),
    st.sampled_from([50, 60]),
)
def test_planted_delays_come_back_through_mains_and_drift(heartbeats, delays, rate, mains):
    values = heartbeats(delays, rate=rate)
    times = np.arange(values.shape[1]) / rate
    values += 0.5 * np.sin(2 * np.pi * mains * times) * (rate > 200) + 0.3 * np.sin(0.6 * times) + 700
    found = measure([take_of(at_usual_rate(values, rate))])
    assert found.window.peak_ms + delays_of(found) == pytest.approx(270 + np.array(delays), abs=2)


@settings(max_examples=8)
@given(st.lists(st.sampled_from([1, -1]), min_size=4, max_size=4), st.floats(-14, 6))
def test_no_sign_or_scale_changes_a_time(heartbeats, signs, power):
    values = heartbeats((0, 12, -9, 20))
    plain, other = (measure([take_of(each)]) for each in (values, values * np.c_[signs] * 10**power))
    assert vars(other.window) == pytest.approx(vars(plain.window), abs=0.01)
    assert delays_of(other) == pytest.approx(delays_of(plain), abs=0.01)
    amplitudes = [site_features(each.average, each.window)[1] for each in (plain, other)]
    assert amplitudes[1] == pytest.approx(amplitudes[0] * signs, abs=1e-3)


def test_the_filter_is_scipys_and_finds_the_mains(heartbeats):
    values = heartbeats()
    sections = filtering._cleaning_filter(60)
    expected = signal.sosfiltfilt(sections, values, padtype="even", padlen=750)
    np.testing.assert_allclose(filtering.cleaned(values, 60), expected, atol=1e-9)
    hums = [0.05 * np.sin(2 * np.pi * hertz * TIMES) for hertz in (0, 49.8, 60.1)]
    loud = 1e4 * values[:1]
    assert [filtering.find_mains(np.vstack([values + hum, loud])) for hum in hums] == [
        None,
        pytest.approx(49.8, abs=0.05),
        pytest.approx(60.1, abs=0.05),
    ]


def test_ectopic_beats_and_those_after_them_are_left_out(heartbeats):
    beats = np.arange(0.5, 15, 0.9)
    early, wide = np.isin(np.arange(17), [4]), np.isin(np.arange(17), [10])
    values = heartbeats(seconds=16, beats_s=(beats - 0.3 * early)[~wide])
    values -= heartbeats(seconds=16, beats_s=beats[wide], qrs_sd_ms=25, noise=0)
    assert np.flatnonzero(~examine(take_of(values)).beats.kept).tolist() == [4, 5, 10, 11]
    found = measure([take_of(values)])
    assert (found.grade, found.window.peak_ms) == (Grade.GOOD, pytest.approx(270, abs=1))


def test_in_bigeminy_the_beats_that_are_on_time_are_averaged(heartbeats):
    beats = np.arange(0.5, 14, 1.7)
    values = heartbeats(seconds=16, beats_s=beats)
    values -= 1.5 * heartbeats(seconds=16, beats_s=beats + 0.55, qrs_sd_ms=22, t_ms=320, noise=0)
    found = measure([take_of(values)])
    assert (found.beats, found.window.peak_ms) == (8, pytest.approx(270, abs=2))


def test_positions_are_aligned_on_the_ecg_so_that_a_late_one_stays_late(heartbeats):
    takes = []
    for position, late_s in enumerate([0, 0.0133, 0]):
        beats = np.arange(0.5, 11, 0.86) + 0.0007 * position
        ecg = heartbeats([0], beats_s=beats, seed=position)[0]
        takes.append(take_of(heartbeats(beats_s=beats + late_s, seed=9), ecg, "abcdefghi"[3 * position :]))
    assert delays_of(measure(takes)) == pytest.approx(np.repeat([0, 13.3, 0], 3), abs=1)
    with pytest.raises(DataError, match="only on an ECG"):
        measure([replace(each, ecg=None) for each in takes])


def test_an_averaged_beat_is_measured_as_it_is(heartbeats):
    found = measure(
        [take_of(heartbeats((0, 10, -10), seconds=0.9, beats_s=[0.3], noise=0.001), is_averaged=True)]
    )
    assert (found.grade, found.beats, found.quality) == (Grade.GOOD, None, None)
    assert found.window.peak_ms + delays_of(found) == pytest.approx([270, 280, 260], abs=1)


def test_a_weak_site_has_no_delay_and_a_window_of_ones_own_picks_another_peak(heartbeats):
    values = heartbeats((0, 0, 0, 0))
    values[3] *= 0.05
    values[0] -= 0.6 * (heartbeats([0], t_ms=450, noise=0) - heartbeats([0], t_ms=9e4, noise=0))[0]
    found = measure([take_of(values)])
    delays, amplitudes = site_features(found.average, found.window)
    assert np.isnan(delays).tolist() == [False, False, False, True]
    assert -0.1 < amplitudes[3] < 0
    delays, amplitudes = site_features(found.average, Window(400, 440, 520))
    assert (delays[0], amplitudes[0] < 0) == (pytest.approx(10, abs=2), True)


def spoiled(values, row, by):
    return np.where(np.arange(len(values))[:, None] == row, by, values)


NOISE = np.random.default_rng(3).normal(size=(5, 6000))
UNEVEN = 0.5 + np.random.default_rng(1).uniform(0.55, 1.25, 12).cumsum()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda make: spoiled(make([0] * 5), 1, 3.0), "dead channel b"),
        (lambda make: spoiled(make([0] * 5), 1, np.nan), "dead channel b"),
        (lambda make: spoiled(make([0] * 5), 2, 0.004 * NOISE), "dead channel c"),
        (lambda make: spoiled(make([0] * 5), 2, 20 * NOISE), "noisy channel c"),
        (lambda make: make(seconds=3.9), "too few beats: only 4"),
        (lambda make: make(beats_s=UNEVEN), "very irregular rhythm"),
    ],
)
def test_a_doubtful_recording_is_flagged_and_keeps_its_numbers(heartbeats, make, reason):
    found = measure([take_of(make(heartbeats))])
    assert (found.grade, len(found.flags)) == (Grade.FLAGGED, 1)
    assert found.flags[0].startswith(reason)
    assert found.window.peak_ms == pytest.approx(270, abs=3)


def test_a_noisy_field_is_flagged_and_a_wide_qrs_only_noted(heartbeats):
    noisy = measure([take_of(heartbeats(noise=0.33), heartbeats([0])[0])])
    assert (noisy.grade, noisy.flags[0][:6], noisy.window is None) == (Grade.FLAGGED, "noisy:", False)
    wide = measure([take_of(heartbeats(qrs_sd_ms=26, t_ms=330))])
    assert (wide.grade, wide.remarks[0][:8]) == (Grade.GOOD, "wide QRS")
    assert wide.window.peak_ms == pytest.approx(330, abs=2)


@pytest.mark.parametrize("has_ecg", [False, True])
@pytest.mark.parametrize("channels", [1, 5])
@pytest.mark.parametrize("colour", [lambda x: x, lambda x: x.cumsum(axis=1), lambda x: x**3, np.zeros_like])
def test_noise_gives_no_numbers(heartbeats, colour, channels, has_ecg):
    found = measure([take_of(colour(NOISE[:channels]), heartbeats([0])[0] if has_ecg else None)])
    assert (found.grade, found.window, len(found.flags)) == (Grade.NOISE, None, 1)


def test_beats_in_a_gap_are_left_out(heartbeats):
    values = heartbeats()
    values[1, 2000:2400] = np.nan
    found = measure([take_of(values)])
    assert (found.beats, found.window.peak_ms) == (10, pytest.approx(270, abs=1))


def test_a_backlog_of_samples_is_undone_and_a_loss_is_kept():
    counts = np.arange(20_000)
    true = 77_000 + counts / 480
    backlog = np.interp(counts, [5000, 5300, 9000], [0, 0.8, 0])
    wave = np.sin(2 * np.pi * 3 * true)[None]
    values, rate, start = evenly_spaced(wave, np.round(true + backlog + 0.004 * (counts % 50 == 1), 3))
    assert (values is wave, rate, start) == (
        True,
        pytest.approx(480, abs=0.02),
        pytest.approx(77_000, abs=0.002),
    )
    kept = (counts < 12_000) | (counts > 12_240)
    values, rate, start = evenly_spaced(wave[:, kept], np.round(true + 0.004 * (counts % 50 == 1), 3)[kept])
    assert np.isnan(values).sum() == pytest.approx(241, abs=3)
    assert (
        np.nanmax(np.abs(values - np.sin(2 * np.pi * 3 * (start + np.arange(values.shape[1]) / rate)))) < 0.05
    )


def test_uneven_stamps_that_do_not_repeat_are_believed():
    stamps = np.random.default_rng(0).uniform(0.001, 0.003, 3000).cumsum()
    values, rate, start = evenly_spaced(np.sin(60 * stamps)[None], stamps)
    np.testing.assert_allclose(values[0], np.sin(60 * (start + np.arange(values.shape[1]) / rate)), atol=1e-3)


@pytest.mark.parametrize(("interval_s", "t_ms"), [(1.7, 420), (1, 510), (0.6, 370), (0.375, 215)])
def test_a_late_t_wave_is_found_at_any_heart_rate(heartbeats, interval_s, t_ms):
    found = measure([take_of(heartbeats(beats_s=np.arange(0.5, 11.4, interval_s), t_ms=t_ms))])
    assert (found.flags, found.window.peak_ms) == ((), pytest.approx(t_ms, abs=4))


def test_a_t_wave_taller_than_the_qrs_is_no_beat_and_a_missing_one_is_flagged(heartbeats):
    usual, bare = heartbeats(), heartbeats(t_ms=9e4)
    tall = measure([take_of(bare + 6 * (usual - bare))])
    assert (tall.flags, tall.found, tall.window.peak_ms) == ((), 13, pytest.approx(270, abs=2))
    assert measure([take_of(bare)]).flags == ("the T wave is too flat to place",)


@pytest.mark.parametrize("late_s", [-0.15, 0.2])
def test_a_field_that_is_out_of_step_with_its_ecg_is_measured_from_its_own_qrs(heartbeats, late_s):
    beats = np.arange(0.6, 11, 1.0)
    found = measure([take_of(heartbeats(beats_s=beats + late_s), heartbeats([0], beats_s=beats)[0])])
    assert found.flags == (f"the field and the ECG are about {1000 * abs(late_s):.0f} ms out of step",)
    assert found.window.peak_ms == pytest.approx(270, abs=2)


@pytest.mark.parametrize(
    ("late_s", "sign", "interval_s", "reason"),
    [
        (0.06, 1, 0.86, "out of step"),
        (0.12, 1, 0.86, "out of step"),
        (0, -1, 0.86, "ECG differs"),
        (0, 1, 0.7, "heart rate differs"),
    ],
)
def test_positions_that_do_not_fit_together_are_flagged(heartbeats, late_s, sign, interval_s, reason):
    beats = np.arange(0.5, 11, interval_s)
    second = take_of(heartbeats(beats_s=beats + late_s), sign * heartbeats([0], beats_s=beats)[0], "def")
    assert reason in measure([take_of(heartbeats(), heartbeats([0])[0]), second]).flags[0]


def test_a_t_wave_as_narrow_as_a_qrs_is_flagged(heartbeats):
    beats = np.arange(0.5, 11, 0.86)
    values = heartbeats(beats_s=beats, t_ms=9e4) + 0.2 * heartbeats(
        beats_s=beats + 0.27, t_ms=9e4, qrs_sd_ms=18
    )
    assert measure([take_of(values)]).flags == ("the T wave has an odd shape, so check its window",)


def test_a_short_strip_and_smooth_noise_do_not_pass_for_averages(heartbeats):
    strip = measure([take_of(heartbeats(seconds=1.5, beats_s=[0.3, 0.75, 1.2], t_ms=200), is_averaged=True)])
    assert ("more than one beat" in strip.flags[0], strip.window.peak_ms) == (True, pytest.approx(200, abs=3))
    assert measure([take_of(NOISE[:, :500].cumsum(axis=1), is_averaged=True)]).grade is Grade.NOISE


@pytest.mark.parametrize(("packet", "count"), [(20, 10_000), (64, 10_007), (250, 9_900)])
def test_samples_that_are_stamped_in_packets_keep_their_rate(packet, count):
    stamps = np.arange(count) // packet * packet / 500
    values, rate, _ = evenly_spaced(np.zeros((1, count)), stamps)
    assert (values.shape[1], rate) == (count, pytest.approx(500))
