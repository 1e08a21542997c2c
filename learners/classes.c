#include "learners/classes.h"

#include "core/memory.h"
#include "core/spelling.h"

enum { ROWS_TO_JUDGE = 100, ROWS_TO_SEE_A_TOTAL = 5 };

bool fw_read_label(const fw_column *labels, size_t row, char room[FW_NUMBER_SIZE], fw_text *label,
                   fw_error *error)
{
    *label =
        fw_column_is_null(labels, row) ? FW_TEXT_LITERAL("") : fw_label_spell(labels, row, room);
    return label->size || fw_fail_row(error, row,
                                      "the label is null or empty; filter such rows out, and a "
                                      "header row if one was read as data");
}

static uint64_t count_of(const fw_label_tally *tally, fw_text label)
{
    size_t number = fw_dictionary_find(&tally->labels, label);
    return number == FW_NOT_FOUND ? 0 : FW_ITEMS(uint64_t, tally->counts)[number];
}

static bool fail_too_many(const char *how_many, fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT,
                   "the label has %s; check that it is the right column, or to predict a number "
                   "use --learner linear",
                   how_many);
}

bool fw_tally_labels(fw_label_tally *tally, const fw_column *labels, fw_error *error)
{
    for (size_t row = 0; row < labels->length; row++) {
        char room[FW_NUMBER_SIZE];
        fw_text label;
        size_t number;
        if (!fw_read_label(labels, row, room, &label, error) ||
            !fw_dictionary_add(&tally->labels, label, &number, error)) {
            return false;
        }
        if (number == FW_MAX_CLASSES) {
            return fail_too_many("over 10,000 values, which is the limit for classes", error);
        }
        if (number == FW_ITEM_COUNT(uint64_t, tally->counts)) {
            FW_PUSH(uint64_t, &tally->counts, 0);
        }
        if (!fw_buffer_check(&tally->counts, error)) {
            return false;
        }
        FW_ITEMS(uint64_t, tally->counts)[number]++;
        tally->rows++;
    }
    return true;
}

void fw_label_tally_free(fw_label_tally *tally)
{
    fw_dictionary_free(&tally->labels);
    fw_buffer_free(&tally->counts);
    tally->rows = 0;
}

static int compare_labels(const void *a, const void *b)
{
    return fw_label_compare(*(const fw_text *)a, *(const fw_text *)b);
}

bool fw_order_classes(fw_dictionary *classes, const char *positive, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    fw_text last = positive ? fw_label_canonical(fw_text_of(positive), room) : FW_TEXT_LITERAL("");
    if (positive && (classes->count != 2 || fw_dictionary_find(classes, last) == FW_NOT_FOUND)) {
        return fw_fail(error, FW_BAD_USAGE,
                       "option 'positive' must name one of two classes, but there are %zu, and the "
                       "first is '%s'",
                       classes->count, fw_dictionary_text(classes, 0).data);
    }
    fw_text *labels = fw_allocate(classes->count, sizeof *labels, error);
    if (!labels) {
        return false;
    }
    for (size_t i = 0; i < classes->count; i++) {
        labels[i] = fw_dictionary_text(classes, i);
    }
    qsort(labels, classes->count, sizeof *labels, compare_labels);
    bool reverse = positive && fw_text_equal(labels[0], last);
    fw_dictionary ordered = {};
    bool ok = true;
    for (size_t i = 0; ok && i < classes->count; i++) {
        ok = fw_dictionary_add(&ordered, labels[reverse ? 1 - i : i], nullptr, error);
    }
    free(labels);
    fw_dictionary_free(classes);
    *classes = ordered;
    return ok;
}

static bool is_number(fw_text label)
{
    double value;
    return fw_parse_double(label, &value);
}

static bool is_total(fw_text label)
{
    static const char *const words[] = {"total", "totals", "grand total", "subtotal", "sum"};
    size_t i = 0;
    while (i < FW_COUNT(words) && !fw_text_equal_folded(label, fw_text_of(words[i]))) {
        i++;
    }
    return i < FW_COUNT(words);
}

/* A header shows as a class that is rare, and is the column's name or the one word among numbers.
 */
