/* Spark's spelling of each form. It assumes the settings in python/farrow/spark/pig.py, and the
 * driver reads the first line of each statement to learn what it makes. */
#include "pig/dialect.h"
#include "engines/spark/spark.h"

const fw_sql_dialect fw_spark_dialect = {
    .id = FW_DIALECT_SPARK,
    .types =
        {
            [FW_NULL] = "BINARY",
            [FW_BOOL] = "BOOLEAN",
            [FW_INT32] = "INT",
            [FW_INT64] = "BIGINT",
            [FW_UINT64] = "BIGINT",
            [FW_FLOAT] = "FLOAT",
            [FW_DOUBLE] = "DOUBLE",
            [FW_TIMESTAMP] = "TIMESTAMP",
            [FW_TEXT] = "STRING",
            [FW_BYTES] = "BINARY",
        },
    .forms =
        {
            FW_COMMON_FORMS,
            [FW_FORM_SAME] = "($1 <=> $2)",
            [FW_FORM_HASH] = "xxhash64($*)",

            [FW_FORM_TUPLE] = "named_struct($*)",
            [FW_FORM_MEMBER] = "$2, $3",
            [FW_FORM_LIST] = "CAST(array($*) AS $T)",
            [FW_FORM_ELEMENT] = "get($1, $#)",
            [FW_FORM_TAIL] = "filter($1, (x, i) -> i >= $#)",
            [FW_FORM_CONCATENATE] = "flatten(array_compact(array($1, $2)))",
            [FW_FORM_TRIM] = ("transform(array($1), l -> slice(l, 1, coalesce(array_max(transform("
                              "l, (x, i) -> CASE WHEN x IS NOT NULL THEN i + 1 END)), 1)))[0]"),
            [FW_FORM_LENGTH] = "CAST(array_size($1) AS BIGINT)",
            [FW_FORM_TRANSFORM] = "transform($1, ($2, $2_at) -> $3)",
            [FW_FORM_SELECT] = "filter($1, ($2, $2_at) -> $3)",
            [FW_FORM_MERGE] = "flatten(array_compact($1))",
            [FW_FORM_EXPLODE] = "explode($1)",
            [FW_FORM_EMPTY_MAP] = "CAST(map() AS $T)",
            [FW_FORM_LOOKUP] = "try_element_at($1, $2)",
            [FW_FORM_ENTRIES] =
                "transform(map_entries($1), e -> named_struct('f0', e.key, 'f1', e.value))",

            [FW_FORM_ROW_NUMBER] =
                "CAST(row_number() OVER (ORDER BY monotonically_increasing_id()) AS BIGINT)",
            [FW_FORM_RANK] = "CAST(rank() OVER (ORDER BY $*) AS BIGINT)",
            [FW_FORM_DENSE_RANK] = "CAST(dense_rank() OVER (ORDER BY $*) AS BIGINT)",
            [FW_FORM_NUMBER_WITHIN] =
                "CAST(row_number() OVER (PARTITION BY $1 ORDER BY $2) AS BIGINT)",

            [FW_FORM_SUM_INTEGERS] = "sum($1)",
            [FW_FORM_COLLECT] = "collect_list($1) FILTER (WHERE $2)",
            [FW_FORM_ONLY] = "CASE WHEN count(*) > 1 THEN raise_error($2) ELSE first($1) END",

            [FW_FORM_STRUCT_TYPE] = "STRUCT<$*>",
            [FW_FORM_MEMBER_TYPE] = "$1: $2",
            [FW_FORM_LIST_TYPE] = "ARRAY<$1>",
            [FW_FORM_MAP_TYPE] = "MAP<$1, $2>",

            [FW_FORM_SCAN] = "$1",
            [FW_FORM_LIMIT] = "$1 LIMIT try_cast($2 AS INT)",
            [FW_FORM_CREATE_TABLE] = "CACHE LAZY TABLE $1 AS\n$2",
            [FW_FORM_DROP_TABLE] = "DROP VIEW IF EXISTS $1",
            [FW_FORM_SET_VARIABLE] = "DECLARE OR REPLACE VARIABLE $1 $T;\nSET VARIABLE $1 = (\n$2)",
            [FW_FORM_VARIABLE] = "$1",

            [FW_FORM_TRY] = "try_$1($2)",
            [FW_FORM_TRY_ALL] = "try_all_$1($2)",
            [FW_FORM_OUTCOME] = ("transform(array($1), o -> if(o.problem IS NULL, o.value, "
                                 "raise_error(o.problem)))[0]"),
            [FW_FORM_HOIST] = "transform(array(struct($1)), hoisted -> $2)[0]",
            [FW_FORM_HOISTED] = "hoisted.col$#",
            [FW_FORM_BESIDE] =
                "if($1[$2_at].problem IS NULL, $1[$2_at].value, raise_error($1[$2_at].problem))",
        },
};
