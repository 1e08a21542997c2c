"""Training, keeping and applying models in stock DuckDB."""

import math
from pathlib import Path

import pytest

ACCURACY = "SELECT avg((farrow_predict({}, text).label = label::VARCHAR)::INT) FROM reviews"


@pytest.fixture
def trained(db):
    db.run("SELECT farrow_save(farrow_train(label, text), 'model') FROM reviews")
    return db


def test_scores_are_the_command_lines(trained, farrow):
    lines = farrow("predict", "model", "reviews.tsv").stdout.splitlines()[1:]
    predictions = trained.column("SELECT farrow_predict('model', text) FROM reviews ORDER BY id")
    assert len(lines) == len(predictions) == 2000
    for line, prediction in zip(lines, predictions, strict=True):
        label, confidence, score = line.split("\t")
        assert prediction["label"] == label
        assert prediction["confidence"] == pytest.approx(float(confidence), abs=1e-5)
        assert prediction["score"] == pytest.approx(float(score), abs=1e-5)
    assert trained.value(ACCURACY.format("'model'")) > 0.87


def test_a_path_a_blob_and_a_handle_agree(trained):
    trained.run("CREATE TABLE models AS SELECT content AS model FROM read_blob('model')")
    sources = ["'model'", "model", "farrow_load(model)", "farrow_blob('model')"]
    sums = ", ".join(f"fsum(farrow_predict({source}, text).score)" for source in sources)
    (totals,) = trained.rows(f"SELECT {sums} FROM reviews, models")
    assert totals == pytest.approx([totals[0]] * 4, rel=1e-12)


def test_the_model_ignores_row_order_and_threads(db):
    db.run(
        "CREATE TABLE many AS SELECT label, text || ' ' || i % 7 AS text "
        "FROM reviews, range(70) t(i)"
    )
    train = "SELECT md5(farrow_train(label, text, 'passes=1 ngrams=4')) FROM "
    hashes = set()
    for threads, rows in (1, "many"), (4, "many"), (2, "(FROM many ORDER BY label, text DESC)"):
        db.run(f"SET threads = {threads}")
        hashes.add(db.value(train + rows))
    assert len(hashes) == 1


def test_each_group_gets_the_model_of_its_own_rows(db):
    db.run(
        "CREATE VIEW shops AS SELECT id % 3 AS shop, xor(label, (id % 3 = 0)::INT) AS "
        "label, text FROM reviews"
    )
    db.run(
        "CREATE TABLE models AS SELECT shop, farrow_train(label, text) AS model "
        "FROM shops GROUP BY shop"
    )
    for shop in range(3):
        alone = f"SELECT md5(farrow_train(label, text)) FROM shops WHERE shop = {shop}"
        assert db.value(alone) == db.value(f"SELECT md5(model) FROM models WHERE shop = {shop}")
    correct = "(farrow_predict(model, text).label = label::VARCHAR)::INT"
    assert db.value(f"SELECT avg({correct}) FROM shops JOIN models USING (shop)") > 0.87


def test_columns_are_matched_by_name_whatever_their_types(db):
    db.run(
        "CREATE TYPE site AS ENUM ('a', 'b'); CREATE TABLE log AS "
        "SELECT (i % 61)::DECIMAL(5, 1) AS age, "
        "['a', 'b'][1 + i % 2]::site AS site, i % 61 > 20 AND i % 2 = 0 AS label "
        "FROM range(3000) t(i);"
        "SELECT farrow_save(farrow_train(label, log), 'model') FROM log"
    )
    typed = db.column("SELECT farrow_predict('model', log) FROM log")
    spelt = "{extra: 1, site: site::VARCHAR, age: age::VARCHAR}"
    assert db.column(f"SELECT farrow_predict('model', {spelt}) FROM log") == typed
    wrong = "farrow_predict('model', log).label != label::VARCHAR"
    assert db.value(f"SELECT count(*) FROM log WHERE {wrong}") < 100
    assert "site" in db.error("SELECT farrow_predict('model', {age: 3})")


