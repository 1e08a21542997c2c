import re
import subprocess

import pytest


def test_the_man_page_has_every_command_and_option(farrow):
    page = farrow("manual").stdout
    commands = re.findall(r"^  (?!farrow)([a-z-]+) ", farrow("--help").stdout, re.MULTILINE)
    assert "train" in commands
    assert re.findall(r"^\.SS (.*)", page, re.MULTILINE) == commands
    for flag in re.findall(
        r"^  (?:-., )?(--[a-z0-9-]+)", farrow("train", "--help").stdout, re.MULTILINE
    ):
        assert flag.replace("-", r"\-") in page
    assert "use man, bash" in farrow("manual", "csh", fails=True).stderr


@pytest.mark.parametrize(
    "line,expected",
    [
        ("tr", ["train"]),
        ("train data --pas", ["--passes"]),
        ("train --combine v", ["vote"]),
        ("train da", []),
    ],
)
def test_bash_completes(farrow, line, expected):
    typed = f"COMP_WORDS=(farrow {line}); COMP_CWORD={len(line.split())}; "
    script = farrow("manual", "bash").stdout + typed + '_farrow; echo "${COMPREPLY[@]}"'
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == expected


@pytest.mark.parametrize(
    "words,advice",
    [
        ("trian", "did you mean train?"),
        ("fit", "`farrow --help` lists them"),
        ("train a --pases=2", "did you mean --passes N?"),
        ("train a -label x", "did you mean --label COL?"),
        ("train a --skip-bad-row", "did you mean --skip-bad-rows?"),
        ("train a --verbose", "`farrow train --help` lists them"),
        ("train a -o -q", "'output' needs a value"),
        ("dataset tweets -o a.csv", "a.csv would hold tsv"),
        ("dataset rcv1 -o a.svm.gz", "would not be compressed"),
        ("predict model a -o b.parquet", "b.parquet would hold tsv"),
        ("train a -o b.tsv", "b.tsv would hold a model"),
        ("merge a b -o c.json", "c.json would hold a model"),
        ("eval model a --report b.csv", "b.csv would hold a page"),
        ("score-pairs m --pairs a --viewers a --entities a -o b.json", "would hold parquet"),
        ("score-pairs m --pairs a --viewers a --entities a -o b.csv.gz", "not be compressed"),
        ("predict model", "usage: farrow predict MODEL DATA..."),
    ],
)
def test_a_slip_gets_advice(farrow, words, advice):
    result = farrow(*words.split(), fails=True)
    assert result.returncode == 2 and advice in result.stderr


def test_help_names_the_choices_and_fits_the_screen(farrow):
    lines = farrow("train", "--help").stdout.splitlines()
    assert max(map(len, lines)) <= 100
    assert re.search(r"--format NAME [^-]*fasttext[^-]*parquet", " ".join(lines))


def test_a_choice_of_yes_or_no_can_be_negated(farrow, tmp_path):
    farrow("dataset", "tweets", "--rows", 50, "--no-header", "-o", "rows.tsv")
    for name, words in ("short", ["--no-keep-state"]), ("long", ["--keep-state", "no"]):
        farrow("train", "--no-header", *words, "rows.tsv", "--columns", "label,text", "-o", name)
    assert (tmp_path / "short").read_bytes() == (tmp_path / "long").read_bytes()


@pytest.mark.parametrize("name", ["-h", "-p.pig"])
def test_two_dashes_end_the_options(farrow, tmp_path, name):
    (tmp_path / name).write_text("a = LOAD 'in';")
    assert f"{name} syntax OK" in farrow("run", "--check", "--", name).stderr
