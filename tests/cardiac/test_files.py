import edfio
import numpy as np
import pandas as pd
import pytest
import wfdb

from skt_desktop import measure_recordings
from skt_desktop.cardiac.layout import GRID
from skt_desktop.core.errors import SktError
from skt_desktop.tables.recordings import limits
from skt_desktop.tables.recordings.batch import measured
from skt_desktop.tables.recordings.survey import Sought, survey

DELAYS = np.array([0, 14, -10])
NAMES = ["x", "y", "z"]


@pytest.fixture(scope="module")
def values(heartbeats):
    return heartbeats(DELAYS, rate=250, seconds=7)


@pytest.fixture
def frame(values):
    return pd.DataFrame({"time": np.arange(1750) / 250} | dict(zip(NAMES, values.round(4), strict=True)))


def peaks(table, row=0):
    return table["r_to_t_peak_ms"][row] + table.filter(like="delay_").iloc[row].to_numpy()


def write_edf(path, rows, names, units="", kind=(edfio.Edf, edfio.EdfSignal)):
    units = units or [""] * len(names)
    signals = [
        kind[1](row, len(row) / 7, label=name, physical_dimension=unit)
        for row, name, unit in zip(rows, names, units, strict=True)
    ]
    kind[0](signals).write(path)
    return path


def write_wfdb(folder, values):
    (folder / "r.dat").write_bytes((values.T * 1000).round().astype("<i2").tobytes())
    lines = ["r 3 250 1750", *(f"r.dat 16 1000/mV 16 0 0 0 0 {name}" for name in NAMES)]
    (folder / "r.hea").write_text("\n".join(lines) + "\n", encoding="ascii")
    return folder / "r.hea"


def as_csv(frame, **options):
    return frame.to_csv(index=options.pop("index", False), lineterminator="\n", **options)


@pytest.mark.parametrize(
    ("write", "options"),
    [
        (as_csv, {}),
        (lambda f: as_csv(f, sep=";", decimal=","), {}),
        (lambda f: as_csv(f, sep="\t", decimal=",", header=False, float_format="%.3f"), {}),
        (lambda f: as_csv(f, sep=" ", header=False, float_format="%.6e"), {}),
        (lambda f: "# Exported\n# Sensor 7\n\n" + as_csv(f, index=True) + "\n\n", {}),
        (
            lambda f: as_csv(f.assign(time=(f.time * 1000 + 7e7).round()).rename(columns={"time": "T [ms]"})),
            {},
        ),
        (lambda f: as_csv(f.assign(time=(f.time * 1e6).round(), note="fine")), {}),
        (lambda f: as_csv(f.assign(time=f.time.round(2))), {}),
        (lambda f: as_csv(f[[*NAMES, "time"]].drop(index=range(300, 303))), {}),
        (lambda f: as_csv((f[NAMES] * 2000 + 42_000).round().astype(int)), {"rate_hz": 250}),
        (lambda f: as_csv(f[NAMES], index=True), {"rate_hz": 250}),
        (lambda f: as_csv(f.assign(time=f.index)), {"rate_hz": 250}),
        (
            lambda f: as_csv(
                f.assign(time=pd.Timestamp("2024-05-01 10:59:58") + pd.to_timedelta(f.time, "s"))
            ),
            {},
        ),
        (lambda f: as_csv(f.assign(x=f.x.astype(object).mask(f.index == 900, "overflow"))), {}),
    ],
)
def test_text_as_people_save_it_gives_the_same_peaks(write, options, frame, save):
    table = measure_recordings(save(write(frame), "Ärztin [1].csv"), **options)
    assert (table["recording"][0], table["status"][0]) == ("Ärztin [1]", "ok")
    assert peaks(table) == pytest.approx(270 + DELAYS, abs=1.5)


def test_one_column_is_a_recording_too(frame, save):
    table = measure_recordings(save(as_csv(frame[["y"]], header=False)), rate_hz=250)
    assert peaks(table) == pytest.approx([284], abs=1.5)


