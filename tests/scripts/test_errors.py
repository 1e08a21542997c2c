"""Faults are found before any work starts, and point at the script."""

import random
import subprocess

import pytest

pytestmark = pytest.mark.address_sanitizer

FAULTS = {  # the caret belongs under the §
    "r = FOREACH p GENERATE §agee;": "did you mean age?",
    "r = FILTER §P BY age > 1;": "did you mean p?",
    "r = FILTER p BY age §= 1;": "compared with ==",
    "r = FILTER p BY name == §'ann;": "never closed",
    "r = FOREACH p GENERATE name §* 2;": "cannot take chararray and int",
    "r = FOREACH p GENERATE §upper(name);": "did you mean UPPER?",
    "r = FOREACH p GENERATE §SUM(age);": "needs a bag",
    "r = FOREACH p GENERATE §$3;": "there is no $3",
    "r = FOREACH p GENERATE 'é', §com.example.Stem(name);": "use STREAM",
    "REGISTER 'u.py' USING jython AS u; r = FOREACH p GENERATE §u.f(name);": "such as u.py",
    "r = LOAD 'x' USING §HBaseStorage();": "HBaseStorage",
    "r = LOAD 'x' AS (a:§integer);": "expected a type",
    "STORE p INTO §'first';": "already stores",
    "DEFINE f ClassifyWithEnsemble(); r = FOREACH p GENERATE §f(name);": "is set up with DEFINE",
    "r = FILTER§\u00a0p BY age > 1;": "no-break space",
    "§SET pig.datetime.default.tz 'Europe/Berlin';": "summer time",
    "r = §missing(p);": "no operator or macro",
}


@pytest.mark.parametrize("statement", FAULTS)
def test_the_caret_is_under_the_fault(pig, people, tmp_path, statement):
    line, column = statement.replace("§", ""), statement.index("§")
    log = pig(f"{people}STORE p INTO 'first';\n{line}\n", status=6).stderr
    message, shown, caret = log.splitlines()
    assert (
        message.startswith(f"farrow: script.pig:3:{column + 1}: ") and FAULTS[statement] in message
    )
    assert (shown, caret) == (f"    {line}", f"    {' ' * column}^")
    assert not (tmp_path / "first").exists()


def test_a_fault_in_an_imported_macro_names_both_places(pig, people, tmp_path):
    (tmp_path / "lib.pig").write_text(
        "-- macros\nDEFINE m(a) RETURNS b {\n  $b = FILTER $a BY height > 1;\n};\n"
    )
    log = pig(people + "IMPORT 'lib.pig';\nr = m(p);", status=6).stderr
    assert "lib.pig:3:" in log and "called at script.pig:3" in log


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("r = FOREACH p GENERATE age % 0;", "zero"),
        ("r = FOREACH p GENERATE p.age;", "more than one row"),
        ("ASSERT p BY age > 10, 'too young'; r = p;", "too young"),
        ("r = LOAD 'absent';", "absent"),
        ("r = STREAM p THROUGH `exit 9`;", "status: 9"),
    ],
)
def test_a_failure_at_run_time_names_its_line(pig, people, tmp_path, script, cause):
    log = pig(f"{people}{script}\nSTORE r INTO 'out';", status=2).stderr
    assert "script.pig:2" in log and cause in log and "SELECT" not in log
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "script",
    [
        "r = FOREACH p GENERATE " + "(" * 50_000 + "age" + ")" * 50_000 + ";",
        "r = FOREACH p GENERATE " + "age + " * 50_000 + "1;",
        "r = LOAD 'x' AS " + "(a:" * 50_000,
        "r = FOREACH p { a = age;" + "a = a + a;" * 100 + "GENERATE a; };",
        "DEFINE m(a) RETURNS b { $b = m($a); }; r = m(p);",
        "run script.pig",
    ],
    ids=["parentheses", "sum", "type", "doubling", "macro", "run"],
)
def test_limits_are_refused(pig, people, script):
    log = pig(people + script, status=6).stderr
    assert "nested more than" in log or "too large" in log


def test_mangled_scripts_are_checked_without_a_crash(root, build, tmp_path):
    words = (root / "examples/reviews/reviews.pig").read_text().replace("$DIR", ".").split(" ")
    extras = [*"(){}[];,.#*'`$?:", "..", "$1", "FLATTEN(", "null", "GROUP", "AS", "\\", "%"]
    chance = random.Random(1)
    for _ in range(120):
        mangled = list(words)
        for _ in range(chance.randint(1, 2)):
            mangled[chance.randrange(len(words))] = chance.choice(words + extras * 3)
        (tmp_path / "script.pig").write_text(" ".join(mangled))
        command = [build / "farrow", "run", "--check", "script.pig"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode in (0, 5, 6), " ".join(mangled) + result.stderr
