"""How columns become features, and the mistakes that training refuses."""

import datetime

import numpy as np
import pytest
from training.samples import column, note, reviews, table, write_table

pytestmark = pytest.mark.address_sanitizer


def people(rows=600):
    random = np.random.default_rng(0)
    for i, (label, text) in enumerate(reviews(rows)):
        when = datetime.datetime(2024, 1, 1) + datetime.timedelta(minutes=int(i * 977))
        yield {
            "label": label,
            "serial": 5000 + i,
            "token": f"{random.integers(1 << 60):x}",
            "height": "NA" if i % 9 == 0 else round(random.normal(170, 10), 1),
            "floor": random.integers(12),
            "zip": f"0{random.integers(10, 30)}",
            "colour": random.choice(["red", "deep blue"]),
            "seen": when.isoformat(),
            "remark": text,
        }


def write(path, records):
    records = list(records)
    return write_table(path, list(records[0]), [record.values() for record in records])


def test_each_column_gets_its_role(farrow, tmp_path):
    result = farrow("train", write(tmp_path / "a.tsv", people()), "-o", "m")
    roles = {name: note(result, "column", name) for name in next(people())}
    assert roles == {
        "label": "the label",
        "serial": "left out: a row id",
        "token": "left out: a row id",
        "height": "number",
        "floor": "code",
        "zip": "category",
        "colour": "category",
        "seen": "hour and weekday",
        "remark": "text",
    }
    assert note(result, "class pos").endswith("(positive)")


def test_scoring_matches_columns_by_name_whatever_the_format(farrow, tmp_path):
    pandas = pytest.importorskip("pandas")
    farrow("train", write(tmp_path / "a.csv", people()), "-o", "m")
    expected = column(farrow("predict", "m", "a.csv"), "score")
    frame = pandas.read_csv(tmp_path / "a.csv", dtype={"zip": str}, parse_dates=["seen"])
    frame = frame.drop(columns=["label", "serial"]).iloc[:, ::-1].rename(columns=str.upper)
    frame.to_parquet(tmp_path / "b.parquet")
    frame.to_json(tmp_path / "b.jsonl", orient="records", lines=True, date_format="iso")
    frame.to_csv(tmp_path / "b.tsv", sep="\t", index=False)
    for name in ("b.parquet", "b.jsonl", "b.tsv"):
        assert column(farrow("predict", "m", name), "score") == pytest.approx(expected), name
    frame.drop(columns="HEIGHT").to_parquet(tmp_path / "c.parquet")
    assert "'height'" in farrow("predict", "m", "c.parquet", fails=True).stderr


@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S"])
def test_any_spelling_of_a_time_gives_the_same_model(farrow, tmp_path, spelling):
    def respell(record):
        return record | {"seen": datetime.datetime.fromisoformat(record["seen"]).strftime(spelling)}

    results = []
    for records in (people(), map(respell, people())):
        farrow("train", write(tmp_path / "a.tsv", records), "-o", "m")
        results.append(column(farrow("predict", "m", "a.tsv"), "score"))
    assert results[0] == pytest.approx(results[1], abs=0.05)


def test_bins_times_and_crosses_learn_what_a_line_cannot(farrow, tmp_path):
    random = np.random.default_rng(0)
    x, a, b = random.normal(size=3000), random.integers(2, size=3000), random.integers(2, size=3000)
    hours = random.integers(24 * 70, size=3000)
    times = [datetime.datetime(2024, 1, 1) + datetime.timedelta(hours=int(h)) for h in hours]
    for labels, options in [
        (np.abs(x) < 0.7, []),
        (a != b, ["--cross", "a:b"]),
        ([time.weekday() >= 5 for time in times], []),
    ]:
        rows = zip(labels, x, a, b, times, strict=True)
        write_table(tmp_path / "a.tsv", ["label", "x", "a", "b", "when"], rows)
        farrow("train", "a.tsv", "-o", "m", *options)
        assert np.mean((column(farrow("predict", "m", "a.tsv"), "score") > 0.5) == labels) > 0.92


