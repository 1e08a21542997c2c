"""What the corpus does not show of `farrow run -x spark`: models, faults and settings."""

import lzma
import os
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from farrow import load
from samples import make_reviews

pytestmark = pytest.mark.spark

ROWS = 6000
LOAD = "rows = LOAD 'rows.tsv' AS (label:int, text:chararray, id:int);"


@pytest.fixture
def pig(attached, farrow, tmp_path):
    texts, labels = make_reviews(ROWS)
    lines = sorted(f"{labels[i]}\t{texts[i]}\t{i}\n" for i in range(ROWS))  # by label
    (tmp_path / "rows.tsv").write_text("".join(lines))
    return lambda script, **how: farrow("run", "-x", "spark", "-e", script, **how)


def stored(folder):
    return [
        line for part in sorted(folder.glob("part-*")) for line in part.read_text().splitlines()
    ]


def executors(spark):
    """The process ids of this session's own executors."""
    threads = Path(f"/proc/{spark.sparkContext._gateway.proc.pid}/task")
    children = " ".join(file.read_text() for file in threads.glob("*/children")).split()
    return [
        int(child)
        for child in children
        if b"ExecutorBackend" in Path(f"/proc/{child}/cmdline").read_bytes()
    ]


def test_models_cross_between_engines_and_file_systems(pig, farrow, tmp_path):
    """viewfs: paths mean nothing outside Hadoop, just as hdfs: and s3a: do."""
    farrow("run", "-e", LOAD + "STORE rows INTO 'local' USING TextLRClassifierBuilder('bits=12');")
    scoring = """
        DEFINE Local ClassifyWithLRClassifier('{0}local');
        DEFINE Averaged ClassifyWithLRClassifier('{0}averaged');
        scores = FOREACH rows GENERATE id, Local(text).score AS a, Averaged(text).score AS b;
        STORE scores INTO '{0}{1}';"""
    there = "viewfs://tests/data/"
    pig(f"""SET fs.viewfs.mounttable.tests.link./data 'file://{tmp_path}';
        {LOAD.replace("rows.tsv", there + "rows.tsv")}
        STORE rows INTO '{there}averaged'
            USING TextLRClassifierBuilder('bits=12 ensemble=2 combine=average passes=2');
        {scoring.format(there, "by-spark")}""")
    farrow("run", "-e", LOAD + scoring.format("", "by-duckdb"))
    assert len(stored(tmp_path / "by-spark")) == ROWS
    assert sorted(stored(tmp_path / "by-spark")) == sorted(stored(tmp_path / "by-duckdb"))
    averaged = load(tmp_path / "averaged")
    assert averaged.members == 1
    assert list(averaged.predict(["superb", "dull"]).label) == ["1", "0"]


def test_a_failed_job_leaves_no_output(pig, tmp_path):
    script = LOAD + f"bad = FOREACH rows GENERATE 1 % (id - {ROWS - 1}); STORE bad INTO 'out';"
    failure = pig(script, fails=True)
    assert failure.returncode == 2
    assert failure.stderr.startswith("farrow: -e:1: the divisor of % is zero")
    assert [path.name for path in tmp_path.iterdir()] == ["rows.tsv"]


@pytest.mark.parametrize(
    "statement",
    [
        "other = STREAM rows THROUGH `cat`; DUMP other;",
        "STORE rows INTO 'm' USING TextLRClassifierBuilder('ensemble=2 bagging');",
    ],
)
def test_what_cannot_run_is_refused_before_any_job(pig, tmp_path, statement):
    failure = pig(f"{LOAD} STORE rows INTO 'first'; EXEC; {statement}", fails=True)
    assert failure.returncode == 6 and "cannot run on Spark" in failure.stderr
    assert not (tmp_path / "first").exists()


def test_split_settings_decide_the_tasks(pig, tmp_path):
    size = (tmp_path / "rows.tsv").stat().st_size
    pig(f"SET pig.maxCombinedSplitSize {size // 3 + 1}; {LOAD} STORE rows INTO 'out';")
    assert len(list((tmp_path / "out").glob("part-*"))) == 3
    assert stored(tmp_path / "out") == (tmp_path / "rows.tsv").read_text().splitlines()


