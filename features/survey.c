#include "features/survey.h"

#include "core/memory.h"
#include "features/cell.h"
#include "features/census.h"

#include <math.h>

enum { ENOUGH_TO_JUDGE = 20, ROWS_FOR_BINS = 100 };

/* ---- What the user said ---- */

/* An item of `kinds` is "name:kind", and the name may hold colons itself. */
static fw_text split_kind(fw_text *item)
{
    const char *colon = memrchr(item->data, ':', item->size);
    fw_text kind = colon ? (fw_text){colon + 1, item->size - (size_t)(colon + 1 - item->data)}
                         : FW_TEXT_LITERAL("");
    item->size -= colon ? kind.size + 1 : 0;
    return fw_text_trim(kind);
}

static fw_text items_of(const char *list) { return list ? fw_text_of(list) : (fw_text){}; }

/* The kind that the settings give this column; its `data` is nullptr where they give none. */
static fw_text given_kind(const fw_feature_settings *settings, const char *name)
{
    fw_text item;
    for (fw_text rest = items_of(settings->ignore); fw_text_next_item(&rest, ',', &item);) {
        if (fw_text_is(fw_text_trim(item), name)) {
            return FW_TEXT_LITERAL("ignore");
        }
    }
    for (fw_text rest = items_of(settings->kinds); fw_text_next_item(&rest, ',', &item);) {
        fw_text kind = split_kind(&item);
        if (fw_text_is(fw_text_trim(item), name)) {
            return kind;
        }
    }
    return (fw_text){};
}

bool fw_kind_is_given(const fw_feature_settings *settings, const char *name)
{
    return given_kind(settings, name).data != nullptr;
}

static bool check_names(const char *option, const char *list, const fw_column *schema,
                        fw_error *error)
{
    fw_text item;
    for (fw_text rest = items_of(list); fw_text_next_item(&rest, ',', &item);) {
        if (strcmp(option, "kinds") == 0) {
            split_kind(&item);
        }
        size_t i = 0;
        while (i < schema->child_count &&
               !fw_text_is(fw_text_trim(item), fw_column_name(&schema->children[i]))) {
            i++;
        }
        if (i == schema->child_count) {
            return fw_fail(error, FW_BAD_USAGE,
                           "option '%s' names the column '%.*s', which the data does not have",
                           option, FW_SHOW(item));
        }
    }
    return true;
}

bool fw_check_named_columns(const fw_feature_settings *settings, const fw_column *schema,
                            fw_error *error)
{
    return check_names("ignore", settings->ignore, schema, error) &&
           check_names("kinds", settings->kinds, schema, error);
}

static bool apply_given_kind(fw_text given, const fw_column *column, fw_field *field,
                             fw_error *error)
{
    if (fw_text_is(given, "time_dmy") || fw_text_is(given, "time_mdy")) {
        field->date_order = fw_text_is(given, "time_dmy") ? FW_DAY_FIRST : FW_MONTH_FIRST;
        given = FW_TEXT_LITERAL("time");
    }
    for (field->kind = 0; field->kind <= FW_KIND_IGNORED; field->kind++) {
        if (fw_text_is(given, fw_kind_name(field->kind))) {
            return field->kind == FW_KIND_IGNORED ||
                   (field->kind == FW_KIND_MAP) == fw_type_is_nested(column->type) ||
                   fw_fail(error, FW_BAD_USAGE,
                           "column '%s' cannot be a %.*s: 'map' is the kind of maps, lists and "
                           "structs, and of nothing else",
                           fw_column_name(column), FW_SHOW(given));
        }
    }
    return fw_fail(error, FW_BAD_USAGE,
                   "option 'kinds' takes COLUMN:KIND, where KIND is number, code, category, text, "
                   "time, time_dmy, time_mdy, map or ignore; not '%.*s'",
                   FW_SHOW(given));
}

/* ---- What the name and the values say ---- */

