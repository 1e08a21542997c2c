"""Training and scoring in SQL, beside the command line on the same files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from zlib import crc32

from bench.harness import FARROW, Cached, Job, Run, Word, call, scaled
from bench.inputs import Data, derived, large, small
from bench.training import FOUR_GRAMS, ONE_PASS, predict, train

WITHIN_ONE_AND_A_HALF = 1 / 1.5
GROUPS = 10_000


@dataclass(frozen=True)
class Script(os.PathLike[str]):
    """A SQL file. Each `{}` of the text is a path, which is made only when the script is run."""

    name: str
    text: str
    paths: tuple[Word, ...]

    def __fspath__(self) -> str:
        text = self.text.format(*(f"'{path}'" for path in self.paths))
        name = f"{self.name}-{crc32(text.encode())}.sql"
        return str(Cached(name, lambda path: path.write_text(text)))

    def __str__(self) -> str:
        return self.__fspath__()


def script(text: str, *paths: Word) -> Run:
    return Run([FARROW, "run", Script("script", text, paths)])


def command_line(run: Run) -> list[Run]:
    return [replace(run, name="the command line", goal=WITHIN_ONE_AND_A_HALF)]


def as_parquet(data: Data) -> Data:
    def convert(source: Word, target: Word) -> None:
        copy = "COPY (FROM read_tsv({})) TO {} (FORMAT parquet)"
        call(*script(copy, source, target).command)

    return Data(derived(data.train, ".parquet", convert), data.test)


def shape_jobs(name: str, data: Data, reader: str, limit: float | None = None) -> Iterator[Job]:
    is_text = "libsvm" not in reader
    column = "text" if is_text else "features"
    flags = (*ONE_PASS, *FOUR_GRAMS) if is_text else ONE_PASS
    options = "passes=1 ngrams=4 words=0" if is_text else "passes=1"
    training = script(
        f"SELECT farrow_save(farrow_train(label, {column}, '{options}'), 'model') FROM {reader}({{}})",
        data.train,
    )
    scoring = script(
        f"COPY (SELECT unnest(farrow_predict({{}}, {column})) FROM {reader}({{}})) "
        "TO 'predictions' (DELIMITER '\t')",
        data.model(*flags),
        data.train,
    )
    for verb, ours, theirs in (
        ("one pass", replace(training, quality=data.accuracy), train(data, *flags)),
        ("predict", scoring, predict(data, *flags)),
    ):
        yield Job(
            f"{verb}, {name}", "SQL", ours, [] if limit else command_line(theirs), limit=limit
        )


def jobs() -> Iterator[Job]:
    tweets = large("tweets")
    yield from shape_jobs("tweets in Parquet", as_parquet(tweets), "read_parquet")
    yield from shape_jobs("tweets in TSV", tweets, "read_tsv")
    yield from shape_jobs("rcv1", large("rcv1"), "read_libsvm")
    yield from shape_jobs("criteo", large("criteo"), "read_libsvm")
    yield from shape_jobs("1,000 tweets", small("tweets"), "read_tsv", limit=0.1)
    groups = scaled(GROUPS)
    grouped = (
        "SELECT max(octet_length(model)) FROM (SELECT farrow_train(label, text, 'passes=1 ngrams=4') "
        f"AS model FROM read_tsv({{}}) GROUP BY hash(text) % {groups})"
    )
    yield Job(f"a model for each of {groups:,} groups", "SQL", script(grouped, tweets.train))
