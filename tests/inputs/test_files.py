"""Paths, compression and encodings: whatever holds the bytes, the rows are the same."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import threading

import pyarrow
import pytest

pytestmark = pytest.mark.address_sanitizer

COMPRESSORS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
}
LINES = [f"row {number} {'x' * (number % 61)}" for number in range(20000)]
BODY = "".join(f"{line}\n" for line in LINES).encode()


@pytest.mark.parametrize("name", COMPRESSORS)
def test_compression_is_known_by_content_and_members_are_joined(texts_of, write, name):
    compress = COMPRESSORS[name]
    joined = compress(BODY[:1001]) + compress(b"") + compress(BODY[1001:])
    assert texts_of(write("data.t", joined)) == LINES
    assert texts_of("-", stdin=joined) == LINES


def test_a_cut_archive_leaves_no_model(farrow, write, tmp_path):
    cut = write("cut", gzip.compress(b"1 1:1\n-1 2:1\n" * 50)[:-6])
    assert "cut: the gzip data is cut" in farrow("train", cut, "-o", "model", fails=True).stderr
    assert not (tmp_path / "model").exists()


def test_archives_and_utf16_are_named(farrow, write):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:xz") as tar:
        tar.addfile(tarfile.TarInfo("train"), io.BytesIO())
    for content, words in [
        (archive.getvalue(), "unpack this first"),
        ("1 1:1\n".encode("utf-16"), "--encoding utf-16"),
        ("1 1:1\n".encode("utf-16-le"), "--encoding utf-16le"),
        (b"", "data is empty"),
    ]:
        assert words in farrow("train", write("data", content), "-o", "m", fails=True).stderr


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1252"])
def test_other_encodings(texts_of, write, encoding):
    lines = ["café €5", *LINES]
    content = "\r\n".join(lines).encode(encoding)
    assert texts_of(write("data", gzip.compress(content)), "--encoding", encoding) == lines


def test_bytes_that_are_not_utf8_are_replaced_and_reported(farrow, texts_of, write):
    assert texts_of(write("data", b"4\tcaf\xe9 time\n0\tno time\n")) == [
        "caf\ufffd time",
        "no time",
    ]
    assert "--encoding" in farrow("train", "data", "-o", "model").stderr


def test_folders_and_globs(texts_of, write):
    write("out/_SUCCESS", "marker")
    write("out/.part-0.crc", "checksum")
    write("out/part-0", "")
    write("out/part-1", "text\none")
    write("out/part-2.gz", gzip.compress(b"text\ntwo\n"))
    write("out/sub/part-3", "three\rfour\r")
    write("odd[1].txt", "five\n")
    assert texts_of("out") == texts_of("out/*") == ["one", "two", "three", "four"]
    assert texts_of("out/part-{2.gz,1}", "odd[1].txt") == ["one", "two", "five"]


def test_more_files_than_are_kept_open(model_of, write):
    rows = [f"{number % 2} {number % 7}:1 {number % 2 + 7}:0.5\n" for number in range(600)]
    for part in range(200):
        write(f"parts/{part:03}", "".join(rows[part * 3 : part * 3 + 3]))
    whole = write("whole", "".join(rows))
    assert model_of("parts", probe=rows[0]) == model_of(whole, probe=rows[0])


def test_a_named_pipe_is_opened_once(texts_of, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[BODY])
    writer.start()
    assert texts_of("pipe") == LINES
    writer.join()


def test_lines_longer_than_a_block(texts_of, write):
    lines = ["a" * 700000, "b", "c" * 300000, "d"]
    assert texts_of(write("data", "\n".join(lines))) == lines
    assert texts_of("-", stdin="\n".join(lines)) == lines


def test_an_endless_line_is_refused(farrow):
    result = farrow("train", "/dev/zero", "-o", "model", fails=True)
    assert "longer than the limit of 64 MB" in result.stderr


@pytest.mark.thread_sanitizer
@pytest.mark.parametrize("fault", ["1 2:x", "?  2:1,"])
@pytest.mark.parametrize("how", ["plain", "gzip", "pipe"])
def test_a_fault_is_placed_by_file_and_line(farrow, write, how, fault):
    content = ("# a comment\n\n" + "1 1:1 2:1\n-1 3:1\n" * 40000 + fault + "\n1 1:1\n").encode()
    second = (
        "-" if how == "pipe" else write("b", gzip.compress(content) if how == "gzip" else content)
    )
    result = farrow("train", write("a", "1 1:1\n"), second, "-o", "m", stdin=content, fails=True)
    assert ("standard input:80003: " if how == "pipe" else "b:80003: ") in result.stderr


def test_the_trainer_places_a_spooled_row(farrow):
    content = "label\ttext\n" + "1\ta\n\n0\tb\n" * 30000 + "\tc\n"
    result = farrow("train", "-", "-o", "model", stdin=content, fails=True)
    assert "standard input:90002: " in result.stderr


def test_an_output_is_never_an_input(farrow, write, tmp_path):
    write("in/data", "1 1:1\n0 2:1\n")
    assert "also an input" in farrow("train", "in", "-o", "in/data", fails=True).stderr
    assert (tmp_path / "in/data").read_text() == "1 1:1\n0 2:1\n"