def test_lists_maps_and_structs_are_features(farrow, tmp_path):
    lines = [
        f'{{"label":{i % 2},"tags":["t{i % 2}","u{i % 7}"],"user":{{"age":{20 + i % 2 * 30}}}}}\n'
        for i in range(200)
    ]
    (tmp_path / "a.jsonl").write_text("".join(lines))
    farrow("train", "a.jsonl", "-o", "m")
    features = {row["feature"] for row in table(farrow("explain", "m", "a.jsonl", "--top", 9))}
    assert {"tags=t1", "user.age"} <= features


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda i, row: {"verdict": row["label"].upper()}, "--ignore verdict"),
        (lambda i, row: {"label": ""} if i == 41 else {}, "a.tsv:43"),
        (lambda i, row: {"label": "Pos"} if i % 5 == 0 else {}, "differ only by case"),
        (lambda i, row: {"label": "label"} if i == 300 else {}, "header"),
        (lambda i, row: {"label": i / 7}, "--learner linear"),
        (lambda i, row: {"label": "pos"}, "one class"),
        (lambda i, row: {"height": "17o.5"} if i == 10 else {}, "a.tsv:12: column 'height'"),
        (lambda i, row: {"height": f"1 {i:03},5 cm"}, "plain number"),
        (lambda i, row: {"label": "Total"} if i == 599 else {}, "row of totals"),
        (lambda i, row: {"seen": f"0{i % 9 + 1}/03/2024"}, "time_dmy"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(farrow, tmp_path, change, words):
    (tmp_path / "m").write_text("the old model")
    write(tmp_path / "a.tsv", (row | change(i, row) for i, row in enumerate(people())))
    assert words in farrow("train", "a.tsv", "-o", "m", fails=True).stderr
    assert (tmp_path / "m").read_text() == "the old model"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tsv", "m"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--label", "mood"], "give --label one of: label, serial"),
        (["--ignore", "mood"], "'mood'"),
        (["--kinds", "zip:postcode"], "KIND is number"),
        (["--cross", "zip:remark"], "'remark' is not one"),
        (["--positive", "good"], "one of two classes"),
        (["--trees", 5], "does not apply"),
        (["--learner", "svm"], "pegasos"),
        (["--ngrams", "6-3"], "range"),
        (["--pases", 2], "did you mean --passes"),
    ],
)
def test_a_wrong_option_is_named(farrow, tmp_path, options, words):
    write(tmp_path / "a.tsv", people(50))
    assert words in farrow("train", "a.tsv", "-o", "m", *options, fails=True).stderr


def test_the_positive_class_is_the_greater_or_the_one_named(farrow, tmp_path):
    write_table(tmp_path / "a.tsv", ["label", "text"], [["10", "up"], ["+9.0 ", "down"]] * 20)
    for options, is_high in [([], True), (["--positive", "9"], False)]:
        farrow("train", "a.tsv", "-o", "m", *options)
        up, down = table(farrow("predict", "m", "a.tsv"))[:2]
        assert (up["label"], down["label"]) == ("10", "9")
        assert (float(up["score"]) > 0.5) == is_high


def test_kept_text_cannot_add_rows_or_columns(farrow, tmp_path):
    write_table(tmp_path / "a.csv", ["label", "text"], [["a\tb", "one\ntwo"], ["c", "x\ty\\"]])
    farrow("train", "a.csv", "-o", "m")
    rows = table(farrow("predict", "m", "a.csv", "--keep", "label,text"))
    assert [(row["true_label"], row["text"]) for row in rows] == [
        ("a\\tb", "one\\ntwo"),
        ("c", "x\\ty\\\\"),
    ]


def test_texts_that_read_the_same_score_the_same(farrow, tmp_path):
    write_table(tmp_path / "a.tsv", ["label", "text"], [[1, "très bon été"], [0, "nul"]] * 9)
    farrow("train", "a.tsv", "-o", "m")
    rows = "text\ntrès bon été\n TRÈS BON ÉTÉ\ntre\u0300s\u00a0bon e\u0301te\u0301\ntres bon ete\n"
    scores = column(farrow("predict", "m", "-", stdin=rows), "score")
    assert scores[0] == scores[1] == scores[2] != scores[3]


def test_a_rare_flag_is_no_copy_of_a_rare_label(farrow, tmp_path):
    """The sample of a large file may hold nothing but zeros of both."""
    rows = [[int(i == 777), int(i == 30_000), "-" * 100] for i in range(50_000)]
    data = write_table(tmp_path / "a.tsv", ["label", "flag", "filler"], rows)
    for seed in range(3):
        farrow("train", data, "-o", "m", "--passes=1", "--ignore=filler", "--seed", seed)
