"""Stock DuckDB libraries with the extension loaded, and rows to learn from."""

import ctypes
import json
import os
import random
import shutil
from pathlib import Path

import pytest


class SqlError(Exception):
    pass


class Database:
    """A client of libduckdb's C API, so that one test runs on each version of it."""

    Error = SqlError

    def __init__(self, library, extension, path=None, **options):
        self.library, self.extension = library, extension
        self.api = api = ctypes.CDLL(str(library))
        api.duckdb_result_error.restype = api.duckdb_library_version.restype = ctypes.c_char_p
        api.duckdb_row_count.restype = ctypes.c_uint64
        api.duckdb_value_varchar.restype = ctypes.c_void_p
        api.duckdb_value_varchar.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_uint64]
        self.version = api.duckdb_library_version().decode()
        config, self.database, self.connection = (ctypes.c_void_p() for _ in range(3))
        api.duckdb_create_config(ctypes.byref(config))
        options |= {"allow_unsigned_extensions": "true", "autoinstall_known_extensions": "false"}
        for name, value in options.items():
            assert api.duckdb_set_config(config, name.encode(), value.encode()) == 0
        assert (
            api.duckdb_open_ext(path and bytes(path), ctypes.byref(self.database), config, None)
            == 0
        )
        api.duckdb_destroy_config(ctypes.byref(config))
        assert api.duckdb_connect(self.database, ctypes.byref(self.connection)) == 0
        self.run(f"LOAD '{extension}'")

    def reopen(self, path, **options):
        self.close()
        self.__init__(self.library, self.extension, path, **options)

    def close(self):
        self.api.duckdb_disconnect(ctypes.byref(self.connection))
        self.api.duckdb_close(ctypes.byref(self.database))

    def run(self, sql, read=lambda result: None):
        result = ctypes.create_string_buffer(64)
        try:
            if self.api.duckdb_query(self.connection, sql.encode(), result):
                raise SqlError(self.api.duckdb_result_error(result).decode())
            return read(result)
        finally:
            self.api.duckdb_destroy_result(result)

    def read_json(self, result):
        rows = []
        for row in range(self.api.duckdb_row_count(result)):
            text = ctypes.c_void_p(self.api.duckdb_value_varchar(result, 0, row))
            rows.append(tuple(json.loads(ctypes.string_at(text)).values()))
            self.api.duckdb_free(text)
        return rows

    def rows(self, query):
        return self.run(f"SELECT to_json(_row)::VARCHAR FROM ({query}) _row", self.read_json)

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    def value(self, query):
        (value,) = self.column(query)
        return value

    def error(self, sql):
        with pytest.raises(SqlError) as raised:
            self.run(sql)
        return str(raised.value)


@pytest.fixture(scope="session", params=["1.5", "2.0"])
def stock(request, root, build, tmp_path_factory):
    """A library, and a copy of the extension for it alone: one copy cannot serve two at once."""
    library = {
        "1.5": Path(os.environ.get("CONDA_PREFIX", root / ".env")) / "lib/libduckdb.so",
        "2.0": root / ".cache/duckdb-2.0/package/libduckdb.so",
    }[request.param]
    if not library.exists():
        pytest.skip("this DuckDB is absent; `tools/fetch duckdb-2.0` gets 2.0")
    return library, shutil.copy(build / "farrow.duckdb_extension", tmp_path_factory.mktemp("stock"))


@pytest.fixture
def reviews(tmp_path):
    """reviews.tsv: 2,000 rows whose words give the label away nine times in ten."""
    draw = random.Random(1)
    moods = [["awful", "boring", "poor", "broken"], ["great", "lovely", "superb", "solid"]]
    filler = ["the", "film", "phone", "was", "is", "quite", "very", "today", "and", "really"]
    lines = ["label\ttext"]
    for _ in range(2000):
        label = draw.randrange(2)
        words = [*draw.choices(filler, k=5), draw.choice(moods[label ^ (draw.random() < 0.1)])]
        lines.append(f"{label}\t{' '.join(draw.sample(words, 6))}")
    path = tmp_path / "reviews.tsv"
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture
def db(stock, reviews, tmp_path, monkeypatch):
    """Works in tmp_path, and has the table reviews(id, label, text)."""
    monkeypatch.chdir(tmp_path)
    database = Database(*stock)
    database.run(
        "CREATE TABLE reviews AS SELECT row_number() OVER () AS id, label::INT AS label, text "
        f"FROM read_tsv('{reviews}')"
    )
    yield database
    database.close()
