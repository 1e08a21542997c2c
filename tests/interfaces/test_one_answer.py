"""A model trained through any interface gives the same predictions through all of them."""

import subprocess

import duckdb
import farrow
import numpy as np
import pyarrow.csv
import pytest
from samples import write_reviews
from sklearn.datasets import dump_svmlight_file

TSV = pyarrow.csv.ParseOptions(delimiter="\t")


def fields(lines):
    return [line.split("\t")[-3:] for line in lines]


class Texts:
    name = "texts.tsv"
    pig_load = "LOAD 'texts.rows' AS (label:int, text:chararray)"
    pig_input, builder = "text", "TextLRClassifierBuilder"
    sql_table, sql_input = "'texts.tsv'", "text"

    def __init__(self, folder):
        self.X, self.y = write_reviews(folder / self.name, 300)
        write_reviews(folder / "texts.rows", 300, header=False)


class Sparse:
    name = "sparse.svm"
    pig_load = "LOAD 'sparse.svm' USING SVMLightStorage() AS (label:int, features:map[])"
    pig_input, builder = "features", "FeaturesLRClassifierBuilder"
    sql_table, sql_input = "read_libsvm('sparse.svm')", "features"

    def __init__(self, folder):
        random = np.random.default_rng(0)
        X = random.integers(-8, 8, (300, 20)) / 4 * (random.random((300, 20)) < 0.5)
        dump_svmlight_file(X, X[:, :5].sum(axis=1) > 0, str(folder / self.name), zero_based=False)
        self.X, self.y = farrow.load_libsvm(folder / self.name)


class Table:
    name = "table.tsv"
    pig_load = "LOAD 'table.rows' AS (label:int, age:double, site:chararray)"
    pig_input, builder = "age, site", "FeaturesLRClassifierBuilder"
    sql_table, sql_input = "'table.tsv'", "{age: age, site: site}"

    def __init__(self, folder):
        rows = [(i % 47 + 18.5, "abcde"[i % 5]) for i in range(300)]
        lines = "".join(f"{int(age > 50 or site == 'b')}\t{age}\t{site}\n" for age, site in rows)
        (folder / "table.rows").write_text(lines)
        (folder / self.name).write_text("label\tage\tsite\n" + lines)
        table = pyarrow.csv.read_csv(folder / self.name, parse_options=TSV).to_pandas()
        self.X, self.y = table[["age", "site"]], table["label"]


class Interfaces:
    """train_X writes the model file `X`; score_X gives each row's label, confidence and score."""

    def __init__(self, data, run, client, folder):
        self.data, self.run, self.client, self.folder = data, run, client, folder
        self.sql = farrow.connect()

    def pig(self, script):
        (self.folder / "script.pig").write_text(f"rows = {self.data.pig_load};\n{script}")
        self.run("run", "script.pig")

    def c(self, *words):
        rows = (self.folder / "texts.rows").read_text()
        return subprocess.check_output([self.client, *words], input=rows, text=True).splitlines()

    def train_shell(self):
        self.run("train", self.data.name, "-o", "shell")

    def score_shell(self, model):
        return fields(self.run("predict", model, self.data.name).stdout.splitlines()[1:])

    def train_pig(self):
        self.pig(f"STORE rows INTO 'pig' USING {self.data.builder}();")

    def score_pig(self, model):
        self.pig(f"""DEFINE Classify ClassifyWithLRClassifier('{model}');
            scored = FOREACH rows GENERATE FLATTEN(Classify({self.data.pig_input}));
            STORE scored INTO 'by-{model}';""")
        parts = sorted((self.folder / f"by-{model}").glob("part-*"))
        return fields("".join(part.read_text() for part in parts).splitlines())

    def train_sql(self):
        model = f"farrow_train(label, {self.data.sql_input})"
        self.sql.execute(f"SELECT farrow_save({model}, 'sql') FROM {self.data.sql_table}")

    def score_sql(self, model):
        prediction = f"farrow_predict('{model}', {self.data.sql_input})"
        return self.sql.execute(
            f"SELECT unnest({prediction}) FROM {self.data.sql_table}"
        ).fetchall()

    def train_python(self):
        farrow.FarrowClassifier().fit(self.data.X, self.data.y).save("python")

    def score_python(self, model):
        return list(zip(*farrow.load(model).predict(self.data.X), strict=True))

    def train_c(self):
        self.c("train", "c")

    def score_c(self, model):
        return fields(self.c("score", model))


@pytest.fixture
def run(request):
    return request.getfixturevalue("farrow")


@pytest.mark.parametrize("kind", [Texts, Sparse, Table])
def test_every_pair_of_interfaces(kind, run, build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = kind(tmp_path)
    interfaces = Interfaces(data, run, build / "api/client", tmp_path)
    names = ["python", "shell", "pig", "sql"] + ["c"] * (kind is Texts)
    for trainer in names:
        getattr(interfaces, f"train_{trainer}")()
        answers = [np.array(getattr(interfaces, f"score_{name}")(trainer), float) for name in names]
        assert (answers[0][:, 0] == data.y).mean() > 0.9, trainer
        for scorer, answer in zip(names, answers, strict=True):
            tolerance = 1e-6 if scorer == "shell" else 0  # it prints fewer digits
            assert answer == pytest.approx(answers[0], abs=tolerance, rel=0), (trainer, scorer)


def test_an_open_connection_can_be_readied():
    connection = duckdb.connect(config={"allow_unsigned_extensions": True})
    assert farrow.connect(connection) is connection
    assert connection.execute("SELECT farrow_train(x, x::TEXT) FROM range(0) t(x)").fetchall() == [
        (None,)
    ]
