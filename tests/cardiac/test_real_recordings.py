import numpy as np
import pytest
import wfdb

from skt_desktop import measure_recordings
from skt_desktop.cardiac.averaging import examine
from skt_desktop.cardiac.measuring import measure
from skt_desktop.cardiac.takes import Take


def marks(header, lead):
    found = wfdb.read_annotations(header.with_suffix(f".{lead}"))
    return [np.array(found.sample)[np.array(found.symbol) == symbol] for symbol in "Nt"]


def test_beats_and_t_peaks_agree_with_cardiologists(reference_folder):
    errors, marked, detected, matched = [], 0, 0, 0
    for place, header in enumerate(sorted((reference_folder / "signals/ludb").glob("*.hea"))):
        record = wfdb.read_record(header, layout="uniform")
        take = Take(tuple(each.name for each in record.metadata.signals), record.signals.values.T)
        leads = [marks(header, lead) for lead in take.sites]
        spans = [t[t > r[0]] - r[np.searchsorted(r, t[t > r[0]]) - 1] for r, t in leads]
        window = measure([take]).window
        errors.append(window.peak_ms - 2 * np.median(np.concatenate(spans)))
        if place % 10 == 0:
            assert measure([Take(take.sites, -take.values)]).window == window
        beats, found = max((r for r, _ in leads), key=len), examine(take).beats.times
        found = found[(found > beats[0] - 75) & (found < beats[-1] + 75)]
        marked, detected = marked + len(beats), detected + len(found)
        matched += (np.abs(found[:, None] - beats) <= 75).any(axis=0).sum()
    assert 2 * matched / (marked + detected) >= 0.999
    assert np.mean(np.abs(errors - np.median(errors)) <= 20) >= 0.95


def test_real_magnetocardiograms_are_clear_and_the_one_with_no_heart_is_noise(reference_folder):
    folder = reference_folder / "signals/mcg"
    table = measure_recordings(folder).set_index("recording")
    assert table["status"].str.partition(";")[0].str[:29].tolist() == [
        "ok",
        "ok",
        "flagged: the average is noise",
    ]
    assert (table["quality"][:2] > 0.8).all()
    assert table.filter(regex="_ms|amplitude").loc["noheart1"].isna().all()
    electric = measure_recordings(folder / "a1_ecg.txt", folder / "a2_ecg.txt")
    assert table["r_to_t_peak_ms"][:2].tolist() == pytest.approx(electric["r_to_t_peak_ms"].tolist(), abs=50)
    assert measure_recordings(folder / "a2_mcg.txt")["t3_t4_ms"][0] == table["t3_t4_ms"]["a2"]