def test_every_format_gives_the_same_peaks(values, tmp_path):
    (folder := tmp_path / "study [2024] é").mkdir()
    write_edf(folder / "e.EDF", values, NAMES)
    write_edf(folder / "b.bdf", values, NAMES, kind=(edfio.Bdf, edfio.BdfSignal))
    header = write_wfdb(folder, values)
    np.testing.assert_allclose(wfdb.read_record(header, layout="uniform").signals.values.T, values, atol=1e-3)
    table = measure_recordings(folder)
    assert table["recording"].tolist() == ["b", "e", "r"]
    for row in range(3):
        assert peaks(table, row) == pytest.approx(270 + DELAYS, abs=1.5)
    assert len(measure_recordings(header, header.with_suffix(".dat"), header.with_suffix(""))) == 1


@pytest.mark.parametrize(
    ("names", "units", "options", "sites"),
    [
        (["ECG i", "Lead II", "AVR", "Resp"], "", {}, ["I", "II", "aVR"]),
        (["x", "y", "z", "EKG"], "", {}, NAMES),
        (["x", "y", "z", "II"], "", {}, NAMES),
        (["I", "II", "III", "Resp"], "", {"ecg": "II"}, ["I", "III"]),
        (["x", "y", "z", "aux"], ["pT", "pT", "pT", "mV"], {}, NAMES),
        (["x", "y", "z", "aux"], "", {"ecg": "AUX"}, NAMES),
        (["x", "x", "", "aux"], "", {"ecg": 4}, ["x", "x 2", "ch3"]),
        (["x", "y", "z", "aux"], "", {"channels": ["z", 1]}, ["z", "x"]),
    ],
)
def test_sites_are_told_from_the_ecg_and_other_channels(names, units, options, sites, values, tmp_path):
    table = measure_recordings(write_edf(tmp_path / "r.edf", [*values, values[0]], names, units), **options)
    assert [name.removeprefix("amplitude_") for name in table.filter(like="amplitude")] == sites


def test_units_are_made_one_and_slow_channels_passed_over(values, tmp_path):
    plain = measure_recordings(write_edf(tmp_path / "a.edf", values, NAMES, ["pT"] * 3))
    rows = [values[0], values[1] * 1000, values[2], np.arange(7.0)]
    mixed = measure_recordings(
        write_edf(tmp_path / "b.edf", rows, [*NAMES, "SpO2"], ["pT/cm", "fT/cm", "pT/cm", "%"])
    )
    pd.testing.assert_frame_equal(plain.filter(like="amp"), mixed.filter(like="amp"), atol=1e-3)


def test_four_positions_of_nine_channels_are_the_grid(heartbeats, tmp_path):
    for name, positions in [("p1", "1234"), ("p2", "134")]:
        for position in positions:
            delays = [*(20 * (np.arange(9) == 5) * (position == "3")), 0]
            rows = heartbeats(delays, rate=250, seconds=7, seed=int(position))
            write_edf(tmp_path / f"{name}_Pos{position}.edf", rows, [*"abcdefghi", "ECG"])
    table = measure_recordings(tmp_path)
    assert table.filter(regex="delay|amplitude|r_to_t|t3_t4").shape == (2, 74)
    assert peaks(table) == pytest.approx([270 + 20 * (site == "E3") for site in GRID], abs=2)
    assert table["status"].tolist() == ["ok", "flagged: no file for position 2"]
    assert table.filter(like="amplitude").iloc[1].isna().tolist() == [
        site[0] < "D" and site[1] > "3" for site in GRID
    ]


def test_a_description_gives_the_files_the_layout_and_a_window(frame, save, tmp_path):
    (tmp_path / "0042").mkdir()
    for position in ("Left", "right"):
        save(as_csv(frame[NAMES].assign(Trigger=frame.x)), f"0042/{position}.csv")
    save("id,sick\n42,yes\n", "who.csv")
    description = """
        files = "{recording}/{position}"
        positions = ["left", "right"]
        Rate_Hz = 250
        ecg = "trigger"
        sensors = [[0, 4], [4, 4], [0, 0]]
        offsets = [[-8, 0], [0, 0]]
        diagnoses = "who.csv"
        [windows]
        0042 = [200, 280, 340]
    """
    save(description, "recordings.toml", "utf-8-sig")
    dataset = measured(survey(Sought((tmp_path,))))
    row = dataset.frame().iloc[0]
    assert row[["recording", "sick", "t3_t4_ms", "status"]].tolist() == [
        "0042",
        "yes",
        140,
        "ok; window set by hand",
    ]
    assert row["delay_y_pright_ms"] == pytest.approx(4, abs=1.5)
    assert [*dataset.recordings.layout.places.values()] == [(-8, 4), (-4, 4), (-8, 0), (0, 4), (4, 4), (0, 0)]


