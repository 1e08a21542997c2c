/* What looks at CSV and JSON files before DuckDB reads them. */
#include "engines/duckdb/csv_copy.h"
#include "engines/duckdb/json_examples.h"
#include "loaders/decimal_comma.h"
#include "tests/fuzz/fuzz.h"

/* Each row of a tidy copy is whole, and has just the table's columns. */
static void copy_csv(char delimiter, size_t skipped_lines)
{
    enum { COLUMNS = 3 };
    fw_error error;
    fw_csv_records records;
    fw_csv_copy copy = {.descriptor = -1};
    bool ok = fw_csv_open(&records, "input", "input", delimiter, skipped_lines, &error) &&
              fw_csv_look_over("input", &records, &(fw_csv_survey){}, &error) &&
              fw_csv_copy_start(&copy, "copy", &error) &&
              fw_csv_copy_table(&copy, &records, COLUMNS,
                                &(fw_input_settings){.skip_bad_rows = true}, &error);
    ok = fw_csv_copy_finish(&copy, fw_csv_close(&records, &error) && ok, &error);
    ok = ok && fw_csv_open(&records, "copy", "copy", delimiter, 0, &error);
    while (ok && fw_csv_next(&records, false)) {
        require(records.field_count == COLUMNS && !records.broken_quote);
    }
    fw_csv_close(&records, &error);
}

static void rewrite_numbers(fw_text lines)
{
    fw_error error;
    fw_column column;
    require(fw_column_init(&column, FW_TEXT, nullptr, &error));
    for (fw_text line; fw_text_next_item(&lines, '\n', &line);) {
        fw_column_append_text(&column, line);
    }
    size_t size = column.values.size;
    fw_rewrite_decimal_commas(&column, 0);
    require(column.values.size <= size);
    fw_column_free(&column);
}

void fuzz_tables(fw_text input)
{
    size_t choice = take_choice(&input);
    write_input("input", input);
    copy_csv(choice & 1 ? ';' : ',', choice >> 1 & 1);
    rewrite_numbers(input);
    fw_error error;
    fw_json_examples examples = {.by_line = choice & 1};
    require(fw_json_examples_add(&examples, "input", "input", &error) ||
            error.status == FW_BAD_INPUT);
    fw_json_examples_free(&examples);
}