def test_weights_and_time_order_are_fields_that_options_name(db):
    db.run(
        "CREATE TABLE drift AS SELECT i AS t, i >= 500 AS y, 'same' AS text FROM range(1000) r(i)"
    )
    score = (
        "SELECT farrow_predict(farrow_train(y, {{text: text, "
        "x: {}}}, '{}'), 'same').score FROM drift"
    )
    assert db.value(score.format("if(y, 9, 1)", "weight=x")) == pytest.approx(0.9, abs=0.05)
    assert db.value(score.format("t", "order_by=x")) > 0.6
    assert db.value(score.format("-t", "order_by=x")) < 0.4


def test_null_in_gives_null_out(trained):
    for function in "farrow_predict", "farrow_probabilities", "farrow_explain":
        for arguments in (
            "NULL, 'a'",
            "'model', NULL",
            "'model', NULL::VARCHAR",
            "'model', 'a', NULL",
        ):
            assert trained.value(f"SELECT {function}({arguments})") is None
    for call in "farrow_save(NULL, 'x')", "farrow_load(NULL)", "farrow_hash(NULL)":
        assert trained.value(f"SELECT {call}") is None
    assert trained.value("SELECT farrow_train(label, text) FROM reviews WHERE id < 0") is None
    assert trained.value("SELECT farrow_train(label, text, NULL) FROM reviews") is None
    some = "farrow_predict('model', if(id % 3 = 0, NULL, text)).score"
    assert trained.value(f"SELECT count({some}) FROM reviews") == 1334


def test_a_new_file_is_picked_up_and_a_handle_keeps_the_old(trained):
    handle = trained.value("SELECT farrow_load('model')")
    trained.run("SELECT farrow_save(farrow_train(1 - label, text), 'model') FROM reviews")
    assert trained.value(ACCURACY.format("'model'")) < 0.13
    assert trained.value(ACCURACY.format(handle)) > 0.87
    trained.run(f"SELECT farrow_unload({handle})")
    assert "not the handle" in trained.error(ACCURACY.format(handle))


def test_probabilities_explanations_and_weights_fit_together(trained):
    ((prediction, chances, why),) = trained.rows(
        "SELECT farrow_predict('model', t), farrow_probabilities('model', t), "
        "farrow_explain('model', t, 3) FROM (VALUES ('a superb film')) v(t)"
    )
    assert chances == pytest.approx({"1": prediction["score"], "0": 1 - prediction["score"]})
    parts = [part["contribution"] for part in why["contributions"]]
    assert len(parts) == 3
    assert sum(parts) + why["rest"] == pytest.approx(why["margin"], abs=1e-5)
    assert 1 / (1 + math.exp(-why["margin"])) == pytest.approx(prediction["score"], abs=1e-5)
    as_table = trained.rows("FROM farrow_weights('model')")
    assert as_table == trained.rows("SELECT unnest(farrow_weights('model'), max_depth := 2)")
    assert len(as_table) > 100
    assert trained.value("SELECT value FROM farrow_inspect('model') WHERE name = 'rows'") == "2000"


def test_models_merge_and_a_query_may_choose_the_rule(db):
    db.run(
        "CREATE TABLE parts AS SELECT farrow_train(label, text) AS model FROM reviews "
        "GROUP BY id % 3;"
        "SELECT farrow_save(farrow_merge(list(model)), 'all') FROM parts"
    )
    mean = db.value("SELECT avg(farrow_predict(model, 'poor phone').score) FROM parts")
    assert db.value("SELECT farrow_predict('all', 'poor phone', 'vote').score") == pytest.approx(
        mean, abs=1e-3
    )
    assert "vote" in db.error("SELECT farrow_predict('all', 'poor phone', 'ballot')")


