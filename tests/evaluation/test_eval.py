"""`farrow eval` against scikit-learn, on the probabilities that `farrow predict` gives."""

import io
import json
import subprocess
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from sklearn import calibration, metrics


def write_rows(path, classes, rows, seed):
    """Two noisy numbers that say something of the class, and a weight."""
    random = np.random.default_rng(seed)
    number = random.integers(len(classes), size=rows) * random.integers(3, size=rows).astype(bool)
    table = pd.DataFrame(
        {
            "label": np.array(classes)[number],
            "x": np.cos(number) + random.normal(size=rows) * 0.6,
            "y": np.sin(number) + random.normal(size=rows) * 0.6,
            "w": random.integers(8, size=rows) / 4,
        }
    )
    table.to_csv(path, sep="\t", index=False, float_format="%.5f")
    return table


@pytest.fixture
def trained(farrow, tmp_path):
    def train(classes, *options, rows=2000):
        write_rows(tmp_path / "train.tsv", classes, 2000, 1)
        farrow("train", "train.tsv", "-o", "model", "--ignore", "w", *options)
        return write_rows(tmp_path / "test.tsv", classes, rows, 2)

    return train


def predictions(farrow, *options):
    printed = farrow("predict", "model", "test.tsv", *options).stdout
    return pd.read_csv(io.StringIO(printed), sep="\t")


def evaluation(farrow, *options, data="test.tsv"):
    return json.loads(farrow("eval", "model", data, "--json", *options).stdout)


@pytest.mark.address_sanitizer
@pytest.mark.parametrize("classes", [["ham", "spam"], ["a", "b", "c", "d"]])
@pytest.mark.parametrize("weighted", [False, True])
def test_measures_agree_with_scikit_learn(farrow, trained, classes, weighted):
    table = trained(classes)
    ours = evaluation(farrow, *["--weight", "w"] * weighted)
    said = predictions(farrow, "--probabilities")
    chances = said.iloc[:, -len(classes) :].to_numpy()
    chances = chances / chances.sum(axis=1, keepdims=True)
    weights = {"sample_weight": table.w if weighted else None}
    ranked = classes[1:] if len(classes) == 2 else classes
    against_rest = [(table.label == name, chances[:, classes.index(name)]) for name in ranked]
    precision, recall, f1, support = metrics.precision_recall_fscore_support(
        table.label, said.label, average=None, zero_division=0, **weights
    )
    shares = np.tile(support / support.sum(), (len(table), 1))
    expected = {
        "rows": len(table),
        "accuracy": metrics.accuracy_score(table.label, said.label, **weights),
        "log_loss": metrics.log_loss(table.label, chances, **weights),
        "auc": np.mean([metrics.roc_auc_score(*pair, **weights) for pair in against_rest]),
        "average_precision": np.mean(
            [metrics.average_precision_score(*pair, **weights) for pair in against_rest]
        ),
        "macro_precision": precision.mean(),
        "macro_recall": recall.mean(),
        "macro_f1": f1.mean(),
    }
    assert {name: ours[name] for name in expected} == pytest.approx(expected, abs=2e-5)
    assert [one["f1"] for one in ours["classes"]] == pytest.approx(f1)
    assert (
        ours["confusion"] == metrics.confusion_matrix(table.label, said.label, **weights).tolist()
    )
    assert ours["baseline"]["accuracy"] == pytest.approx(shares.max())
    assert ours["baseline"]["log_loss"] == pytest.approx(
        metrics.log_loss(table.label, shares, **weights)
    )


def test_calibration_agrees_with_scikit_learn(farrow, trained):
    table = trained([0, 1])
    scores = predictions(farrow).score
    observed, stated = calibration.calibration_curve(
        table.label, scores, n_bins=10, strategy="uniform"
    )
    counts = np.histogram(scores, 10, (0, 1))[0]
    expected = np.average(abs(observed - stated), weights=counts[counts > 0])
    assert evaluation(farrow)["calibration_error"] == pytest.approx(expected, abs=1e-5)


@pytest.mark.thread_sanitizer
def test_many_scores_keep_auc_close_at_any_thread_count(farrow, trained):
    table = trained([0, 1], rows=220_000)
    ours = evaluation(farrow, "--threads", 1)
    assert ours == evaluation(farrow, "--threads", 3)
    expected = metrics.roc_auc_score(table.label, predictions(farrow).score)
    assert ours["auc"] == pytest.approx(expected, abs=1e-6)


def test_thousands_of_classes_take_little_memory(farrow, build, tmp_path):
    """All their probabilities together would take over 200 MB."""
    rows = [f"{i % 1200} {i % 1200 + 1}:1\n" for i in range(12000)]
    (tmp_path / "many.svm").write_text("".join(rows))
    farrow("train", "many.svm", "-o", "model", "--passes", 1, "--rate", 1, "--bits", 11)

    def capped(command):
        words = f"ulimit -d 200000; exec {build}/farrow {command} model many.svm --threads 2"
        return subprocess.check_output(["sh", "-c", words], cwd=tmp_path, text=True)

    guesses = [line.split()[0] for line in capped("predict").splitlines()[1:]]
    right = np.mean([guess == row.split()[0] for guess, row in zip(guesses, rows, strict=True)])
    assert json.loads(capped("eval --json"))["accuracy"] == pytest.approx(right) and right > 0.5


