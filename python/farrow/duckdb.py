"""DuckDB connections with farrow's SQL functions."""

import os
from typing import Any

lazy import duckdb

from farrow import native


def connect(
    database: str | os.PathLike[str] | duckdb.DuckDBPyConnection = ":memory:",
    read_only: bool = False,
    config: dict[str, Any] | None = None,
) -> duckdb.DuckDBPyConnection:
    """Opens a database as duckdb.connect does, and loads farrow's extension.

    The extension is not signed by DuckDB, so this sets `allow_unsigned_extensions`. An open
    connection may be given instead, if it was opened with that setting.
    """
    if isinstance(database, duckdb.DuckDBPyConnection):
        connection = database
    else:
        settings = {"allow_unsigned_extensions": True, **(config or {})}
        connection = duckdb.connect(os.fspath(database), read_only, settings)
    connection.load_extension(native.find("farrow.duckdb_extension"))
    return connection
