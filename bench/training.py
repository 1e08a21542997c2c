"""`farrow train`, `predict` and `eval` beside Vowpal Wabbit and LIBLINEAR."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.harness import FARROW, Cached, Job, Run, Word, scaled
from bench.inputs import LARGE_ROWS, Data, generated, large, small
from bench.peers import Wabbit, liblinear, on_one_core, reading, tuned_liblinear

ONE_PASS = ("--passes", 1)
FOUR_GRAMS = ("--ngrams", 4, "--words", 0)
SPARSE_SHAPES = {"rcv1": 18, "criteo": 20}  # the bits that VW needs so that no indices collide


def train(data: Data, *options: Word) -> Run:
    return Run([FARROW, "train", data.train, "-o", "model", *options], quality=data.accuracy)


def predict(data: Data, *options: Word) -> Run:
    """The options are those of the model."""
    return Run([FARROW, "predict", data.model(*options), data.train, "-o", "predictions"])


def evaluate(data: Data, *options: Word) -> Run:
    return Run([FARROW, "eval", data.model(*options), data.train])


def sparse_jobs(shape: str) -> Iterator[Job]:
    data = large(shape)
    vw = Wabbit(data, ("-b", SPARSE_SHAPES[shape]))
    floor = reading(data.train)
    yield Job(
        f"one pass, {shape}",
        "shell",
        train(data, *ONE_PASS),
        [vw.train(10), vw.train_from_cache(2), floor],
        tolerance=0.005,
        group="one pass over libsvm",
    )
    scoring = predict(data, *ONE_PASS)
    peers = [vw.predict(15), floor]
    yield Job(f"predict, {shape}", "shell", scoring, peers, group="predict from libsvm")
    yield Job(f"second core, predict {shape}", "shell", scoring, [on_one_core(scoring)])
    yield Job(f"eval, {shape}", "shell", evaluate(data, *ONE_PASS), [vw.test(2)])
    yield Job(
        f"default training, {shape}",
        "shell",
        train(data),
        [tuned_liblinear(data, 8)],
        tolerance=0.001,
        group="default training",
    )
    batch = train(data, "--learner", "lbfgs", "--cost", 1)
    yield Job(f"L-BFGS, {shape}", "shell", batch, [liblinear(data, 2)], tolerance=0.001)


def tweet_jobs() -> Iterator[Job]:
    data = large("tweets")
    vw = Wabbit(data)
    paper = (*ONE_PASS, *FOUR_GRAMS)
    peers = [vw.train(3, name="VW, words alone"), reading(data.train)]
    yield Job("one pass, tweets as 4-grams", "shell", train(data, *paper), peers, tolerance=0.035)
    scoring = predict(data, *paper)
    yield Job("predict, tweets as 4-grams", "shell", scoring, [vw.predict(2)])
    yield Job("second core, predict tweets", "shell", scoring, [on_one_core(scoring)])
    ensemble = train(data, *paper, "--ensemble", 5)
    yield Job("second core, ensemble of 5", "shell", ensemble, [on_one_core(ensemble)])
    yield Job(
        "default training, tweets", "shell", train(data), [vw.train(None, name="VW, words alone")]
    )


def script_job(shape: str) -> Job:
    """The paper's training script, beside the command that does the same."""
    data = large(shape)
    flags: tuple[Word, ...]
    if shape == "tweets":
        rows = generated(shape, scaled(LARGE_ROWS[shape]), options=("--no-header",))
        loader, builder = "AS (label:int, text:chararray)", "Text"
        options, flags = "passes=1 ngrams=4 words=0", (*ONE_PASS, *FOUR_GRAMS)
    else:
        rows, loader, builder = data.train, "USING SVMLightStorage()", "Features"
        options, flags = "passes=1", ONE_PASS
    store = f"STORE rows INTO 'model' USING {builder}LRClassifierBuilder('{options}');"

    def write(path: Path) -> None:
        path.write_text(f"rows = LOAD '{rows}' {loader};\n{store}\n")

    script = Run([FARROW, "run", Cached(f"{rows.name}.pig", write)], quality=data.accuracy)
    command = replace(train(data, *flags), name="farrow train", goal=1 / 1.5)
    return Job(f"one pass from a script, {shape}", "Pig", script, [command], tolerance=0.005)


def small_jobs(shape: str) -> Iterator[Job]:
    data = small(shape)
    vw = Wabbit(data, ("-b", SPARSE_SHAPES.get(shape, 18)))
    for name, ours, peer in (
        ("train", train(data), vw.train(None)),
        ("predict", predict(data), vw.predict(None)),
        ("eval", evaluate(data), vw.test(None)),
    ):
        yield Job(f"1,000 rows, {name} {shape}", "shell", ours, [peer], limit=0.02)


def jobs() -> Iterator[Job]:
    for shape in SPARSE_SHAPES:
        yield from sparse_jobs(shape)
    yield from tweet_jobs()
    for shape in (*SPARSE_SHAPES, "tweets"):
        yield script_job(shape)
        yield from small_jobs(shape)
