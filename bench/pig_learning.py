"""Training and scoring through Pig scripts, beside the commands that do the same."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.harness import FARROW, Cached, Job, Run, Word, scaled
from bench.inputs import LARGE_ROWS, SMALL_ROWS, TEST_ROWS, Data, generated
from bench.pig import Parameter, script

GOAL = 1 / 1.5
SPLIT = """rows = FOREACH rows GENERATE *, RANDOM() AS random;
SPLIT rows INTO training IF random <= 0.9, test OTHERWISE;
"""
SCORE = """DEFINE Classify ClassifyWithEnsemble('$model');
scored = FOREACH {rows} GENERATE label, Classify(input) AS prediction;
"""
ACCURACY = """results = FOREACH scored GENERATE (label == prediction.label ? 1 : 0) AS matching;
accuracy = FOREACH (GROUP results ALL) GENERATE AVG(results.matching);
DUMP accuracy;
"""


@dataclass(frozen=True)
class Shape:
    name: str
    loader: str
    builder: str
    options: dict[str, int]
    without_header: tuple[Word, ...] = ()

    def flags(self) -> list[Word]:
        return [word for name, value in self.options.items() for word in (f"--{name}", value)]

    def store(self, rows: str) -> str:
        options = " ".join(f"{name}={value}" for name, value in self.options.items())
        return f"STORE {rows} INTO 'model' USING {self.builder}LRClassifierBuilder('{options}');\n"


SHAPES = (
    Shape("rcv1", "USING SVMLightStorage() AS (label:int, input:map[])", "Features", {"passes": 1}),
    Shape(
        "tweets",
        "AS (label:int, input:chararray)",
        "Text",
        {"passes": 1, "ngrams": 4, "words": 0},
        ("--no-header",),
    ),
)


def printed_accuracy(folder: Path) -> float:
    return float((folder / "stdout").read_text().strip("()\n"))


def shape_jobs(shape: Shape, rows: int) -> Iterator[Job]:
    data = Data(generated(shape.name, rows), generated(shape.name, TEST_ROWS, seed=2))
    lines = generated(shape.name, rows, options=shape.without_header)
    model = data.model(*shape.flags())

    def run(text: str, trained: Cached | None = None) -> list[Word]:
        latin = script(f"rows = LOAD '$data' {shape.loader};\n{text}", ".pig")
        named = Parameter("model", trained) if trained else "model=model"
        return [FARROW, "run", "-p", Parameter("data", lines), "-p", named, latin]

    def job(name: str, ours: Run, *command: Word) -> Job:
        peer = Run([FARROW, *command], f"farrow {command[0]}", GOAL)
        if rows == SMALL_ROWS:
            return Job(f"1,000 rows, {name}, {shape.name}", "Pig", ours, limit=0.1)
        return Job(f"{name}, {shape.name}", "Pig", ours, [peer])

    training = partial(Run, quality=data.accuracy)
    train: list[Word] = ["train", data.train, "-o", "model", *shape.flags()]
    sample = "rows = SAMPLE rows 0.1;\n"
    shuffle = "training = ORDER training BY random PARALLEL 5;\n"
    yield job("split, then train", training(run(SPLIT + shape.store("training"))), *train)
    yield job("sample a tenth, then train", training(run(sample + shape.store("rows"))), *train)
    ensemble = training(run(SPLIT + shuffle + shape.store("training")))
    yield job("split, then an ensemble of 5", ensemble, *train, "--ensemble", 5)
    whole = SPLIT + shape.store("training") + SCORE.format(rows="test") + ACCURACY
    yield job("split, train and test", Run(run(whole), quality=printed_accuracy), *train)

    score = SCORE.format(rows="rows")
    store = "predictions = FOREACH scored GENERATE FLATTEN(prediction);\n"
    store += "STORE predictions INTO 'predictions';\n"
    predict: list[Word] = ["predict", model, data.train, "-o", "predictions"]
    yield job("score and store", Run(run(score + store, model)), *predict)
    accuracy = Run(run(score + ACCURACY, model), quality=printed_accuracy)
    yield job("score to an accuracy", accuracy, *predict)


def jobs() -> Iterator[Job]:
    for shape in SHAPES:
        yield from shape_jobs(shape, scaled(LARGE_ROWS[shape.name]))
        yield from shape_jobs(shape, SMALL_ROWS)
