"""The README and docs/ are held to the product: their examples run, and their links lead somewhere."""

import argparse
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import skt_desktop
from skt_desktop.cli import main
from skt_desktop.cli.parser import COMMANDS, command_parser
from skt_desktop.gui.manual import PAGES
from skt_desktop.tables.recordings.description import read_description

ROOT = Path(__file__).parents[2]
README, DOCS = ROOT / "README.md", ROOT / "docs"
TEXTS = {page: page.read_text("utf-8") for page in [README, *sorted(DOCS.glob("*.md"))]}
FENCE = re.compile(r"^ *(?:```|~~~)(.*?)\n(.*?)^ *(?:```|~~~)$", re.MULTILINE | re.DOTALL)
NOT_RUN = {
    "python packaging/run_skt.py": "opens the window",
    "python packaging/run_tests.py": "runs this test",
    "python packaging/build.py": "takes minutes",
    "python -m tests.selftest.make_sample_files": "rewrites files of the checkout",
    "Rscript tests/selftest/make_known_values.R": "needs R",
    ".venv/bin/python packaging/screenshots.py": "rewrites files of the checkout",
    "skt self-test --out record.pdf": "is slow, and tests/selftest runs it",
}
NEEDS_A_NETWORK = "uv pip compile "


def run_command(line):
    command = shlex.join(words := shlex.split(line, comments=True))
    if command in NOT_RUN or command.startswith(NEEDS_A_NETWORK):
        assert all((ROOT / word).exists() for word in words if word.startswith(("packaging/", "tests/")))
        if words[0] == "skt":
            command_parser("skt").parse_args(words[1:])
        return
    program, *arguments = shlex.split(command.replace("python packaging/run_skt.py", "skt"))
    assert program == "skt", f"'{line}' is not run. List it in NOT_RUN, with the reason."
    assert main(arguments) == 0, line
    assert Path(arguments[arguments.index("--out") + 1]).exists()


def run_examples(text):
    """In order and in the current folder, as a reader would, so that one may build on another."""
    names = {}
    for kind, code in FENCE.findall(text):
        match kind:
            case "sh":
                for line in code.splitlines():
                    run_command(line)
            case "python":
                exec(code, names)
            case "toml":
                Path("example.toml").write_text(code, "utf-8")
                read_description(Path("example.toml"), {})
            case "synopsis":
                assert set(re.findall(r"^skt ([a-z-]+)", code, re.MULTILINE)) <= set(COMMANDS)
            case _:
                pytest.fail(f"Mark this block as sh, python, toml or synopsis:\n{code}")
    assert not re.search(r"^(    |\t|\$ )|`skt [^`]* --", FENCE.sub("", text), re.MULTILINE), (
        "An example outside a fenced block would not be run."
    )


def patients(count, seed):
    random = np.random.default_rng(seed)
    dose, age = random.uniform(10, 70, count).round(1), random.integers(35, 85, count)
    return pd.DataFrame(
        {
            "patient_id": [f"S{seed}-{number:03}" for number in range(count)],
            "dose": dose,
            "age": age,
            "sex": random.choice(["female", "male"], count),
            "toxicity": np.where(
                (dose - 40) / 10 + (age - 60) / 15 > random.logistic(size=count), "yes", "no"
            ),
        }
    )


