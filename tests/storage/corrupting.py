"""Feeds seeded corruptions of a file to its loader, under a cap on memory and on each one's processor time.

Damage must be refused or change nothing. A forgery, with matching checksums, must open or be refused.
"""

import hashlib
import io
import json
import random
import resource
import signal
import sys
import zipfile
from collections import Counter
from pathlib import Path

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.storage.encoding import Encoder
from skt_desktop.workflows.models import open_model
from skt_desktop.workflows.project_file import open_project
from skt_desktop.workflows.threads import leave_a_core_free
from skt_desktop.workflows.vocabulary import VOCABULARY

SPARE_BYTES = 500 * 2**20
SECONDS = 10
ODD_VALUES = [None, True, -1, 0, 10**13, 1e308, "", "x" * 300, [], {}, [[]], {"$": "same", "as": 1}]


def damaged(data, dice):
    data, at = bytearray(data), dice.choice([dice.randrange(len(data)), len(data) - dice.randrange(1, 700)])
    match dice.randrange(6):
        case 0:
            data[at] ^= 1 << dice.randrange(8)
        case 1:
            del data[at:]
        case 2:
            del data[at : at + dice.randrange(1, 50)]
        case 3:
            data[at : at + 4] = b"\xff" * 4
        case 4:
            data[at : at + 512] = bytes(512)
        case 5:
            data[at:at] = dice.randbytes(dice.randrange(1, 50))
    return data


def slots(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


def forged(data, dice):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header, content = json.loads(members.pop("header.json")), json.loads(members["content.json"])
    node, key = dice.choice(list(slots(content)))
    if dice.random() < 0.2:
        del node[key]
    else:
        node[key] = dice.choice(ODD_VALUES)
    members["content.json"] = json.dumps(content).encode()
    header["sha256"] = {name: hashlib.sha256(each).hexdigest() for name, each in members.items()}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, each in (members | {"header.json": json.dumps(header)}).items():
            archive.writestr(name, each)
    return file.getvalue()


def essence(path):
    value = open_model(path) if path.suffix == ".sktmodel" else open_project(path).history[0].findings
    encoder = Encoder(VOCABULARY, UNWATCHED)
    return encoder.encode(value, VOCABULARY.choices([type(value)])), [
        a.tobytes() for pool in encoder.pools.values() for a in pool
    ]


def main(path):
    leave_a_core_free()
    data, whole, trial = path.read_bytes(), essence(path), path.with_stem("trial")
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_BYTES, used + SPARE_BYTES))
    counts = {"damaged": Counter(), "forged": Counter()}
    for spoil, seeds in [(damaged, 600), (forged, 120)]:
        for seed in range(seeds):
            trial.write_bytes(spoilt := spoil(data, random.Random(seed)))
            print(spoil.__name__, seed, file=sys.stderr)
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            try:
                if spoil is damaged:
                    assert essence(trial) == whole
                else:
                    (open_model if path.suffix == ".sktmodel" else open_project)(trial)
                counts[spoil.__name__]["opened"] += 1
            except FileError:
                counts[spoil.__name__]["refused"] += 1
            assert trial.read_bytes() == spoilt
    print(json.dumps(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
