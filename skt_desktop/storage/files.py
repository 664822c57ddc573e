"""One value into a file, and back."""

from pathlib import Path
from typing import IO

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.storage.archive import Format, read_archive, refusing_damage, write_archive
from skt_desktop.storage.decoding import Decoder
from skt_desktop.storage.encoding import Encoder
from skt_desktop.storage.vocabulary import Vocabulary


def write_value(
    file: IO[bytes], value: object, kind: Format, vocabulary: Vocabulary, monitor: Monitor
) -> None:
    encoder = Encoder(vocabulary, monitor)
    content = encoder.encode(value, vocabulary.choices([type(value)]))
    write_archive(file, kind, content, encoder.pools, monitor)


def read_value[T](path: Path, owner: type[T], kind: Format, vocabulary: Vocabulary, monitor: Monitor) -> T:
    with refusing_damage(path, kind):
        content, pools = read_archive(path, kind, monitor)
        value = Decoder(vocabulary, pools, monitor).decode(content, vocabulary.choices([owner]))
        if not isinstance(value, owner):
            raise TypeError
        return value


def records_in(value: object, vocabulary: Vocabulary) -> list[object]:
    """Every dataclass and estimator that a file of it would hold."""
    encoder = Encoder(vocabulary, UNWATCHED)
    encoder.encode(value, vocabulary.choices([type(value)]))
    return encoder.records
