"""Loaders, hashing, sampling, measures and emoticons in stock DuckDB."""

import gzip
import subprocess

import numpy as np
import pytest
from sklearn import datasets, metrics


def test_libsvm_written_by_sql_is_read_back_and_by_scikit_learn(db):
    db.run(
        "CREATE TABLE hashed AS SELECT label, farrow_hash(text, 'ngrams=4 bits=12') AS "
        "features FROM reviews;"
        "COPY (SELECT farrow_libsvm(label, features) FROM hashed) "
        "TO 'out.svm' (FORMAT csv, HEADER false)"
    )
    expected = db.rows("SELECT label::VARCHAR, features FROM hashed")
    assert db.rows("FROM read_libsvm('out.svm')") == expected
    matrix, labels = datasets.load_svmlight_file("out.svm", n_features=4096, zero_based=True)
    assert labels.tolist() == [int(label) for label, _ in expected]
    for row, (_, features) in zip(matrix[:50], expected, strict=False):
        assert dict(zip(map(str, row.indices), row.data, strict=True)) == pytest.approx(features)


def test_libsvm_lines_are_sorted_and_refuse_what_they_cannot_hold(db):
    assert db.value("SELECT farrow_libsvm(true, MAP {'9': 1, '2': 0.5, '02': 1})") == "1 2:1.5 9:1"
    assert db.value("SELECT farrow_libsvm(-1, [0, 2.5, NULL, 1])") == "-1 1:2.5 3:1"
    assert "hash the features" in db.error("SELECT farrow_libsvm(1, MAP {'red': 1})")
    assert "one word" in db.error("SELECT farrow_libsvm('a 3:1', [1])")


def test_loaders_take_lists_options_and_projections(db, tmp_path):
    (tmp_path / "a.svm").write_text("1 1:0.5\n0 2:x\n")
    (tmp_path / "b.svm.gz").write_bytes(gzip.compress(b"-1 18446744073709551615:2\n"))
    assert "a.svm:2" in db.error("FROM read_libsvm('a.svm')")
    both = "read_libsvm(['a.svm', 'b.svm.gz'], skip_bad_rows := true, positions := true)"
    assert db.rows(f"SELECT features, label FROM {both} ORDER BY position") == [
        ({"1": 0.5}, "1"),
        ({"18446744073709551615": 2}, "-1"),
    ]
    assert db.value("SELECT farrow_warnings()") == [
        {"count": 1, "warning": "bad rows were skipped"}
    ]
    assert db.value(f"SELECT count(*) FROM {both}") == 2
    assert "absent.svm" in db.error("FROM read_libsvm('absent.svm')")


def test_a_pipe_loses_no_rows_to_a_statement_that_is_bound_twice(db, tmp_path):
    (tmp_path / "rows").write_text("1 1:1\n" * 500_000)
    for form in "SELECT count(*) FROM {}", "FROM {0} UNION ALL FROM {0}":
        with subprocess.Popen(["cat", "rows"], stdout=subprocess.PIPE) as writer:
            query = form.format(f"read_libsvm('/dev/fd/{writer.stdout.fileno()}')")
            db.run(f"DESCRIBE {query}")
            if "UNION" in query:
                assert "only once" in db.error(query)
            else:
                assert db.value(query) == 500_000
            writer.kill()


def test_a_list_gives_an_option_its_items(db, tmp_path):
    (tmp_path / "t.txt").write_text("1;a\n")
    table = "read_tsv('t.txt', delimiter := ';', header := false, columns := ['y', 'x'])"
    assert db.rows(f"SELECT x, y FROM {table}") == [("a", "1")]


def test_a_large_file_keeps_its_order_and_every_row(db, tmp_path):
    count = 300_000
    (tmp_path / "big.svm").write_text("".join(f"{i} {i}:1 {i + 1}:2\n" for i in range(count)))
    db.run("CREATE TABLE big AS FROM read_libsvm('big.svm')")
    assert (
        db.value("SELECT count(*) FROM big WHERE label::INT = rowid AND features[rowid + 1] = 2")
        == count
    )
    db.run(
        "PREPARE total AS SELECT sum(label::INT) "
        "FROM read_libsvm('big.svm'); EXECUTE total; EXECUTE total"
    )
    assert (
        db.value("SELECT sum(label::INT)::BIGINT FROM read_libsvm('big.svm')")
        == count * (count - 1) // 2
    )
    assert db.column("SELECT label FROM read_libsvm('big.svm') LIMIT 2") == ["0", "1"]
    assert db.value("SELECT label FROM read_libsvm('big.svm') LIMIT 1 OFFSET 200000") == "200000"
    with open("big.svm", "a") as file:
        file.write("1 x\n")
    assert f"big.svm:{count + 1}" in db.error("CREATE TABLE bad AS FROM read_libsvm('big.svm')")


