"""Checks of rows and of models, and what they publish."""

import pytest

CLEAN = "1\tann\t10\n2\tbob\t20\n3\t\t\n"
TABLE = {"data": "new", "columns": "id:long, name, views:int"}


@pytest.fixture
def check(project):
    def run(rows=CLEAN, fails=False, **keys):
        project.write({"new/part-0": rows, "new/part-1": ""})
        project.flow(project.node("check", "check", **keys), project.shell("send", after="check"))
        before = project.lines()
        said = project("run", fails=fails)
        assert (project.lines() == before) == fails
        return said

    return run


def test_rows_that_pass_are_published(project, check):
    tests = {"unique": "id", "not__null": "id", "range__views": "10..20", "require": "id < 4"}
    check(**TABLE, **tests, rows__min=3, rows__max=3, publish="out/current")
    assert project.lines("out/current/part-0") == CLEAN.splitlines()
    check("7\tcy\t15\n", **TABLE, publish="out/current")
    assert project.lines("out/current/part-0") == ["7\tcy\t15"]
    assert project.lines("out/.current.previous/part-0") == CLEAN.splitlines()


@pytest.mark.parametrize(
    ("row", "test", "shown"),
    [
        ("2\tcy\t5", {"unique": "id"}, [["2", "bob", "20"], ["2", "cy", "5"]]),
        ("2\tbob\t5", {"unique__pair": "id, name"}, [["2", "bob", "20"], ["2", "bob", "5"]]),
        ("4\tcy\t", {"not__null": "*"}, [["3", "NULL", "NULL"], ["4", "cy", "NULL"]]),
        ("\tcy\t1", {"not__null": "id"}, [["NULL", "cy", "1"]]),
        ("4\tcy\t-1", {"range__views": "0.."}, [["4", "cy", "-1"]]),
        ("4\tcy\t21", {"require__few": "views <= 20"}, [["3", "NULL", "NULL"], ["4", "cy", "21"]]),
        ("4\tcy\t1", {"forbid": "SELECT name FROM data WHERE id = 4;"}, [["cy"]]),
    ],
)
def test_a_failure_shows_the_rows_and_publishes_nothing(project, check, row, test, shown):
    project.write({"live/_SUCCESS": "", "live/part-0": "old"})
    said = check(CLEAN + row, fails=True, **TABLE, **test, publish="live")
    listed = [line.split()[1:] for line in said.splitlines() if line.startswith("    |     ")]
    assert sorted(listed[1:]) == sorted(shown)
    assert project.lines("live/part-0") == ["old"]


def test_no_rows_is_a_failure_unless_allowed(check):
    assert "0 rows, and at least 1" in check("", fails=True, **TABLE)
    check("", **TABLE, rows__min=0)


def test_the_count_is_compared_with_the_last_that_passed(check):
    check("x\n" * 100, data="new", rows__change="10%")
    assert "120 rows, against 100" in check("x\n" * 120, fails=True, data="new", rows__change="10%")
    check("x\n" * 91, data="new", rows__change=0.1)


def test_tables_with_names_of_their_own(project, check):
    project.write({"a [1]'s.csv": "id,n\n1,5\n2,500\n", "b.jsonl": '{"id": 2}\n'})
    forbid = "SELECT n FROM data JOIN other USING (id) WHERE n > 100"
    said = check(fails=True, data="a *.csv", table__other="b.jsonl", forbid=forbid)
    assert "1 row offends" in said and "500" in said
    assert "FAILED  rows.max" in check(fails=True, query="FROM range(5)", rows__max=4)


def test_publishing_leaves_a_folder_of_other_files_alone(project, check):
    project.write({"out/notes": "mine"})
    assert "a folder of other files" in check(fails=True, **TABLE, publish="out")
    assert project.lines("out/notes") == ["mine"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({**TABLE, "uniqe": "id"}, "no key 'uniqe'"),
        ({**TABLE, "auc__min": 0.5}, "needs a 'model'"),
        ({**TABLE, "range__views": "5"}, "write a range as"),
        ({**TABLE, "require": "views >"}, "not valid SQL"),
        ({**TABLE, "rows__min": "few"}, "must be a number"),
        ({"unique": "id"}, "needs either 'data'"),
    ],
)
def test_a_faulty_check_is_found_before_anything_runs(project, keys, message):
    project.flow(project.shell("first"), project.node("check", "check", **keys))
    assert message in project("run", fails=True)
    assert project.lines() == []


@pytest.mark.parametrize("keys", [{**TABLE, "unique": "ghost"}, {"data": "absent"}])
def test_a_check_that_cannot_be_made_fails(check, keys):
    check(fails=True, **keys)


def test_a_model_must_clear_its_floor_and_the_one_in_service(project, check, farrow):
    project.folder.mkdir()
    farrow("dataset", "tweets", "--rows", 2000, "--seed", 9, "-o", "project/test.tsv")
    for name, rows in ("weak", 200), ("strong", 4000):
        farrow("dataset", "tweets", "--rows", rows, "-o", "train.tsv")
        farrow("train", "train.tsv", "--passes", 1, "-o", f"project/{name}")
    keys = {"data": "test.tsv", "baseline": "live", "publish": "live"}

    def in_service(name):
        return (project.folder / "live").read_bytes() == (project.folder / name).read_bytes()

    assert "FAILED  accuracy.min" in check(fails=True, model="weak", accuracy__min=0.99, **keys)
    assert not (project.folder / "live").exists()
    check(model="weak", auc__min=0.5, **keys)
    assert in_service("weak")
    check(model="strong", **keys)
    assert "FAILED  baseline" in check(
        fails=True, model="weak", baseline__measure="log_loss", **keys
    )
    assert in_service("strong")
    check(fails=True, model="strong", data="test.tsv", baseline="misspelt")


def test_a_folder_is_not_published_within_itself(project):
    project.write({"data/part": "1\n"})
    project.flow(project.node("check", "check", data="./data", columns="n", publish="data/copy"))
    assert "within itself" in project("run", fails=True)
    assert [path.name for path in (project.folder / "data").iterdir()] == ["part"]
