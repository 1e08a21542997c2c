"""A model file with any byte changed or cut is refused, and one whose checksum has been put right
is still not trusted for sizes. The library is called directly, as the cases are many."""

import json
import subprocess
import sys

import pytest

TABLE = "label\tsize\tgroup\ttext\n" + "".join(
    f"{i % 3}\t{i / 7}\t{'ab'[i % 2]}\ta word {i % 4}\n" for i in range(30)
)
KINDS = {
    "linear": "--bits 4 --cross size:group --no-keep-names",
    "ensemble": "--bits 4 --ensemble 2 --ignore text",
    "trees": "--learner boosted_trees --trees 1 --depth 2 --ignore text",
}

# Every run of four bytes is made into large numbers in turn, under a cap on memory.
FORGER = """
import ctypes, json, resource, sys, farrow
checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
checksum.restype = ctypes.c_uint64
body, outcomes = open(sys.argv[1], "rb").read()[:-8], []
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
for at in range(12, len(body) - 3):
    for number in 0x10000000, 0x7FFFFFFF, 0xFFFFFFFF:
        forged = body[:at] + number.to_bytes(4, "little") + body[at + 4 :]
        forged += checksum(forged, ctypes.c_size_t(len(forged))).to_bytes(8, "little")
        try:
            farrow.load(forged)
            outcomes.append("loaded")
        except Exception as failure:
            outcomes.append(str(failure))
print(json.dumps(sorted(set(outcomes))))
"""


@pytest.fixture(params=KINDS)
def model(request, farrow, tmp_path):
    farrow("train", "-", "-o", "model", *KINDS[request.param].split(), stdin=TABLE)
    return tmp_path / "model"


def test_every_changed_or_cut_byte_is_refused(model):
    import farrow

    whole = model.read_bytes()
    assert farrow.load(whole).classes == ("0", "1", "2")
    for at, byte in enumerate(whole):
        for damaged in whole[:at], whole[:at] + bytes([byte ^ 1 << at % 8]) + whole[at + 1 :]:
            with pytest.raises(ValueError, match=r"damaged|not a model"):
                farrow.load(damaged)


def test_sizes_are_not_trusted_behind_a_right_checksum(model):
    outcomes = json.loads(subprocess.check_output([sys.executable, "-c", FORGER, model]))
    assert "loaded" in outcomes and len(outcomes) > 1  # so the checksum was right
    assert [outcome for outcome in outcomes if "memory" in outcome] == []