/* Whether the name's last word, as in user_id, userId or "User ID", is among `words`. */
static bool name_ends_with(const fw_column *column, const char *words)
{
    fw_text name = fw_text_trim(fw_text_of(fw_column_name(column)));
    fw_text word;
    for (fw_text rest = fw_text_of(words); fw_text_next_item(&rest, ' ', &word);) {
        if (name.size < word.size) {
            continue;
        }
        const char *tail = name.data + name.size - word.size;
        bool starts_word = tail == name.data || !fw_is_letter(tail[-1]) ||
                           (fw_to_lower(tail[0]) != tail[0] && fw_to_lower(tail[-1]) == tail[-1]);
        if (starts_word && fw_text_equal_folded((fw_text){tail, word.size}, word)) {
            return true;
        }
    }
    return false;
}

static bool is_named_id(const fw_column *column)
{
    return name_ends_with(column, "id uid uuid guid key rowid");
}

static bool type_settles_kind(const fw_column *column)
{
    if (fw_type_is_string(column->type)) {
        return !*fw_column_name(column) || name_ends_with(column, "text");
    }
    return fw_type_is_nested(column->type) || column->type == FW_TIMESTAMP ||
           column->type == FW_BOOL;
}

static bool is_row_id(const fw_survey *survey, const fw_column *column, const fw_census *census)
{
    size_t count = FW_ITEM_COUNT(double, census->numbers);
    const double *numbers = FW_ITEMS(double, census->numbers);
    if (survey->alone || census->distinct < census->present || census->present < 3 ||
        (count == census->present && !census->integers_only)) {
        return false;
    }
    if (is_named_id(column) || census->present < ENOUGH_TO_JUDGE) {
        return is_named_id(column);
    }
    if (count < census->present) {
        return census->tokens == census->present;
    }
    bool counts_rows = numbers[count - 1] - numbers[0] < 1.5 * survey->total_rows;
    return counts_rows || numbers[0] > 1e15;
}

static fw_kind kind_of_numbers(const fw_column *column, const fw_census *census)
{
    size_t count = FW_ITEM_COUNT(double, census->numbers);
    double least = FW_ITEMS(double, census->numbers)[0];
    if (least > 1e8 && name_ends_with(column, "time timestamp ts date datetime at epoch")) {
        return FW_KIND_TIME;
    }
    if (!census->integers_only) {
        return FW_KIND_NUMBER;
    }
    if (census->leading_zeros || is_named_id(column) ||
        name_ends_with(column, "code zip zipcode postcode sku")) {
        return FW_KIND_CATEGORY;
    }
    return census->distinct > 2 && census->distinct * 8 <= count ? FW_KIND_CODE : FW_KIND_NUMBER;
}

static fw_kind kind_of_strings(const fw_survey *survey, const fw_census *census)
{
    bool has_phrases = census->spaces >= census->present || census->bytes >= 20 * census->present;
    bool varies = census->distinct * 5 > census->present || census->distinct > 1000;
    bool is_prose = has_phrases && varies && census->tokens * 2 < census->present;
    bool is_unique = census->distinct * 10 > census->present * 9 &&
                     census->present >= ENOUGH_TO_JUDGE && !census->tokens;
    return survey->alone || is_prose || is_unique ? FW_KIND_TEXT : FW_KIND_CATEGORY;
}

static bool classify_dates(const fw_column *column, const fw_census *census, fw_field *field,
                           fw_error *error)
{
    field->kind = FW_KIND_TIME;
    if (census->day_first_dates != census->month_first_dates) {
        field->date_order =
            census->day_first_dates > census->month_first_dates ? FW_DAY_FIRST : FW_MONTH_FIRST;
    }
    const char *name = fw_column_name(column);
    return field->date_order != FW_ORDER_UNKNOWN || !census->order_matters ||
           fw_fail(error, FW_BAD_INPUT,
                   "the dates in column '%s' read both as day/month and as month/day; say which "
                   "with --kinds %s:time_dmy or %s:time_mdy",
                   name, name, name);
}

/* A few strays among numbers, or a minority among fractions, are more likely slips than categories,
 * so the user must say. */