static bool check_for_header(const fw_label_tally *tally, const char *column, fw_error *error)
{
    size_t words = 0;
    for (size_t i = 0; i < tally->labels.count; i++) {
        words += !is_number(fw_dictionary_text(&tally->labels, i));
    }
    for (size_t i = 0; tally->labels.count > 2 && i < tally->labels.count; i++) {
        fw_text label = fw_dictionary_text(&tally->labels, i);
        uint64_t count = count_of(tally, label);
        bool is_odd = fw_text_equal_folded(label, fw_text_of(column)) ||
                      fw_text_is(label, "label") || (words == 1 && !is_number(label));
        if (count == 1 && tally->rows >= ROWS_TO_SEE_A_TOTAL && is_total(label)) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the label '%.*s' looks like a spreadsheet's row of totals; remove that "
                           "row, or list the real classes with --classes",
                           FW_SHOW(label));
        }
        if (is_odd && (count == 1 || count * 1000 <= tally->rows)) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the label '%.*s' looks like a header row that was read as data; remove "
                           "or filter that row, or list the real classes with --classes",
                           FW_SHOW(label));
        }
    }
    return true;
}

static bool fail_twins(fw_text first, fw_text second, fw_error *error)
{
    char first_room[FW_SPELLING_SIZE], second_room[FW_SPELLING_SIZE];
    bool is_unseen =
        fw_text_equal(fw_spell_plainly(first, first_room), fw_spell_plainly(second, second_room));
    void (*show)(fw_buffer *, fw_text) = is_unseen ? fw_append_code_points : fw_buffer_append_text;
    fw_buffer both = {};
    show(&both, first);
    fw_buffer_append_string(&both, "' and '");
    show(&both, second);
    fw_error_set(error, FW_BAD_INPUT,
                 "the labels '%.400s' differ only by %s; spell them alike, or if they are two "
                 "classes list all with --classes",
                 fw_buffer_string(&both),
                 is_unseen ? "Unicode form or by characters that cannot be seen"
                           : "case or spaces");
    fw_buffer_free(&both);
    return false;
}

bool fw_check_label_spellings(const fw_dictionary *labels, fw_error *error)
{
    fw_dictionary loose = {};
    bool ok = true;
    for (size_t i = 0; ok && i < labels->count; i++) {
        char room[FW_SPELLING_SIZE];
        fw_text label = fw_dictionary_text(labels, i);
        size_t twin = i;
        ok = fw_dictionary_add(&loose, fw_spell_loosely(label, room), &twin, error) &&
             (twin == i || fail_twins(fw_dictionary_text(labels, twin), label, error));
    }
    fw_dictionary_free(&loose);
    return ok;
}

static bool check_tally(const fw_label_tally *tally, const char *column, fw_error *error)
{
    if (tally->rows >= ROWS_TO_JUDGE && tally->labels.count * 10 > tally->rows * 9) {
        return fail_too_many("another value in nearly every row", error);
    }
    return check_for_header(tally, column, error) &&
           fw_check_label_spellings(&tally->labels, error);
}

/* Within the list, a backslash makes the next character part of the label. */
static bool add_listed_classes(fw_dictionary *classes, const char *list, fw_error *error)
{
    fw_buffer label = {};
    bool ok = true;
    for (const char *at = list; ok && (at == list || at[-1]); at++) {
        char room[FW_NUMBER_SIZE];
        for (fw_buffer_clear(&label); *at && *at != ','; at++) {
            at += *at == '\\' && at[1];
            fw_buffer_append_char(&label, *at);
        }
        fw_text name = fw_label_canonical(fw_buffer_text(&label), room);
        ok = fw_buffer_check(&label, error) &&
             (name.size ||
              fw_fail(error, FW_BAD_USAGE,
                      "option 'classes' lists an empty class; remove the stray comma")) &&
             fw_dictionary_add(classes, name, nullptr, error) &&
             (classes->count <= FW_MAX_CLASSES || fail_too_many("over 10,000 classes", error));
    }
    fw_buffer_free(&label);
    return ok;
}