def test_training_goes_on_from_a_model(trained):
    more = "(SELECT farrow_train(label, text, 'initial=model passes=1') FROM reviews WHERE id <= 4)"
    assert trained.value(ACCURACY.format(more)) > 0.85


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("farrow_train(label, text, 'pases=3')", "unknown option 'pases'"),
        ("farrow_train(label, text, 'seed=' || id % 2)", "same for all rows"),
        ("farrow_train(nullif(label, 0), text)", "label"),
        ("farrow_train(label, {t: TIME '10:00:00'})", "column t: farrow does not read this type"),
        ("farrow_predict('absent', text)", "cannot open the model absent"),
        ("farrow_predict('junk'::BLOB, text)", "model"),
        ("farrow_predict(0.5, text)", "must be a model"),
    ],
)
def test_mistakes_are_named(db, call, words):
    assert words in db.error(f"SELECT {call} FROM reviews")
    assert db.value("SELECT count(*) FROM reviews") == 2000


@pytest.mark.parametrize(
    "call",
    [
        "farrow_train(label, text ORDER BY id)",
        "farrow_train(label, text) OVER ()",
        "farrow_auc(label, id ORDER BY text)",
        "farrow_auc(label, id) OVER ()",
    ],
)
@pytest.mark.parametrize("rows", [8, 2000])
def test_forms_that_crash_duckdb_1_are_errors_there(db, call, rows):
    query = "SELECT DISTINCT md5(({})::VARCHAR) FROM reviews WHERE id <= " + str(rows)
    if db.version.startswith("v1."):
        assert "cannot run this aggregate with ORDER BY or OVER" in db.error(query.format(call))
    else:
        plain = (
            call.replace(" ORDER BY id", "").replace(" ORDER BY text", "").replace(" OVER ()", "")
        )
        assert db.value(query.format(call)) == db.value(query.format(plain))


def test_training_is_refused_over_a_moving_window(db):
    running = "farrow_train(label, text, 'classes=0,1') OVER (ORDER BY id ROWS 100 PRECEDING)"
    assert "not a window function" in db.error(f"SELECT {running} FROM reviews WHERE id < 200")


def test_file_access_can_be_turned_off(trained, tmp_path):
    handle = trained.value("SELECT farrow_load('model')")
    trained.run("SELECT farrow_disable_files()")
    for query in (
        "SELECT farrow_predict('model', 'a')",
        "SELECT farrow_load('model')",
        "FROM farrow_weights('model')",
        f"SELECT farrow_save({handle}, 'copy')",
        "SELECT farrow_train(label, text, 'initial=model') FROM reviews",
        "FROM read_tsv('reviews.tsv')",
        "FROM read_libsvm('reviews.tsv')",
    ):
        assert "turned file access off" in trained.error(query)
    trained.run(f"LOAD '{trained.extension}'")
    assert "turned file access off" in trained.error("SELECT farrow_load('model')")
    assert not (tmp_path / "copy").exists()
    assert trained.value(ACCURACY.format(handle)) > 0.87


def test_loading_writes_nothing_and_works_read_only(trained, tmp_path):
    trained.run("ATTACH 'shop.db'; CREATE TABLE shop.reviews AS FROM reviews; DETACH shop")
    path = tmp_path / "shop.db"
    before = path.read_bytes()
    for mode in "READ_ONLY", "READ_WRITE":
        trained.reopen(path, access_mode=mode)
        assert trained.value(ACCURACY.format("'model'")) > 0.87
    trained.close()
    assert path.read_bytes() == before


def test_rows_spill_to_a_scratch_file_that_ends_with_the_query(db, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    rows = (
        "(SELECT i % 2 AS label, i % 50 // 2 AS g, repeat('x', 4000) || i AS text "
        "FROM range(12000) r(i))"
    )
    query = (
        "SELECT count(m) FROM (SELECT farrow_train(label, text, 'passes=1 words=1 "
        f"ngrams=0') m FROM {rows} GROUP BY g)"
    )
    assert "TMPDIR" in db.error(query)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert db.value(query) == 25
    db.run("SELECT 1")
    assert not [
        link
        for link in Path("/proc/self/fd").iterdir()
        if f"{tmp_path}/farrow-" in str(link.resolve())
    ]
