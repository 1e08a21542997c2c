import pytest


@pytest.fixture
def pig(farrow, tmp_path):
    """Runs a script, which is saved as script.pig. With `status`, it must fail with that."""

    def run(script, *flags, status=0, **options):
        (tmp_path / "script.pig").write_text(script)
        result = farrow("run", "script.pig", *flags, fails=status != 0, **options)
        assert result.returncode == status, result.stderr
        result.rows = result.stdout.splitlines()
        return result

    return run


@pytest.fixture
def people(tmp_path):
    """The statement that loads a small table as `p`."""
    (tmp_path / "people").write_text("ann\t20\t3.5\nbob\t31\t2.25\nann\t9\t\ncy\t20\t4\n")
    return "p = LOAD 'people' AS (name:chararray, age:int, mark:double);\n"


@pytest.fixture
def stored(tmp_path):
    def lines(folder):
        parts = sorted((tmp_path / folder).glob("part-*"))
        return [line for part in parts for line in part.read_text().splitlines()]

    return lines