def test_a_separate_ecg_is_put_on_the_fields_clock(heartbeats, frame, save):
    field = frame.assign(**dict(zip(NAMES, heartbeats(DELAYS, rate=250, seconds=7, noise=0.02), strict=True)))
    ecg = pd.DataFrame({"t": np.arange(7000) / 1000, "v": heartbeats([0], rate=1000, seconds=7)[0]})[300:]
    path = save(as_csv(field), "p_mcg.csv")
    save(as_csv(ecg), "p_ECG.csv")
    table = measure_recordings(path)
    assert (table["recording"].tolist(), table["r_to_t_peak_ms"][0]) == (["p"], pytest.approx(270, abs=4))
    save(as_csv(ecg.assign(t=ecg.t + 600)), "p_ECG.csv")
    with pytest.raises(SktError, match="not recorded at the same time"):
        measure_recordings(path)


def test_bad_files_get_rows_and_other_tables_are_passed_over(frame, values, save, tmp_path):
    for name in ("a/r1.csv", "b/r1.csv"):
        (tmp_path / name).parent.mkdir()
        save(as_csv(frame), name)
    bad = {
        "r2.csv": "",
        "r3.csv": as_csv(frame[NAMES]),
        "r4.csv": as_csv(pd.concat([frame, frame])),
        "r5.hea": "?",
    }
    for name, text in (bad | {"README.txt": "Notes", "codes.csv": "code,meaning\na,b\nc,d\n"}).items():
        save(text, name)
    write_wfdb(tmp_path, values).with_suffix(".dat").unlink()
    whole = write_edf(tmp_path / "r6.edf", values, NAMES)
    whole.write_bytes(whole.read_bytes()[:-900])
    table = measure_recordings(tmp_path)
    reasons = [
        "ok",
        "ok",
        "empty",
        "sample rate",
        "backwards",
        "damaged",
        "flagged: .*cut short",
        "'r.dat': No such",
    ]
    assert table["recording"].tolist() == ["a/r1", "b/r1", "r2", "r3", "r4", "r5", "r6", "r"]
    assert all(table["status"][[row]].str.contains(reason).all() for row, reason in enumerate(reasons))
    assert table["t3_t4_ms"].notna().tolist() == [True, True, *[False] * 4, True, False]
    assert "Passed over 1 file" in table.attrs["notes"][1]


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("rate = 500", "'rate' is no setting .* rate_hz"),
        ("rate_hz = 2", "'rate_hz' must be a number of samples"),
        ("rate_hz = 1000", "give 250 samples a second, not 1,000"),
        ("ecg = “x”", "Line 1 of 'recordings.toml'"),
        ('ecg = "II"', "no channel 'II'. Its channels are 'x', 'y' and 'z'"),
        ('files = "{patient}"', "with {recording} in it"),
        ('files = "{recording}_mcg"', "No file in"),
        ('layout = "6x6"', "has 3 channels for sites, and the layout needs 36"),
        ("offsets = [[0, 0]]", "offsets need sensors"),
        ('time_unit = "ms"', "250,000 samples a second"),
        ('diagnoses = "r1.csv"', "holds no recording"),
        ("[windows]\nr1 = [300, 250, 400]", "window for 'r1' does not fit"),
        ("[windows]\nr2 = [200, 250, 400]", "no such recording"),
    ],
)
def test_a_wrong_description_is_refused_with_the_cause(description, message, frame, save, tmp_path):
    save(as_csv(frame), "r1.csv")
    save(description, "recordings.toml")
    with pytest.raises(SktError, match=message):
        measure_recordings(tmp_path)


def test_diagnoses_are_matched_by_name_and_never_guessed(frame, save, tmp_path):
    for number in (1, 2, 10):
        save(as_csv(frame), f"{number}.csv")
    save("row,Record,ill\n1,10,yes\n2,01,no\n3,77,no\n", "labels.csv")
    table = measure_recordings(tmp_path)
    assert table["ill"].astype(object).fillna("").tolist() == ["no", "", "yes"]
    assert "ill" not in measure_recordings(tmp_path, diagnoses="")
    save("recording,ill\n1,yes\n2,no\n", "outcomes.csv")
    with pytest.raises(SktError, match="could each be the table of diagnoses"):
        measure_recordings(tmp_path)
    with pytest.raises(SktError, match="several rows for '1'"):
        measure_recordings(tmp_path, diagnoses=save("recording,ill\n1,yes\n1,no\n", "outcomes.csv"))
    with pytest.raises(SktError, match=r"No column of 'outcomes\.csv' names the recordings"):
        measure_recordings(tmp_path, diagnoses=save("who,ill\na,yes\nb,no\n", "outcomes.csv"))


