"""Writes the self-test's sample tables and recordings, with other programs than those that SKT reads them by.

Run `python -m tests.selftest.make_sample_files` in the project's root. It needs numpy, odfpy, pandas,
pyedflib, pyxlsbwriter, xlsxwriter and xlwt; GNU PSPP; and R with haven, for the SAS files.
"""

import subprocess
import tempfile
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyedflib
import pyxlsbwriter
import xlwt

from skt_desktop.selftest import samples
from skt_desktop.selftest.samples import FOLDER

TABLE = pd.DataFrame(samples.ROWS, columns=samples.HEADER)
RATE_HZ, SECONDS, FULL_SCALE_PT = 250, 7, 50


def write_text():
    TABLE.to_csv(FOLDER / "commas.csv", index=False, lineterminator="\n")
    windows = {"index": False, "lineterminator": "\r\n"}
    # A short row leaves the separator in doubt, and so brings in CleverCSV.
    ragged = TABLE.to_csv(sep=";", decimal=",", **windows).replace(";\r", "\r")
    (FOLDER / "semicolons.csv").write_bytes(ragged.encode("cp1252"))
    TABLE.to_csv(FOLDER / "tabs.txt", sep="\t", encoding="utf-16", **windows)


def write_workbooks():
    TABLE.to_excel(FOLDER / "table.xlsx", index=False, engine="xlsxwriter")
    TABLE.to_excel(FOLDER / "table.ods", index=False, engine="odf")
    rows = [samples.HEADER, *samples.ROWS]
    book = xlwt.Workbook()
    sheet = book.add_sheet("Simulated")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(FOLDER / "table.xls")
    with pyxlsbwriter.XlsbWriter(str(FOLDER / "table.xlsb")) as binary:
        binary.add_sheet("Simulated")
        binary.write_sheet(map(list, rows))


def write_statistical():
    labelled = TABLE.astype({"site": "category"})
    labelled.to_stata(FOLDER / "table.dta", write_index=False, version=118, data_label="Simulated")
    spss = """
        GET DATA /TYPE=TXT /FILE='commas.csv' /ENCODING='UTF-8' /DELIMITERS=',' /QUALIFIER='"' /FIRSTCASE=2
          /VARIABLES=id A12 site A40 age F3.0 change F8.3 dose F8.3.
        SAVE OUTFILE='table.sav' /ZCOMPRESSED.
    """
    with tempfile.TemporaryDirectory() as folder:
        (syntax := Path(folder, "save.sps")).write_text(spss.replace("\n        ", "\n"))
        subprocess.run(["pspp", syntax], cwd=FOLDER, check=True)
    sas = """
        table <- read.csv("commas.csv", encoding = "UTF-8")
        haven::write_sas(table, "table.sas7bdat")
        haven::write_xpt(table, "table.xpt", version = 5)
    """
    subprocess.run(["Rscript", "-e", sas], cwd=FOLDER, check=True)


def heartbeats():
    """Gaussian R and T waves with a little noise, in pT, as (sites, samples)."""
    times_ms = 1000 * np.arange(RATE_HZ * SECONDS) / RATE_HZ
    since_ms = times_ms - np.arange(400, 1000 * SECONDS - 500, 60_000 / samples.HEART_RATE_BPM)[:, None]

    def waves(peak_ms, sd_ms):
        return np.exp(-0.5 * ((since_ms - peak_ms) / sd_ms) ** 2).sum(axis=0)

    values = [
        height * (waves(0, 10) + 0.3 * waves(samples.T_PEAK_MS + samples.DELAYS_MS.get(site, 0), 40))
        for site, height in samples.R_HEIGHTS_PT.items()
    ]
    return values + np.random.default_rng(0).normal(0, 0.02, np.shape(values))


def write_recordings():
    values, sites = heartbeats(), list(samples.R_HEIGHTS_PT)
    times = pd.Index(1000 // RATE_HZ * np.arange(values.shape[1]), name="time_ms")
    text = pd.DataFrame(values.T.round(2) + 0.0, times, sites)
    text.to_csv(FOLDER / "simulated-text.csv", lineterminator="\n")

    # Format 16 of the WFDB specification: interleaved little-endian samples.
    gain = 500
    digital = np.round(gain * values).astype("<i2")
    (FOLDER / "simulated-wfdb.dat").write_bytes(digital.T.tobytes())
    lines = [f"simulated-wfdb {len(sites)} {RATE_HZ} {values.shape[1]}"]
    lines += [
        f"simulated-wfdb.dat 16 {gain}/pT 16 0 {row[0]} {row.sum(dtype=np.int16)} 0 {site}"
        for site, row in zip(sites, digital, strict=True)
    ]
    (FOLDER / "simulated-wfdb.hea").write_text("\n".join([*lines, "# Simulated\n"]), newline="\n")

    for suffix, kind, bits in [("edf", pyedflib.FILETYPE_EDFPLUS, 16), ("bdf", pyedflib.FILETYPE_BDF, 24)]:
        headers = pyedflib.highlevel.make_signal_headers(
            sites, "pT", RATE_HZ, -FULL_SCALE_PT, FULL_SCALE_PT, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1
        )
        about = pyedflib.highlevel.make_header(patientname="Simulated", startdate=datetime(2006, 1, 1))
        path = str(FOLDER / f"simulated-{suffix}.{suffix}")
        pyedflib.highlevel.write_edf(path, values, headers, about, file_type=kind)

    window = f"[windows]\nsimulated-edf = {list(samples.WINDOW_MS)}\n"
    (FOLDER / "description.toml").write_text(window, newline="\n")


if __name__ == "__main__":
    write_text()
    write_workbooks()
    write_statistical()
    write_recordings()
