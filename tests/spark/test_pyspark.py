import farrow
import farrow.spark
import numpy as np
import pyarrow as pa
import pytest
from farrow.spark import FarrowClassifier, FarrowModel, FarrowRegressor
from pages import blocks_of, run_script
from pyspark.errors import PythonException
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.ml.feature import VectorAssembler
from samples import make_reviews

pytestmark = pytest.mark.spark

TEXTS, LABELS = make_reviews(1000)
TWEETS = {"label": LABELS[:100], "text": TEXTS[:100]}


@pytest.fixture(scope="module")
def reviews(spark):
    """Sorted by label, so that each partition holds one class or no rows."""
    rows = spark.createDataFrame(
        pa.table({"id": range(len(TEXTS)), "label": LABELS, "text": TEXTS})
    )
    return rows.repartition(3, "label").cache()


def rows_learned_from(model):
    return int(dict(model.notes)["rows"])


def test_sql_functions_agree_with_python(spark, reviews, tmp_path):
    model = farrow.train(TEXTS, LABELS, bits=12)
    model.save(tmp_path / "model")
    farrow.spark.register(spark, {"liked": f"file://{tmp_path}/model"})
    (tmp_path / "model").unlink()  # executors have their own copy
    query = """SELECT farrow_predict('liked', text).score, farrow_probabilities('liked', text)['1'],
                      farrow_predict('liked', NULL) FROM {reviews} ORDER BY id"""
    scores, probabilities, nulls = zip(*spark.sql(query, reviews=reviews).collect(), strict=True)
    assert list(scores) == list(probabilities) == list(model.predict(TEXTS).score)
    assert set(nulls) == {None}

    query = (
        "SELECT farrow_train(label, farrow_hash(text), 'bits=12') FROM {reviews} GROUP BY id % 2"
    )
    models = [farrow.load(row[0]) for row in spark.sql(query, reviews=reviews).collect()]
    assert [rows_learned_from(model) for model in models] == [500, 500]
    with pytest.raises(PythonException, match="no model 'other' was sent"):
        spark.sql("SELECT farrow_predict('other', 'text')").collect()


def test_a_pipeline_is_saved_loaded_and_scores_as_elsewhere(spark, reviews, tmp_path):
    estimator = FarrowClassifier(featuresCol="text", ensemble=3, combine="vote", bits=12)
    estimator.save(str(tmp_path / "estimator"))
    Pipeline(stages=[FarrowClassifier.load(str(tmp_path / "estimator"))]).fit(reviews).save(
        str(tmp_path / "fitted")
    )
    fitted = PipelineModel.load(str(tmp_path / "fitted"))
    scored = fitted.transform(reviews).orderBy("id").cache()
    assert [row.prediction for row in scored.collect()] == LABELS
    assert BinaryClassificationEvaluator().evaluate(scored) == 1

    (file,) = tmp_path.glob("fitted/stages/*/model")
    model = farrow.load(file)
    assert model.members == 3
    assert [row.probability[1] for row in scored.collect()] == list(model.predict(TEXTS).score)


def test_averaging_gives_one_model_as_good_as_a_local_one(spark):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 4000))
    table = pa.table(
        {
            "a": a,
            "b": b * 1000,
            "label": np.where(a + b + random.normal(size=4000) > 0, "yes", "no"),
        }
    )
    rows = spark.createDataFrame(table.sort_by("label"))
    model = FarrowClassifier(inputCols=["a", "b"], passes=2, bits=12).fit(rows).model
    accuracy = [
        (each.predict(table).label == table["label"].to_numpy()).mean()
        for each in (model, farrow.train(table))
    ]
    assert model.members == 1
    assert accuracy[0] > accuracy[1] - 0.01


def test_tasks_with_one_class_or_no_rows_do_no_harm(spark):
    rows = spark.createDataFrame(
        pa.table({"label": ["a", "b", "c"], "text": ["one", "two", "three"]})
    )
    model = FarrowClassifier(featuresCol="text", ensemble=4, bits=8).fit(rows).model
    assert model.classes == ("a", "b", "c")
    assert list(model.predict(["one", "two", "three"]).label) == ["a", "b", "c"]


def test_regression_on_mllib_vectors(spark):
    X = np.random.default_rng(0).normal(size=(600, 4)) * (np.arange(2400).reshape(600, 4) % 7 < 3)
    table = pa.table({**dict(zip("abcd", X.T, strict=True)), "label": X @ [1, 2, 3, 4]})
    rows = VectorAssembler(inputCols=list("abcd"), outputCol="features").transform(
        spark.createDataFrame(table)
    )
    model = FarrowRegressor(ensemble=1).fit(rows).model
    predicted = FarrowModel(model).transform(rows).select("prediction").toArrow()[0].to_numpy()
    assert predicted == pytest.approx(model.predict(X).score, abs=1e-5)
    assert np.corrcoef(predicted, table["label"])[0, 1] > 0.99


def test_labels_that_read_alike_are_refused_though_no_task_sees_both(spark):
    rows = spark.createDataFrame(pa.table({"label": ["Pos", "pos"], "text": ["one", "two"]}))
    with pytest.raises(farrow.FarrowError, match="differ only by case"):
        FarrowClassifier(featuresCol="text", ensemble=2).fit(rows.coalesce(1))


def test_the_manuals_examples_run(spark, working_in, root, tmp_path):
    """In this session, which spares each page the start of its own."""
    for page in "spark", "pairs":
        (folder := tmp_path / page).mkdir()
        code = [each.code for each in blocks_of(root / f"docs/{page}.md") if each.tag == "spark"]
        given = {"spark": spark, "tweets": spark.createDataFrame(pa.table(TWEETS))}
        with working_in(folder):
            if page == "pairs":
                run_script(root / "tests/docs/setup/pairs.sh", folder)
                given["entities_frame"] = spark.read.parquet("entities.parquet")
            exec("".join(code), given)
    assert given["report"].pairs == 400 and (tmp_path / "spark/model").exists()


def test_bad_data_is_reported_plainly(reviews):
    with pytest.raises(farrow.FarrowError, match="one class"):
        FarrowClassifier(featuresCol="text").fit(reviews.where("label = 1"))