def test_no_row_number_or_other_folder_gives_a_recording_its_diagnosis(frame, save, tmp_path):
    (tmp_path / "sick").mkdir()
    for number in (1, 2):
        save(as_csv(frame), f"sick/{number}.csv")

    def diagnoses(text):
        table = measure_recordings(tmp_path, diagnoses=save(text, "labels.csv"))
        return table["ill"].astype(object).fillna("").tolist()

    assert diagnoses("No,age,patient_id,ill\n1,1,2,yes\n2,2,1,no\n") == ["no", "yes"]
    assert diagnoses("file,ill\nwell/1.csv,no\nsick\\2.csv,yes\n") == ["", "yes"]
    assert diagnoses("file,ill\nD:/x/1.csv,no\nD:/x/2.csv,yes\n") == ["no", "yes"]
    with pytest.raises(SktError, match="could each name the recordings"):
        diagnoses("scan_id,patient_id,ill\n1,2,yes\n2,1,no\n")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("t_pos_1 t_pos_2 t_neg_1", {"t_neg_1": 1, "t_pos_1": 1, "t_pos_2": 1}),
        ("P1_pos1 p1_pos2 p2_position_01 p2_position_02", {"P1": 2, "p2": 2}),
        ("p1_pos1 p1_pos2 p1_pos2.txt", {"p1": 2}),
        ("a_mcg a_ecg b_ecg cohort_1 Licence_2", {"a": 1, "b_ecg": 1, "cohort_1": 1, "Licence_2": 1}),
    ],
)
def test_files_are_grouped_by_their_names(files, expected, frame, save, tmp_path):
    for name in files.split():
        save(as_csv(frame[:200]), name if "." in name else f"{name}.csv")
    assert {name: len(parts) for name, parts in survey(Sought((tmp_path,))).sources.items()} == expected


@pytest.mark.parametrize(
    ("spoil", "status"),
    [
        (lambda x: x.clip(upper=0.25), "clipped channel x"),
        (lambda x: x.where(x.index < 600, 0.5), "dead channel x"),
    ],
)
def test_a_sensor_that_clips_or_sticks_is_flagged(spoil, status, frame, save):
    assert (
        measure_recordings(save(as_csv(frame.assign(x=spoil(frame.x)))))["status"][0] == f"flagged: {status}"
    )


def test_a_channel_that_is_half_text_is_refused(frame, save):
    bracketed = frame.x.map(lambda value: f"({-value})" if value < 0 else value)
    with pytest.raises(SktError, match=r"column 'x' is not numbers, such as '\("):
        measure_recordings(save(as_csv(frame.assign(x=bracketed))))


def test_a_sample_counter_is_not_taken_for_times(frame, save):
    for name in ("sample", "t", "k"):
        with pytest.raises(SktError, match="Give the sample rate"):
            measure_recordings(save(as_csv(frame[NAMES].rename_axis(name).drop(index=9), index=True)))


def test_every_file_that_was_looked_at_is_protected_but_earlier_features(values, save, tmp_path):
    write_wfdb(tmp_path, values)
    others = [save("x", "signals.dat"), save("who,ill\na,yes\nb,no\n", "labels.csv")]
    features = save(as_csv(measure_recordings(tmp_path)), "features.csv")
    found = survey(Sought((tmp_path,)))
    assert [path in found.paths for path in (tmp_path / "r.dat", *others, features)] == [
        True,
        True,
        True,
        False,
    ]
    assert "'labels.csv' would need a column 'recording'" in found.remarks[1]


def test_a_header_past_the_limits_is_refused_before_its_signals_are_read(save):
    header = save(f"r 1 500 {500 * 61 * limits.MOST_MINUTES}\nr.dat 16 200/mV 16 0 0 0 0 II\n", "r.hea")
    with pytest.raises(SktError, match="over 60 minutes"):
        measure_recordings(header)