def test_hashing_depends_on_the_row_alone(db):
    together = db.column("SELECT farrow_hash(text, 'ngrams=4') FROM reviews WHERE id <= 3")
    for row, features in enumerate(together, 1):
        text = db.value(f"SELECT text FROM reviews WHERE id = {row}")
        assert db.value(f"SELECT farrow_hash('{text}', 'ngrams=4')") == features
    assert len(db.value("SELECT farrow_hash('abcdefg', 'ngrams=0 words=1')")) == 1
    assert "unknown option 'passes'" in db.error("SELECT farrow_hash('a', 'passes=2')")


def test_samples_follow_keys_rates_and_seeds(db):
    db.run("CREATE TABLE t AS SELECT i, i % 5000 AS who, i % 2 AS label FROM range(50000) r(i)")

    def kept(condition):
        return set(db.column(f"SELECT i FROM t WHERE {condition}"))

    tenth = kept("farrow_sample(0.1, t)")
    assert len(tenth) == pytest.approx(5000, abs=270)
    assert tenth < kept("farrow_sample(0.2, t)")
    assert len(tenth & kept("farrow_sample(0.1, t, 7)")) == pytest.approx(500, abs=90)
    people = kept("farrow_sample(0.3, who)")
    assert people == kept("farrow_random(who::VARCHAR) < 0.3")
    assert people == {i for i in range(50000) if i % 5000 in people}
    strata = kept("farrow_sample_stratified('0.0: 0.1', label, i)")
    assert strata == kept("label = 1 OR farrow_sample(0.1, i)")
    for size, rows in (0, 0), (123, 1230), (9999, 50000):
        rate = f"(SELECT farrow_rate_for_size({size}, who, 3) FROM t)"
        assert len(kept(f"farrow_sample({rate}, who, 3)")) == rows
    assert "from 0 to 1" in db.error("SELECT farrow_sample(10, 1)")


def test_measures_agree_with_scikit_learn(db):
    db.run(
        "CREATE TABLE t AS SELECT id % 2 AS part, label, 1 + id % 3 AS w, "
        "round(0.1 + 0.3 * label + 0.5 * farrow_random(id), 2) AS p FROM reviews"
    )
    for part, *found in db.rows(
        "SELECT part, farrow_auc(label, p), farrow_auc(label = 1, p, w), "
        "farrow_average_precision(2 * label - 1, p), farrow_log_loss(label::VARCHAR, p, w), "
        "farrow_log_loss(['a', 'b'][label + 1], MAP {'a': 1 - p, 'b': p}) FROM t GROUP BY part"
    ):
        y, p, w = np.array(db.rows(f"SELECT label, p, w FROM t WHERE part = {part}")).T
        assert found == pytest.approx(
            [
                metrics.roc_auc_score(y, p),
                metrics.roc_auc_score(y, p, sample_weight=w),
                metrics.average_precision_score(y, p),
                metrics.log_loss(y, p, sample_weight=w),
                metrics.log_loss(y, p),
            ]
        )
    running = "farrow_auc(label, p) OVER (ORDER BY rowid ROWS 999 PRECEDING)"
    assert db.column(f"SELECT {running} FROM t ORDER BY rowid")[-1] == pytest.approx(
        db.value("SELECT farrow_auc(label, p) FROM t WHERE rowid >= 1000")
    )
    assert db.value("SELECT farrow_auc(label, p) FROM t WHERE label = 1") is None
    assert "pass a comparison" in db.error("SELECT farrow_auc('spam', 0.5)")
    assert "not a probability" in db.error("SELECT farrow_log_loss(1, 2.5)")


def test_emoticons_are_found_and_removed(db):
    cases = {
        "nice :) :-))) =] ;)x": ("nice    x", None),
        "so fun:D (: ok : )": ("so fun  ok ", None),
        "no:( :'( :-[ ): =(": (None, "no    "),
        "Re:Dear f=(x) a[1:[2]] note: (so) (see it): ok http://a.b": (None, None),
    }
    for text, expected in cases.items():
        for mood, remainder in zip(("positive", "negative"), expected, strict=True):
            assert db.rows(
                f"SELECT farrow_has_{mood}_emoticon($${text}$$), "
                f"farrow_remove_{mood}_emoticons($${text}$$)"
            ) == [(remainder is not None, remainder or text)]
