"""Where the compiled parts are: the libraries, the DuckDB extension and the command."""

import os
lazy import shutil
lazy import tempfile

PACKAGE = os.path.dirname(os.path.realpath(__file__))


def _unpacked() -> str:
    """The package's folder. Spark's executors import it from a zip file, which is unpacked once."""
    archive = os.path.dirname(PACKAGE)
    if not os.path.isfile(archive):
        return PACKAGE
    folder = archive + ".unpacked"
    if not os.path.isdir(folder):
        unfinished = tempfile.mkdtemp(dir=os.path.dirname(archive))
        shutil.unpack_archive(archive, unfinished)
        try:
            os.rename(unfinished, folder)
        except OSError:  # another worker was quicker
            shutil.rmtree(unfinished)
    return os.path.join(folder, "farrow")


def find(name: str) -> str:
    """An installed package holds them in lib/. In a checkout they are in build/."""
    folders = [os.path.join(_unpacked(), "lib")]
    if not os.path.isdir(folders[0]):
        build = os.environ.get("FARROW_BUILD") or os.path.join(PACKAGE, "..", "..", "build")
        folders = [os.path.join(build, within) for within in ("", "api", "engines/spark")]
    for folder in folders:
        if os.path.exists(path := os.path.realpath(os.path.join(folder, name))):
            return path
    raise ImportError(
        f"{name} is not in {os.path.realpath(folders[0])}; in a checkout, ./dev build makes it"
    )
