"""Each way of installing works outside the checkout, once its sources and build are gone.

All three install what is committed. They compile with the flags of ./dev, so ccache shares objects.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from samples import write_reviews

pytestmark = pytest.mark.slow

SCRIPT = """
rows = LOAD 'rows.tsv' AS (label:int, text:chararray);
STORE rows INTO 'by-pig' USING TextLRClassifierBuilder();
DEFINE Classify ClassifyWithLRClassifier('by-pig');
correct = FILTER rows BY label == Classify(text).label;
total = FOREACH (GROUP correct ALL) GENERATE COUNT(correct);
DUMP total;
"""

PROGRAM = """
import farrow, sys
assert farrow.__file__.startswith(sys.prefix)
texts, labels = ["superb", "dull"] * 20, [1, 0] * 20
for learner in ("logistic", "lbfgs"):
    assert farrow.FarrowClassifier(learner=learner).fit(texts, labels).score(texts, labels) == 1
trees = farrow.FarrowClassifier(learner="boosted_trees", trees=5).fit([[x] for x in labels], labels)
assert list(trees.predict([[1], [0]])) == [1, 0]
query = "SELECT farrow_predict('model', 'superb').label"
assert farrow.connect().sql(query).fetchall() == [("1",)]
print(open("/proc/self/maps").read())
"""

DEVELOPING = {
    name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "FARROW_BUILD")
}
BARE = {"PATH": "/usr/bin:/bin"}


def run(*command, cwd=None, env=DEVELOPING):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout


def check_command(farrow, folder, env=BARE):
    write_reviews(folder / "reviews.tsv", 200)
    write_reviews(folder / "rows.tsv", 200, header=False)
    (folder / "script.pig").write_text(SCRIPT)
    run(farrow, "train", "reviews.tsv", "-o", "model", cwd=folder, env=env)
    assert run(farrow, "predict", "model", "reviews.tsv", cwd=folder, env=env).count("\n") == 201
    assert run(farrow, "run", "script.pig", cwd=folder, env=env) == "(200)\n"


@pytest.fixture
def clone(root, tmp_path):
    run("git", "clone", "--quiet", root, tmp_path / "clone")
    return tmp_path / "clone"


def test_meson_install_from_a_release_archive(root, clone, tmp_path):
    run("meson", "setup", "build", cwd=clone)
    run("meson", "dist", "-C", "build", "--no-tests", "--formats=gztar", cwd=clone)
    (archive,) = clone.glob("build/meson-dist/*.tar.gz")
    run("tar", "xf", archive, "-C", tmp_path)
    (source,) = tmp_path.glob("farrow-*")
    prefix = tmp_path / "prefix"
    run(
        "meson",
        "setup",
        "build",
        f"--prefix={prefix}",
        "--libdir=lib",
        "--werror",
        "-Dtests=disabled",
        cwd=source,
    )
    run("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)
    shutil.rmtree(clone)

    check_command(prefix / "bin/farrow", tmp_path)
    for path in ("share/man/man1/farrow.1", "share/bash-completion/completions/farrow"):
        assert "train" in (prefix / path).read_text()
    assert (prefix / "lib/farrow/python/farrow/lib/farrow.duckdb_extension").exists()

    search = f"{prefix}/lib/pkgconfig:{os.environ['PKG_CONFIG_PATH']}"
    example = root / "examples/c/sentiment.c"
    for static in ([], ["--static"]):
        flags = run(
            "pkg-config",
            "--cflags",
            "--libs",
            *static,
            "farrow",
            env={**DEVELOPING, "PKG_CONFIG_PATH": search},
        )
        flags = (
            flags.replace("-lfarrow", "-l:libfarrow.a")
            if static
            else f"{flags} -Wl,-rpath,{prefix}/lib"
        )
        run(
            "cc",
            "-std=c99",
            "-Wall",
            "-Wpedantic",
            "-Werror",
            example,
            *flags.split(),
            "-o",
            tmp_path / "example",
        )
        assert run(tmp_path / "example", "great", "awful", env=BARE).split()[::2] == ["good", "bad"]


def make_venv(folder, *options):
    run(sys.executable, "-m", "venv", "--without-pip", *options, folder)
    return folder / "bin/python"


def test_pip_install_from_git_and_a_wheel_in_a_clean_environment(clone, tmp_path):
    """One test, so that the second half finds the first's build in pip's cache."""
    commit = run("git", "rev-parse", "HEAD", cwd=clone).strip()
    source = [f"farrow @ git+{clone.as_uri()}@{commit}", "--cache-dir", tmp_path / "cache"]
    source += ["--no-build-isolation", "--no-index", "-Csetup-args=--werror"]
    within = make_venv(tmp_path / "within", "--system-site-packages")
    run(within, "-m", "pip", "install", *source)
    run(within, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, *source)
    shutil.rmtree(clone)
    (wheel,) = tmp_path.glob("farrow-*-linux_*.whl")
    clean = make_venv(tmp_path / "clean")
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        clean,
        "install",
        "--no-compile",
        f"{wheel}[duckdb]",
    )

    for python in (within, clean):
        (folder := python.parent.parent / "work").mkdir()
        check_command(python.with_name("farrow"), folder)
        assert "/farrow/lib/fw_xgboost.so" in run(python, "-c", PROGRAM, cwd=folder, env=BARE)
    (binaries,) = tmp_path.glob("clean/lib/python*.[0-9][0-9]/site-packages/farrow/lib")
    for binary in binaries.iterdir():
        needed = run("ldd", binary, env=BARE)
        assert str(Path(sys.prefix).resolve()) not in needed and "not found" not in needed, needed