@pytest.fixture
def files(tmp_path, monkeypatch, request, followed, page):
    """A current folder with simulated files, under the names that the page uses."""
    monkeypatch.chdir(tmp_path)
    patients(150, 1).to_csv("patients.csv", index=False)
    patients(80, 2).to_csv("other-site.csv", index=False)
    patients(5, 3).drop(columns="toxicity").to_csv("new-patients.csv", index=False)
    volumes = np.sort(np.random.default_rng(0).uniform(0, 100, (60, 12)))[:, ::-1]
    pd.DataFrame(volumes, columns=[f"V{dose}" for dose in range(5, 65, 5)]).to_csv("dvh.csv", index=False)
    if "lung.xlsx" in TEXTS[page]:
        followed.replace({"IIIb": "IV"}).to_excel("lung.xlsx", index=False)
    if "recordings/" in "".join(code for _, code in FENCE.findall(TEXTS[page])):
        study = shutil.copytree(request.getfixturevalue("study"), Path("recordings"))
        diagnoses = pd.read_csv(study / "diagnoses.csv").rename(columns={"ill": "diagnosis"})
        diagnoses.replace({"yes": "ischaemia", "no": "healthy"}).to_csv(study / "diagnoses.csv", index=False)
        Path("new-recordings").mkdir()
        shutil.copy(min(study.glob("*.edf")), "new-recordings")


@pytest.mark.parametrize("page", TEXTS, ids=lambda page: page.name)
@pytest.mark.usefixtures("files")
def test_every_example_runs(page):
    run_examples(TEXTS[page])


@pytest.mark.parametrize(
    "text",
    [
        "```\nskt read example:iris\n```",
        "```bash\nskt read example:iris\n```",
        "```sh\npip install skt\n```",
        "```sh\nskt read absent.csv --out clean.csv\n```",
        "```synopsis\nskt train TABLE\n```",
        "Run `skt read example:iris --out clean.csv`.",
        "Run\n\n    skt read example:iris",
    ],
)
def test_an_example_that_is_wrong_or_not_run_fails(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        run_examples(text)


def test_the_first_analysis_gives_the_figures_that_a_reader_will_see(tmp_path):
    assert main(["fit", "example:radiotherapy", "--out", str(tmp_path)]) == 0
    auc = pd.read_csv(tmp_path / "metrics.csv", index_col="metric").at["auc", "value"]
    model = skt_desktop.load_model(tmp_path / "supanova.sktmodel")
    patient = {
        "Age (years)": 68,
        "Dry mouth before treatment": "no",
        "Parotid mean dose (Gy)": [34, 3400],
        "Oral cavity mean dose (Gy)": 40,
    }
    in_gy, in_cgy = model.predict(pd.DataFrame(patient)).itertuples()
    text = " ".join(TEXTS[DOCS / "first-analysis.md"].split())
    assert f"{auc:.2f} here" in text
    assert set(model.inputs) == set(patient)
    assert f"{in_gy.predicted:.0%}, with an interval of {in_gy.low:.0%} to {in_gy.high:.0%}" in text
    assert in_cgy.status.startswith("refused")


def test_every_link_and_picture_resolves_and_every_picture_is_used():
    targets = {
        (page.parent / target).resolve()
        for page, text in TEXTS.items()
        for target in re.findall(r"\]\((?!https://)(.+?)\)", FENCE.sub("", text))
    }
    assert [target for target in targets if not target.is_file()] == []
    assert {picture.resolve() for picture in DOCS.rglob("*.png")} <= targets


def test_the_readme_lists_every_page_in_the_order_of_the_manual():
    listed = re.findall(r"^\| \[.+?\]\(docs/(.+?)\) \|", TEXTS[README], re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in DOCS.glob("*.md"))
    assert listed[: len(PAGES)] == list(PAGES)


def test_the_docs_give_every_option_and_no_other():
    (commands,) = (
        each for each in command_parser("skt")._actions if isinstance(each, argparse._SubParsersAction)
    )
    spellings = [action.option_strings for each in commands.choices.values() for action in each._actions]
    described = set(re.findall(r"--[a-z][\w-]*", TEXTS[DOCS / "command-line.md"]))
    assert [names for names in spellings if names and described.isdisjoint(names)] == []
    named = {name for text in TEXTS.values() for name in re.findall(r"`(--[a-z][\w-]*)", text)}
    assert described | named <= {name for names in spellings for name in names}


def test_the_python_page_gives_every_public_name():
    assert set(skt_desktop.__all__) <= set(re.findall(r"\w+", TEXTS[DOCS / "python.md"]))