/* The options about classes may repeat what the initial model has, but cannot change it. */
static bool adopt_classes(fw_model *model, const fw_train_settings *settings,
                          const fw_model *initial, fw_error *error)
{
    fw_dictionary *classes = &model->classes;
    model->positive_named = initial->positive_named || settings->positive;
    if (!fw_dictionary_add_all(classes, &initial->classes, error) ||
        (settings->classes && !add_listed_classes(classes, settings->classes, error))) {
        return false;
    }
    if (classes->count > initial->classes.count) {
        return fw_fail(error, FW_BAD_USAGE,
                       "the initial model has no class '%.*s'; train afresh to add one",
                       FW_SHOW(fw_dictionary_text(classes, initial->classes.count)));
    }
    char room[FW_NUMBER_SIZE];
    return !settings->positive ||
           (classes->count == 2 &&
            fw_dictionary_find(classes, fw_label_canonical(fw_text_of(settings->positive), room)) ==
                1) ||
           fw_fail(
               error, FW_BAD_USAGE,
               "'%s' is not the initial model's positive class; drop --positive, or train afresh",
               settings->positive);
}

bool fw_choose_classes(fw_model *model, const fw_label_tally *tally,
                       const fw_train_settings *settings, const fw_model *initial, fw_error *error)
{
    fw_dictionary *classes = &model->classes;
    if (initial) {
        return adopt_classes(model, settings, initial, error);
    }
    if (settings->classes ? !add_listed_classes(classes, settings->classes, error)
                          : !check_tally(tally, model->label_name, error) ||
                                !fw_dictionary_add_all(classes, &tally->labels, error)) {
        return false;
    }
    if (classes->count < 2) {
        return fw_fail(error, FW_BAD_INPUT,
                       "every row has the label '%.*s', and with one class there is nothing to "
                       "learn; add rows of another",
                       FW_SHOW(fw_dictionary_text(classes, 0)));
    }
    if (!fw_order_classes(classes, settings->positive, error)) {
        return false;
    }
    fw_text second = fw_dictionary_text(classes, 1);
    model->positive_named = settings->positive || is_number(second) || fw_text_is(second, "true");
    return true;
}

static bool apply_listed_weights(const fw_dictionary *classes, const char *list, double *weights,
                                 fw_error *error)
{
    fw_text item;
    for (fw_text rest = fw_text_of(list); fw_text_next_item(&rest, ',', &item);) {
        char room[FW_NUMBER_SIZE];
        const char *colon = memrchr(item.data, ':', item.size);
        size_t name_size = colon ? (size_t)(colon - item.data) : 0;
        size_t number =
            fw_dictionary_find(classes, fw_label_canonical((fw_text){item.data, name_size}, room));
        if (!colon || number == FW_NOT_FOUND ||
            !fw_parse_double((fw_text){colon + 1, item.size - name_size - 1}, &weights[number]) ||
            weights[number] < 0 || weights[number] > 1e8) {
            return fw_fail(error, FW_BAD_INPUT,
                           "option 'class_weights' takes 'balanced', or CLASS:WEIGHT for classes "
                           "in the data; not '%.*s'",
                           FW_SHOW(item));
        }
    }
    return true;
}

bool fw_weigh_classes(const fw_dictionary *classes, const fw_label_tally *tally,
                      const fw_train_settings *settings, double *weights, fw_error *error)
{
    bool balanced = settings->class_weights && strcmp(settings->class_weights, "balanced") == 0;
    for (size_t i = 0; i < classes->count; i++) {
        uint64_t count = count_of(tally, fw_dictionary_text(classes, i));
        weights[i] = balanced && count ? (double)tally->rows / (double)(classes->count * count) : 1;
    }
    if (settings->class_weights && !balanced &&
        !apply_listed_weights(classes, settings->class_weights, weights, error)) {
        return false;
    }
    if (settings->negative_rate > 0) {
        if (classes->count != 2) {
            return fw_fail(error, FW_BAD_USAGE,
                           "option 'negative_rate' needs two classes; use --class-weights");
        }
        weights[0] /= settings->negative_rate;
    }
    return true;
}
