/* DuckDB's spelling of each form. */
#include "pig/dialect.h"

const fw_sql_dialect fw_duckdb_dialect = {
    .id = FW_DIALECT_DUCKDB,
    .types =
        {
            [FW_NULL] = "BLOB",
            [FW_BOOL] = "BOOLEAN",
            [FW_INT32] = "INTEGER",
            [FW_INT64] = "BIGINT",
            [FW_UINT64] = "UBIGINT",
            [FW_FLOAT] = "FLOAT",
            [FW_DOUBLE] = "DOUBLE",
            [FW_TIMESTAMP] = "TIMESTAMP",
            [FW_TEXT] = "VARCHAR",
            [FW_BYTES] = "BLOB",
        },
    .forms =
        {
            FW_COMMON_FORMS,
            [FW_FORM_SAME] = "($1 IS NOT DISTINCT FROM $2)",
            [FW_FORM_HASH] = "CAST(hash($*) >> 1 AS BIGINT)",

            [FW_FORM_TUPLE] = "struct_pack($*)",
            [FW_FORM_MEMBER] = "$1 := $3",
            [FW_FORM_LIST] = "CAST([$*] AS $T)",
            [FW_FORM_ELEMENT] = "($1)[$# + 1]",
            [FW_FORM_TAIL] = "($1)[$# + 1:]",
            [FW_FORM_CONCATENATE] = "list_concat($1, $2)",
            [FW_FORM_TRIM] = ("list_transform([$1], lambda l: l[:coalesce(list_max(list_transform("
                              "l, lambda x, i: CASE WHEN x IS NOT NULL THEN i END)), 1)])[1]"),
            [FW_FORM_LENGTH] = "len($1)",
            [FW_FORM_TRANSFORM] = "list_transform($1, lambda $2: $3)",
            [FW_FORM_SELECT] = "list_filter($1, lambda $2: $3)",
            [FW_FORM_MERGE] = "flatten($1)",
            [FW_FORM_EXPLODE] = "unnest($1)",
            [FW_FORM_EMPTY_MAP] = "CAST(MAP {} AS $T)",
            [FW_FORM_LOOKUP] = "map_extract_value($1, $2)",
            [FW_FORM_ENTRIES] = ("list_transform(map_entries($1), lambda e: struct_pack(f0 := "
                                 "e.key, f1 := e.value))"),

            [FW_FORM_ROW_NUMBER] = "row_number() OVER ()",
            [FW_FORM_RANK] = "rank() OVER (ORDER BY $*)",
            [FW_FORM_DENSE_RANK] = "dense_rank() OVER (ORDER BY $*)",
            [FW_FORM_NUMBER_WITHIN] = "row_number() OVER (PARTITION BY $1 ORDER BY $2)",

            [FW_FORM_SUM_INTEGERS] =
                ("CAST(((sum($1) + 9223372036854775808) & 18446744073709551615)"
                 " - 9223372036854775808 AS BIGINT)"),
            [FW_FORM_COLLECT] = "list($1) FILTER (WHERE $2)",
            [FW_FORM_ONLY] = "CASE WHEN count(*) > 1 THEN error($2) ELSE first($1) END",

            [FW_FORM_STRUCT_TYPE] = "STRUCT($*)",
            [FW_FORM_MEMBER_TYPE] = "$1 $2",
            [FW_FORM_LIST_TYPE] = "$1[]",
            [FW_FORM_MAP_TYPE] = "MAP($1, $2)",

            [FW_FORM_SCAN] = "$1()",
            [FW_FORM_LIMIT] = "$1 LIMIT $2",
            [FW_FORM_CREATE_TABLE] = "CREATE TEMPORARY TABLE $1 AS\n$2",
            [FW_FORM_DROP_TABLE] = "DROP TABLE IF EXISTS $1",
            [FW_FORM_SET_VARIABLE] = "SET VARIABLE $1 = (\n$2)",
            [FW_FORM_VARIABLE] = "CAST(getvariable('$1') AS $T)",

            [FW_FORM_INSERT] = "INSERT INTO $1\n$2",
            [FW_FORM_SLICE_BY_HASH] = "(hash($*) >> 20) % getvariable('slices')",
            [FW_FORM_SORTED_SLICES] = ("SELECT rowid AS place, ntile(getvariable('slices')) OVER "
                                       "(ORDER BY $2) - 1 AS slice FROM $1"),
            [FW_FORM_AT_PLACES] = "rowid IN ($1)",
            [FW_FORM_IN_PARTITION] =
                "$1 BETWEEN getvariable('first_slice') AND getvariable('last_slice')",
        },
};
