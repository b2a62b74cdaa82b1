"""Reading the files that people save, and writing ours so that a power cut cannot tear them."""

import os
from pathlib import Path

from boardctl.errors import BoardctlError

MEGABYTE = 1_000_000


def read_text(path: Path, max_bytes: int) -> str:
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BoardctlError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise BoardctlError(f"{path} is over the limit of {max_bytes // MEGABYTE} MB; is it the right file?")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None:
        raise BoardctlError(f"{path} is not text; save it as UTF-8.")
    return str(text)


def replace(path: Path, text: str) -> None:
    """Afterwards, or after a crash at any point, the file is either all old or all new."""
    draft = path.with_name(f".{path.name}.tmp")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    rename(draft, path)


def rename(old: Path, new: Path) -> None:
    old.replace(new)
    folder = os.open(new.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
