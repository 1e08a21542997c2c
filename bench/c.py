"""The C library: whole batches beside the command, and one row a call."""

from collections.abc import Iterator
from dataclasses import replace

from bench.harness import BUILD, Job, Run, Word
from bench.inputs import large, small
from bench.sql import command_line
from bench.training import FOUR_GRAMS, ONE_PASS, predict, train


def calls(*words: Word) -> Run:
    return Run([BUILD / "bench/c_calls", *words], self_timed=True)


def jobs() -> Iterator[Job]:
    for name, data in ("rcv1", large("rcv1")), ("1,000 rows of rcv1", small("rcv1")):
        ours = replace(calls("train", "model", data.train), quality=data.accuracy)
        peers = command_line(train(data, *ONE_PASS))
        yield Job(f"read and train one pass, {name}", "C", ours, peers, tolerance=0.005)
        ours = calls("predict", data.model(*ONE_PASS), data.train)
        yield Job(f"read and predict, {name}", "C", ours, command_line(predict(data, *ONE_PASS)))
    tweets = large("tweets")
    for name, flags in ("4-grams", FOUR_GRAMS), ("default features", ()):
        run = calls("score-texts", tweets.model(*ONE_PASS, *flags), tweets.test)
        yield Job(f"a million calls on one tweet each, {name}", "C", run, limit=2)
