/* Functions from bags and maps to others, and the steps of a nested FOREACH. */
#include "core/memory.h"
#include "udf/pig/cast.h"
#include "udf/pig/kernel.h"
#include "udf/pig/text_form.h"

enum { WHOLE_ITEM = -1 };

typedef struct {
    int64_t field;
    bool descending;
} sort_key;

typedef struct {
    fw_pig_value bag; /* or a map, whose values are then the items */
    const sort_key *keys;
    size_t key_count;
} ordering;

/* Room that a thread reuses from row to row. */
typedef struct {
    fw_buffer keys, indices, other_indices;
} workspace;

static void free_workspace(void *scratch)
{
    workspace *space = scratch;
    fw_buffer_free(&space->keys);
    fw_buffer_free(&space->indices);
    fw_buffer_free(&space->other_indices);
    free(space);
}

static workspace *workspace_of(const fw_call *call, fw_error *error)
{
    if (!*call->scratch) {
        *call->scratch = fw_allocate(1, sizeof(workspace), error);
    }
    return *call->scratch;
}

static fw_pig_value argument(const fw_call *call, size_t index, size_t row)
{
    return (fw_pig_value){&call->arguments[index], row};
}

static int compare_items(const void *left, const void *right, void *context)
{
    const ordering *by = context;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    fw_pig_value a = fw_pig_item(by->bag, first);
    fw_pig_value b = fw_pig_item(by->bag, second);
    for (const sort_key *key = by->keys; key < by->keys + by->key_count; key++) {
        int order = key->field == WHOLE_ITEM ? fw_pig_compare(a, b)
                                             : fw_pig_compare(fw_pig_field(a, (size_t)key->field),
                                                              fw_pig_field(b, (size_t)key->field));
        if (order) {
            return key->descending ? -order : order;
        }
    }
    return (first > second) - (first < second);
}

/* The indices of the bag's items in order, with ties as they came. A null bag has none. */
static uint32_t *sort(ordering by, fw_buffer *room, size_t *count, fw_error *error)
{
    *count = fw_pig_is_null(by.bag) ? 0 : fw_pig_size(by.bag);
    uint32_t *indices = fw_buffer_scratch(room, *count * sizeof *indices, error);
    if (indices) {
        for (size_t i = 0; i < *count; i++) {
            indices[i] = (uint32_t)i;
        }
        qsort_r(indices, *count, sizeof *indices, compare_items, &by);
    }
    return indices;
}

/* Items of a bag in order, such as one of each. */
typedef struct {
    fw_pig_value bag;
    uint32_t *indices;
    size_t count;
} selection;

static fw_pig_value selected(const selection *items, size_t index)
{
    return fw_pig_item(items->bag, items->indices[index]);
}

static bool select_sorted(fw_pig_value bag, fw_buffer *room, selection *items, fw_error *error)
{
    *items = (selection){.bag = bag};
    items->indices =
        sort((ordering){bag, &(sort_key){.field = WHOLE_ITEM}, 1}, room, &items->count, error);
    return items->indices;
}

static bool select_distinct(fw_pig_value bag, fw_buffer *room, selection *items, fw_error *error)
{
    if (!select_sorted(bag, room, items, error)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++) {
        if (kept == 0 || fw_pig_compare(selected(items, kept - 1), selected(items, i))) {
            items->indices[kept++] = items->indices[i];
        }
    }
    items->count = kept;
    return true;
}

