"""Python beside the command and scikit-learn. Python's times are of the call alone."""

from collections.abc import Iterator

from bench.harness import Job, Word, scaled
from bench.inputs import LARGE_ROWS, SMALL_ROWS, Data, generated, large, small
from bench.sql import command_line
from bench.timing import in_python, printed_quality
from bench.training import FOUR_GRAMS, ONE_PASS, predict, train

FLAGS: dict[str, tuple[Word, ...]] = {"one pass": ONE_PASS, "4-grams": (*ONE_PASS, *FOUR_GRAMS)}
FOR_TEXT = "HashingVectorizer and SGDClassifier"


def sized(shape: str, rows: int, *options: Word) -> Data:
    return Data(generated(shape, rows, 1, options), generated(shape, 20_000, 2, options))


def beside_the_command(name: str, data: Data, form: str, estimator: str) -> Iterator[Job]:
    flags = FLAGS[estimator]
    files = (data.train, data.test)
    ours = in_python("python_calls.fit", estimator, form, *files, quality=printed_quality)
    peers = command_line(train(data, *flags))
    yield Job(f"one pass, {name}", "Python", ours, peers, tolerance=0.005)
    ours = in_python("python_calls.predict", data.model(*flags), form, data.train)
    yield Job(f"predict, {name}", "Python", ours, command_line(predict(data, *flags)))


def beside_scikit_learn(shape: str, rows: int, form: str, rivals: dict[str, str]) -> Iterator[Job]:
    """`rivals` has scikit-learn's estimator for each of farrow's. The last pair also predicts."""
    data, name = sized(shape, rows), f"{rows:,} rows of {shape} in {form}"
    goal = None if rows == SMALL_ROWS else 30 if shape == "tweets" else 2
    limit = 0.02 if rows == SMALL_ROWS else None
    for own, rival in rivals.items():
        fit = (form, data.train, data.test)
        ours = in_python("python_calls.fit", own, *fit, quality=printed_quality)
        peer = in_python(
            "python_calls.fit", rival, *fit, name=rival, goal=goal, quality=printed_quality
        )
        yield Job(f"fit, {own}, {name}", "Python", ours, [peer], limit, tolerance=0.005)
    scoring = (form, generated(shape, SMALL_ROWS), data.train)
    ours = in_python("python_calls.predict_proba", own, *scoring)
    peer = in_python("python_calls.predict_proba", rival, *scoring, name=rival, goal=goal)
    yield Job(f"predict_proba, {name}", "Python", ours, [peer], limit)


def jobs() -> Iterator[Job]:
    table = sized("criteo", scaled(LARGE_ROWS["criteo"]), "--format", "csv")
    yield from beside_the_command("tweets in pandas", large("tweets"), "Series", "4-grams")
    yield from beside_the_command("rcv1 in CSR", large("rcv1"), "CSR", "one pass")
    yield from beside_the_command("a table in pandas", table, "DataFrame", "one pass")

    for_matrices = {"one pass": "SGDClassifier", "default": "LogisticRegression"}
    for shape, rows, form, rivals in (
        ("tweets", 100_000, "list", {"4-grams": FOR_TEXT}),
        ("rcv1", LARGE_ROWS["rcv1"], "CSR", for_matrices),
        ("dense", 150_000, "NumPy", for_matrices),
    ):
        yield from beside_scikit_learn(shape, scaled(rows), form, rivals)
        yield from beside_scikit_learn(shape, SMALL_ROWS, form, dict([rivals.copy().popitem()]))

    for name, data, goal in ("rcv1", large("rcv1"), 15), ("1,000 rows", small("rcv1"), 2):
        ours = in_python("python_calls.load_libsvm", data.train)
        peer = in_python(
            "python_calls.load_svmlight_file", data.train, name="load_svmlight_file", goal=goal
        )
        yield Job(f"load_libsvm, {name}", "Python", ours, [peer])