static bool check_strays(const fw_column *column, const fw_census *census, fw_error *error)
{
    size_t numbers = FW_ITEM_COUNT(double, census->numbers);
    if (census->dressed_numbers == census->not_numbers &&
        (numbers || census->distinct > ENOUGH_TO_JUDGE)) {
        return fw_cell_fail_number(column, census->first_not_number, error);
    }
    bool are_measures = !census->integers_only && numbers > census->not_numbers;
    bool are_few = census->not_numbers * 20 <= numbers || !fw_type_is_string(column->type);
    return (!are_few && !are_measures) || census->leading_zeros ||
           fw_cell_fail_number(column, census->first_not_number, error);
}

static bool classify(const fw_survey *survey, const fw_column *column, const fw_census *census,
                     fw_finding *finding, fw_error *error)
{
    fw_field *field = &finding->field;
    size_t dates = FW_MAX(census->day_first_dates, census->month_first_dates);
    if (census->present == 0 && !survey->alone) {
        field->kind = FW_KIND_IGNORED;
        finding->reason = "always empty";
    } else if (dates * 10 > census->present * 9 ||
               (dates && dates == census->not_numbers && !census->numbers.size)) {
        return classify_dates(column, census, field, error);
    } else if (is_row_id(survey, column, census)) {
        field->kind = FW_KIND_IGNORED;
        finding->reason = "a row id";
    } else if (census->not_numbers == 0 && census->numbers.size) {
        field->kind = kind_of_numbers(column, census);
    } else if (census->present) {
        field->kind = kind_of_strings(survey, census);
        return census->not_numbers == 0 || is_named_id(column) ||
               check_strays(column, census, error);
    }
    return true;
}

/* ---- Scaling and binning ---- */

static void fit_scale(fw_field *field, const double *numbers, size_t count)
{
    double unit =
        fmax(fmax(fabs(numbers[0]), fabs(numbers[count - 1])), 1e-300); /* against overflow */
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < count; i++) {
        mean += numbers[i] / unit / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        variance += (numbers[i] / unit - mean) * (numbers[i] / unit - mean) / (double)count;
    }
    field->centre = mean * unit;
    field->spread =
        numbers[0] < numbers[count - 1] && variance > 0 ? sqrt(variance) * unit : fmax(unit, 1);
}

/* Quantiles of the rows that are left, so that one very common value does not use up the bins.
 * An edge lies halfway between two values, where rounding cannot move a value across it. */
static void fit_bins(fw_field *field, const double *numbers, size_t count, double total_rows)
{
    size_t bins = total_rows < ROWS_FOR_BINS ? 1 : (size_t)(cbrt(total_rows) / 1.5);
    bins = FW_MIN(bins, FW_MAX_BINS);
    for (size_t start = 0;
         field->edge_count < FW_COUNT(field->edges) && field->edge_count + 1 < bins;) {
        size_t end = start + FW_MAX((count - start) / (bins - field->edge_count), 1);
        while (end < count && numbers[end] == numbers[end - 1]) {
            end++;
        }
        if (end >= count) {
            return;
        }
        field->edges[field->edge_count++] = numbers[end - 1] / 2 + numbers[end] / 2;
        start = end;
    }
}

bool fw_survey_column(const fw_survey *survey, const fw_column *column, fw_finding *finding,
                      fw_error *error)
{
    fw_text given = given_kind(survey->settings, fw_column_name(column));
    *finding = (fw_finding){.field = fw_field_of_type(column),
                            .reason = "as asked",
                            .by_request = given.data != nullptr};
    fw_field *field = &finding->field;
    if (given.data && !apply_given_kind(given, column, field, error)) {
        return false;
    }
    bool is_settled = given.data && field->kind != FW_KIND_NUMBER && field->kind != FW_KIND_CODE;
    if (is_settled || (!given.data && type_settles_kind(column))) {
        return true;
    }
    fw_census census;
    bool ok = fw_take_census(column, &census, error) &&
              (given.data || classify(survey, column, &census, finding, error));
    size_t count = FW_ITEM_COUNT(double, census.numbers);
    if (ok && count && (field->kind == FW_KIND_NUMBER || field->kind == FW_KIND_CODE)) {
        fit_scale(field, FW_ITEMS(double, census.numbers), count);
        fit_bins(field, FW_ITEMS(double, census.numbers), count, survey->total_rows);
    }
    fw_census_free(&census);
    return ok;
}
