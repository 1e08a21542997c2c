"""Python keywords as the C library's string of options."""

import ctypes
import re
from collections.abc import Iterable, Mapping

from farrow.library import c


def _read_table() -> dict[str, str]:
    table: dict[str, str] = {}
    help_line = ctypes.c_char_p()
    while name := c.training_option(len(table), ctypes.byref(help_line)):
        table[name.decode()] = (help_line.value or b"").decode()
    return table


TRAINING_OPTIONS = _read_table()
"""Each option's name, and its line of help."""


def spell(value: object) -> str:
    """A value as it is typed: ["a", "b"] is a,b and {"a": 2} is a:2."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping):
        return ",".join(f"{spell(key)}:{spell(item)}" for key, item in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(spell, value))
    return str(value)


def encode(options: Mapping[str, object]) -> bytes:
    """Leaves out those that are None."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() & {"ngrams", "words"}:
        if isinstance(sizes := given[name], tuple):  # scikit-learn's way to write a range
            given[name] = "-".join(map(spell, sizes))
    if not isinstance(classes := given.get("classes", ""), str) and isinstance(classes, Iterable):
        given["classes"] = [re.sub(r"[,\\]", r"\\\g<0>", spell(label)) for label in classes]
    quoted = {name: spell(value).replace("'", "''") for name, value in given.items()}
    return " ".join(f"{name}='{value}'" for name, value in quoted.items()).encode()