static bool give_selection(const selection *items, fw_column *result)
{
    for (size_t i = 0; i < items->count; i++) {
        fw_pig_value item = selected(items, i);
        fw_column_append_rows(&result->children[0], item.column, item.row, 1);
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(distinct)
{
    workspace *space = workspace_of(call, error);
    selection items;
    return space && select_distinct(argument(call, 0, row), &space->indices, &items, error) &&
           give_selection(&items, result);
}

/* The keys are the compiler's, such as "2d,0a": a position or "*", then the direction. */
FW_ROW_KERNEL(order)
{
    workspace *space = workspace_of(call, error);
    if (!space) {
        return false;
    }
    fw_buffer_clear(&space->keys);
    for (fw_text rest = fw_text_argument(call, 1, row), text;
         fw_text_next_item(&rest, ',', &text);) {
        sort_key key = {.descending = fw_text_ends_with(text, "d")};
        if (text.size < 2 || !fw_parse_integer((fw_text){text.data, text.size - 1}, &key.field)) {
            key.field = WHOLE_ITEM;
        }
        fw_buffer_append(&space->keys, &key, sizeof key);
    }
    selection items = {.bag = argument(call, 0, row)};
    ordering by = {items.bag, FW_ITEMS(sort_key, space->keys),
                   FW_ITEM_COUNT(sort_key, space->keys)};
    items.indices = sort(by, &space->indices, &items.count, error);
    return items.indices && fw_buffer_check(&space->keys, error) && give_selection(&items, result);
}

FW_ROW_KERNEL(limit)
{
    const fw_column *bags = &call->arguments[0];
    size_t most = (size_t)FW_MAX(fw_integer_argument(call, 1, row), 0);
    fw_column_append_rows(&result->children[0], &bags->children[0], fw_column_offset(bags, row),
                          FW_MIN(most, fw_pig_size(argument(call, 0, row))));
    return fw_give_appended(result);
}

FW_ROW_KERNEL(top)
{
    workspace *space = workspace_of(call, error);
    int64_t most = fw_integer_argument(call, 1, row);
    sort_key key = {
        .field = fw_integer_argument(call, 2, row),
        .descending = !fw_text_equal_folded(fw_text_argument(call, 0, row), FW_TEXT_LITERAL("asc")),
    };
    if (!space || most < 0 || key.field < 0) {
        return space && fw_fail(error, FW_BAD_INPUT, "TOP takes no negative count or position");
    }
    selection items = {.bag = argument(call, 3, row)};
    items.indices = sort((ordering){items.bag, &key, 1}, &space->indices, &items.count, error);
    items.count = FW_MIN(items.count, (size_t)most);
    return items.indices && give_selection(&items, result);
}

/* Adds the items of `mine` that `theirs` lacks. */
static void add_missing(const selection *mine, const selection *theirs, fw_column *tuples)
{
    for (size_t i = 0, j = 0; i < mine->count; i++) {
        while (j < theirs->count && fw_pig_compare(selected(theirs, j), selected(mine, i)) < 0) {
            j++;
        }
        if (j == theirs->count || fw_pig_compare(selected(theirs, j), selected(mine, i))) {
            fw_pig_cast(selected(mine, i), tuples);
        }
    }
}

static bool differences(const fw_call *call, bool both_ways, fw_column *result, fw_error *error)
{
    workspace *space = workspace_of(call, error);
    for (size_t row = 0; space && row < call->rows; row++) {
        selection first;
        selection second;
        if (!select_distinct(argument(call, 0, row), &space->indices, &first, error) ||
            !select_distinct(argument(call, 1, row), &space->other_indices, &second, error)) {
            return false;
        }
        add_missing(&first, &second, &result->children[0]);
        if (both_ways) {
            add_missing(&second, &first, &result->children[0]);
        }
        fw_column_end_row(result);
    }
    return space && fw_column_check(result, error);
}

static bool subtract(const fw_call *call, fw_column *result, fw_error *error)
{
    return differences(call, false, result, error);
}

static bool diff(const fw_call *call, fw_column *result, fw_error *error)
{
    return differences(call, true, result, error);
}

FW_ROW_KERNEL(diff_of_values)
{
    if (fw_pig_compare(argument(call, 0, row), argument(call, 1, row))) {
        fw_pig_cast_into_tuple(argument(call, 0, row), &result->children[0]);
        fw_pig_cast_into_tuple(argument(call, 1, row), &result->children[0]);
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(bag_to_string)
{
    fw_pig_value bag = argument(call, 0, row);
    fw_text glue = call->argument_count > 1 ? fw_text_argument(call, 1, row) : FW_TEXT_LITERAL("_");
    size_t start = result->values.size;
    for (size_t i = 0; i < fw_pig_size(bag); i++) {
        fw_pig_value tuple = fw_pig_item(bag, i);
        for (size_t j = 0; !fw_pig_is_null(tuple) && j < fw_pig_size(tuple); j++) {
            if (result->values.size > start) {
                fw_buffer_append_text(&result->values, glue);
            }
            if (fw_pig_is_null(fw_pig_item(tuple, j))) {
                fw_buffer_append_string(&result->values, "null");
            }
            fw_pig_append_chararray(fw_pig_item(tuple, j), &result->values);
        }
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(bag_to_tuple)
{
    fw_pig_value bag = argument(call, 0, row);
    for (size_t i = 0; i < fw_pig_size(bag); i++) {
        fw_pig_value tuple = fw_pig_item(bag, i);
        for (size_t j = 0; !fw_pig_is_null(tuple) && j < fw_pig_size(tuple); j++) {
            fw_pig_cast(fw_pig_item(tuple, j), &result->children[0]);
        }
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(bag_to_map)
{
    fw_pig_value bag = argument(call, 0, row);
    for (size_t i = 0; i < fw_pig_size(bag); i++) {
        fw_pig_value pair = fw_pig_item(bag, i);
        if (fw_pig_is_null(fw_pig_field(pair, 0)) || fw_pig_size(pair) != 2) {
            return fw_fail(error, FW_BAD_INPUT,
                           "a map is made of pairs of a key that is not null and a value");
        }
        fw_pig_cast(fw_pig_item(pair, 0), &result->children[0]);
        fw_pig_cast(fw_pig_item(pair, 1), &result->children[1]);
    }
    fw_pig_end_map(result);
    return true;
}

FW_ROW_KERNEL(keys)
{
    fw_pig_value map = argument(call, 0, row);
    for (size_t i = 0; i < fw_pig_size(map); i++) {
        fw_add_text_tuple(result, fw_pig_key(map, i));
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(values)
{
    fw_pig_value map = argument(call, 0, row);
    for (size_t i = 0; i < fw_pig_size(map); i++) {
        fw_pig_cast_into_tuple(fw_pig_item(map, i), &result->children[0]);
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(distinct_values)
{
    workspace *space = workspace_of(call, error);
    selection items;
    if (!space || !select_distinct(argument(call, 0, row), &space->indices, &items, error)) {
        return false;
    }
    for (size_t i = 0; i < items.count; i++) {
        fw_pig_cast_into_tuple(selected(&items, i), &result->children[0]);
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(inverse_map)
{
    workspace *space = workspace_of(call, error);
    selection items;
    if (!space || !select_sorted(argument(call, 0, row), &space->indices, &items, error)) {
        return false;
    }
    if (items.count && fw_pig_is_null(selected(&items, 0))) {
        return fw_fail(error, FW_BAD_INPUT, "INVERSEMAP cannot make a key of a null value");
    }
    for (size_t i = 0; i < items.count; i++) {
        fw_add_text_tuple(&result->children[1], fw_pig_key(items.bag, items.indices[i]));
        if (i + 1 == items.count || fw_pig_compare(selected(&items, i), selected(&items, i + 1))) {
            fw_pig_cast(selected(&items, i), &result->children[0]);
            fw_column_end_row(&result->children[1]);
        }
    }
    return fw_give_appended(result);
}

#define SORTS .free_scratch = free_workspace

const fw_function fw_pig_bag_functions[] = {
    {FW_PIG("(distinct)", distinct, "$1", "", "bag"), SORTS},
    {FW_PIG("(order)", order, "$1", "", "bag", "text"), SORTS},
    {FW_PIG("(limit)", limit, "$1", "", "bag", "long")},
    {FW_PIG("(map)", bag_to_map, "any", "", "bag"), FW_MAY_FAIL},
    {FW_PIG("TOP", top, "$4", "The tuples with the greatest values at a position, or the least.",
            "text", "int", "int", "bag"),
     .parameters = {"order=DESC"}, .usage = "count, position, bag", SORTS},
    {FW_PIG("DIFF", diff, "$1", "The tuples that only one of two bags has.", "bag", "bag"), SORTS},
    {FW_PIG("DIFF", diff_of_values, "list<list<bytes>>", "", "any", "any")},
    {FW_PIG("SUBTRACT", subtract, "$1", "The distinct tuples that only the first bag has.", "bag",
            "bag"),
     SORTS},
    {FW_PIG("BagToString", bag_to_string, "text", "All fields, joined by a delimiter or by _.",
            "bag"),
     .usage = "bag [, delimiter]"},
    {FW_PIG("BagToString", bag_to_string, "text", "", "bag", "text")},
    {FW_PIG("BagToTuple", bag_to_tuple, "list<bytes>", "All fields, in one tuple.", "bag")},
    {FW_PIG("KEYSET", keys, "list<struct<_:text>>", "A bag of the keys.", "map")},
    {FW_PIG("VALUELIST", values, "list<struct<_:$1.value>>", "A bag of the values.", "map")},
    {FW_PIG("VALUESET", distinct_values, "list<struct<_:$1.value>>",
            "A bag of the distinct values.", "map"),
     SORTS},
    {FW_PIG("INVERSEMAP", inverse_map, "map<text,list<struct<_:text>>>",
            "A map from each value to a bag of its keys.", "map"),
     FW_MAY_FAIL, SORTS},
    {},
};
