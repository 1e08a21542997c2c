"""Training and scoring in SQL, beside the command line on the same files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from zlib import crc32

from bench.harness import FARROW, Cached, Job, Run, Word, call, scaled
from bench.inputs import LARGE_ROWS, TEST_ROWS, Data, derived, generated, large, small
from bench.training import FOUR_GRAMS, ONE_PASS, predict, train

WITHIN_ONE_AND_A_HALF = 1 / 1.5
GROUPS = 10_000


@dataclass(frozen=True)
class Script(os.PathLike[str]):
    """A SQL file. Each `{}` of the text is a path, which is made only when the script is run."""

    text: str
    paths: tuple[Word, ...]

    def __fspath__(self) -> str:
        text = self.text.format(*(f"'{path}'" for path in self.paths))
        name = f"script-{crc32(text.encode())}.sql"
        return str(Cached(name, lambda path: path.write_text(text)))

    def __str__(self) -> str:
        return self.__fspath__()


def script(text: str, *paths: Word) -> Run:
    return Run([FARROW, "run", Script(text, paths)])


def command_line(run: Run) -> list[Run]:
    return [replace(run, name="the command line", goal=WITHIN_ONE_AND_A_HALF)]


def as_parquet(data: Data, reader: str) -> Data:
    def convert(source: Word, target: Word) -> None:
        copy = f"COPY (FROM {reader}({{}})) TO {{}} (FORMAT parquet)"
        call(*script(copy, source, target).command)

    return Data(derived(data.train, ".parquet", convert), data.test)


def shape_jobs(name: str, data: Data, reader: str, limit: float | None = None) -> Iterator[Job]:
    def job(verb: str, ours: Run, theirs: Run) -> Job:
        peers = [] if limit else command_line(theirs)
        return Job(f"{verb}, {name}", "SQL", ours, peers, limit=limit)

    def training(options: str) -> Run:
        query = f"SELECT farrow_save(farrow_train(label, {column}, '{options}'), 'model') {rows}"
        return replace(script(query, data.train), quality=data.accuracy)

    is_text = "tweets" in name
    column = "text" if is_text else "features" if reader == "read_libsvm" else "rows"
    flags = (*ONE_PASS, *FOUR_GRAMS) if is_text else ONE_PASS
    rows = f"FROM {reader}({{}}) rows"
    yield job("one pass", training("passes=1" + " ngrams=4 words=0" * is_text), train(data, *flags))
    if column == "features":
        yield job("default training", training(""), train(data))
    scores = f"SELECT unnest(farrow_predict({{}}, {column})) {rows}"
    targets = {
        "a table": f"CREATE TABLE predictions AS {scores}",
        "a TSV file": f"COPY ({scores}) TO 'predictions' (DELIMITER '\t')",
    }
    if reader != "read_parquet" and not limit:
        unordered = "SET preserve_insertion_order = false; "
        targets["a table, in any order"] = unordered + targets["a table"]
    for target, statement in targets.items():
        scoring = script(statement, data.model(*flags), data.train)
        yield job(f"predict to {target}", scoring, predict(data, *flags))


def jobs() -> Iterator[Job]:
    tweets = large("tweets")
    sizes = ((scaled(LARGE_ROWS["criteo"]), 1), (TEST_ROWS, 2))
    table = Data(*(generated("criteo", *size, ("--format", "csv")) for size in sizes))
    yield from shape_jobs("tweets in Parquet", as_parquet(tweets, "read_tsv"), "read_parquet")
    yield from shape_jobs("a table in Parquet", as_parquet(table, "read_csv"), "read_parquet")
    yield from shape_jobs("tweets in TSV", tweets, "read_tsv")
    yield from shape_jobs("rcv1", large("rcv1"), "read_libsvm")
    yield from shape_jobs("criteo", large("criteo"), "read_libsvm")
    yield from shape_jobs("1,000 tweets", small("tweets"), "read_tsv", limit=0.1)
    yield from shape_jobs("1,000 rows of rcv1", small("rcv1"), "read_libsvm", limit=0.1)
    groups = scaled(GROUPS)
    grouped = (
        "SELECT max(octet_length(model)) "
        "FROM (SELECT farrow_train(label, text, 'passes=1 ngrams=4') "
        f"AS model FROM read_tsv({{}}) GROUP BY hash(text) % {groups})"
    )
    yield Job(f"a model for each of {groups:,} groups", "SQL", script(grouped, tweets.train))