def test_nested_blocks_and_parquet_agree_with_duckdb(pig, farrow, tmp_path):
    script = (
        LOAD
        + """few = FILTER rows BY id < 20;
        words = FOREACH few GENERATE id, TOKENIZE(text) AS words, ToDate((long)id) AS time;
        STORE words INTO '{0}' USING ParquetStorer();
        back = LOAD '{0}' USING ParquetLoader();
        kept = FOREACH back {{
            long_ones = FILTER words BY SIZE(token) > 4;
            GENERATE id, time, long_ones;
        }};
        DUMP kept;"""
    )
    expected = farrow("run", "-e", script.format("local")).stdout.splitlines()
    assert sorted(pig(script.format("by-spark")).stdout.splitlines()) == sorted(expected)
    assert len(expected) == 20


def test_plugins_and_codecs_that_hadoop_lacks(pig, build, tmp_path):
    (tmp_path / "names.xz").write_bytes(lzma.compress("émile zola\n".encode()))
    script = f"REGISTER '{build}/examples/initials.so'; a = LOAD 'names.xz' AS (name:chararray);"
    assert pig(script + "b = FOREACH a GENERATE Initials(name); DUMP b;").stdout == "(éz)\n"


def test_elephant_birds_files_cross_between_engines(pig, farrow, root, tmp_path):
    """One schema is found in the working folder. The other is named, and imports a third."""
    shutil.copytree(root / "tests/records/data", tmp_path, dirs_exist_ok=True)
    script = """
        events = LOAD 'event.lines.lzo' USING ThriftPigLoader('Event');
        statuses = LOAD 'status.block.lzo' USING ProtobufPigLoader('Status', 'status.proto');
        STORE events INTO '{0}/events' USING LzoThriftBlockPigStorage('Event');
        STORE statuses INTO '{0}/statuses'
            USING LzoProtobufB64LinePigStorage('Status', 'status.proto');"""
    pig(script.format("spark"))
    farrow("run", "-e", script.format("local"))
    reading = """events = LOAD '{0}/events' USING ThriftPigLoader('Event'); DUMP events;
        statuses = LOAD '{0}/statuses' USING ProtobufPigLoader('Status'); DUMP statuses;"""
    by_spark, local = (farrow("run", "-e", reading.format(each)) for each in ("spark", "local"))
    assert by_spark.stdout == local.stdout and len(local.stdout.splitlines()) == 500
    assert {part.suffix for part in tmp_path.glob("spark/*/part-*")} == {".lzo"}


def test_an_executor_dies_in_the_middle_of_training(pig, attached, tmp_path):
    members = 5
    script = f"""SET pig.maxCombinedSplitSize 100000; {LOAD}
        rows = FOREACH rows GENERATE *, RANDOM() AS random;
        SPLIT rows INTO training IF random <= 0.5, test IF random > 0.5;
        STORE test INTO 'test';
        shuffled = ORDER training BY random PARALLEL {members};
        STORE shuffled INTO 'model' USING TextLRClassifierBuilder('passes=4000');
        STORE training INTO 'training';"""
    tracker = attached.sparkContext.statusTracker()

    def is_training():
        stages = filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))
        return any(stage.numTasks == members and stage.numActiveTasks == 2 for stage in stages)

    with ThreadPoolExecutor() as background:
        run = background.submit(pig, script)
        while not is_training():
            assert not run.done(), run.result().stderr
            time.sleep(0.01)
        os.kill(executors(attached)[0], signal.SIGKILL)
        log = run.result().stderr

    training, test = (
        [int(line.split("\t")[2]) for line in stored(tmp_path / half)]
        for half in ("training", "test")
    )
    assert sorted(training + test) == list(range(ROWS))
    assert 0.45 < len(training) / ROWS < 0.55
    assert re.search(r"Trained on (\d+) rows", log)[1] == str(len(training))
    assert load(tmp_path / "model").members == members


def test_csv_gives_back_a_text_that_looks_like_a_formula(pig, tmp_path):
    (tmp_path / "in").write_text("=1+1\n'-a\n-5\n")
    pig("""a = LOAD 'in' AS (text:chararray); STORE a INTO 'csv' USING CSVExcelStorage();
        b = LOAD 'csv' USING CSVExcelStorage() AS (text:chararray); STORE b INTO 'out';""")
    assert sorted(stored(tmp_path / "csv")) == ["''-a", "'=1+1", "-5"]
    assert sorted(stored(tmp_path / "out")) == ["'-a", "-5", "=1+1"]