def test_regression_agrees_with_scikit_learn(farrow, trained):
    table = trained([1.5, 20.25, 300.125], "--loss", "squared")
    ours, said = (
        evaluation(farrow, "--weight", "w", "--report", "r.html"),
        predictions(farrow).score,
    )
    for name, measure in [
        ("rmse", metrics.root_mean_squared_error),
        ("mae", metrics.mean_absolute_error),
        ("r2", metrics.r2_score),
    ]:
        assert ours[name] == pytest.approx(measure(table.label, said, sample_weight=table.w), 1e-4)


def test_a_model_without_probabilities_is_ranked_by_its_margins(farrow, trained):
    trained([0, 1], "--learner", "pegasos", "--loss", "hinge")
    ours = evaluation(farrow, "--report", "r.html")
    assert ours["log_loss"] is None and ours["calibration_error"] is None
    assert ours["auc"] > 0.75


def test_labels_are_compared_as_classes(farrow, trained, tmp_path):
    table = trained([-1, 1])
    table.assign(label=table.label.map({-1: "-1.0", 1: "+1"})).rename(
        columns={"label": "truth"}
    ).to_csv(tmp_path / "other.tsv", sep="\t", index=False, float_format="%.5f")
    assert evaluation(farrow, "--label", "truth", data="other.tsv") == evaluation(farrow)


def test_one_true_class_leaves_auc_undefined(farrow, trained, tmp_path):
    trained([0, 1])
    (tmp_path / "test.tsv").write_text("label\tx\ty\n1\t0.5\t0.8\n")
    assert evaluation(farrow, "--report", "r.html")["auc"] is None


def test_a_new_class_counts_as_wrong(farrow, trained, tmp_path):
    trained(["a", "b"])
    before = evaluation(farrow)
    with open(tmp_path / "test.tsv", "a") as rows:
        rows.write("c\t0\t0\t1\n" * 2000)
    after = evaluation(farrow)
    assert after["accuracy"] == pytest.approx(before["accuracy"] / 2)
    assert (after["unknown_label_rows"], after["auc"]) == (2000, before["auc"])
    assert "does not know, such as 'c'" in farrow("eval", "model", "test.tsv").stdout


@pytest.mark.address_sanitizer
@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("label\tx\ty\n0\t1\t1\n1\t1\t1\n", [], "label '0', which the model does not know"),
        ("label\tx\ty\n1\t1\t1\n\t1\t1\n", [], "bad.tsv:3"),
        ("label\tx\ty\tw\n1\t1\t1\t1\n1\t1\t1\t-2\n", ["--weight", "w"], "bad.tsv:3"),
        ("label\tx\ty\tw\n1\t1\t1\t0\n", ["--weight", "w"], "every weight is 0"),
        ("label\tx\ty\n1\t1\t1\n", ["--weight", "w"], "no column 'w'"),
        ("label\tx\n1\t1\n", [], "'y'"),
        ("label\tx\ty\n", [], "no rows"),
    ],
)
def test_bad_rows_are_refused(farrow, trained, tmp_path, rows, options, message):
    trained([-1, 1])
    (tmp_path / "bad.tsv").write_text(rows)
    result = farrow("eval", "model", "bad.tsv", "--report", "r.html", *options, fails=True)
    assert message in result.stderr
    assert not (tmp_path / "r.html").exists()


def test_the_report_cannot_replace_an_input(farrow, trained):
    trained([0, 1])
    for path in "model", "test.tsv":
        farrow("eval", "model", "test.tsv", "--report", path, fails=True)
    assert evaluation(farrow)["rows"] == 2000


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.address_sanitizer
@pytest.mark.parametrize("class_count", [2, 40])
def test_the_report_stands_alone_and_keeps_labels_as_text(farrow, trained, tmp_path, class_count):
    odd = "<script>a & b</script>"
    trained([odd, *(f"c{i}" for i in range(1, class_count))])
    farrow("eval", "model", "test.tsv", "--report", "r.html")
    page = Page((tmp_path / "r.html").read_text())
    assert {odd, "ROC", "Precision and recall", "Calibration"} <= set(page.texts)
    assert not [tag for tag, attrs in page.tags if tag == "script" or {"src", "href"} & set(attrs)]


def test_the_drawn_roc_curve_encloses_the_auc(farrow, trained, tmp_path):
    trained([0, 1])
    auc = evaluation(farrow, "--report", "r.html")["auc"]
    curve = next(a for tag, a in Page((tmp_path / "r.html").read_text()).tags if tag == "polyline")
    points = np.array([point.split(",") for point in curve["points"].split()], dtype=float)
    x, y = ((points - points[0]) / (points[-1] - points[0])).T
    assert np.trapezoid(y, x) == pytest.approx(auc, abs=0.002)
