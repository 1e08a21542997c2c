import json

import pytest


@pytest.mark.thread_sanitizer
@pytest.mark.parametrize("name", ["tweets", "rcv1", "criteo", "dense"])
def test_rows_depend_only_on_the_seed(farrow, name):
    rows = farrow("dataset", name, "--rows", 4100, "--threads", 3).stdout
    assert rows.count("\n") == 4100 + (name == "tweets")
    assert rows.startswith(farrow("dataset", name, "--rows", 2100, "--threads", 1).stdout)
    assert not rows.startswith(farrow("dataset", name, "--rows", 9, "--seed", 2).stdout)


@pytest.mark.parametrize(
    "words",
    [
        ["tweets"],
        ["tweets", "--chinese"],
        ["rcv1"],
        ["criteo"],
        ["criteo", "--format", "csv"],
        ["dense"],
    ],
    ids=" ".join,
)
def test_another_seed_has_the_same_noisy_signal(farrow, words):
    farrow("dataset", *words, "--rows", 6000, "-o", "train")
    farrow("dataset", *words, "--rows", 2000, "--seed", 2, "-o", "test")
    farrow("train", "train", "-o", "model", "--passes", 1)
    assert 0.65 < json.loads(farrow("eval", "model", "test", "--json").stdout)["auc"] < 0.995


@pytest.mark.address_sanitizer
def test_logged_tweets_have_languages_and_emoticons(farrow, tmp_path):
    farrow("dataset", "tweets", "--rows", 1000, "-o", "tweets.jsonl")
    tweets = [json.loads(line) for line in (tmp_path / "tweets.jsonl").read_text().splitlines()]
    assert len({tweet["id"] for tweet in tweets}) == 1000
    assert {tweet["lang"] for tweet in tweets} == {"en", "es", "ja", "zh"}
    assert 100 < sum(tweet["text"].endswith("(") for tweet in tweets) < 400


def test_mistakes_list_the_choices(farrow):
    assert "tweets, rcv1" in farrow("dataset", "tweet", fails=True).stderr
    assert "libsvm or csv" in farrow("dataset", "criteo", "--format", "x", fails=True).stderr
