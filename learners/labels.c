#include "learners/labels.h"

#include "core/printable.h"
#include "features/cell.h"

#include <math.h>

fw_text fw_label_canonical(fw_text label, char room[FW_NUMBER_SIZE])
{
    int64_t integer;
    double number;
    label = fw_text_trim(label);
    if (fw_parse_integer(label, &integer)) {
        return fw_format_integer(integer, room);
    }
    if (fw_parse_double(label, &number) && fabs(number) < 0x1p53) {
        return number == trunc(number) ? fw_format_integer((int64_t)number, room)
                                       : fw_format_double(number, room);
    }
    if (fw_text_equal_folded(label, FW_TEXT_LITERAL("true"))) {
        return FW_TEXT_LITERAL("true");
    }
    return fw_text_equal_folded(label, FW_TEXT_LITERAL("false")) ? FW_TEXT_LITERAL("false") : label;
}

fw_text fw_label_spell(const fw_column *labels, size_t row, char room[FW_NUMBER_SIZE])
{
    if (fw_type_is_string(labels->type)) {
        return fw_label_canonical(fw_column_text(labels, row), room);
    }
    return fw_cell_spell_typed(labels, row, room);
}

int fw_label_compare(fw_text a, fw_text b)
{
    double first = INFINITY;
    double second = INFINITY;
    first = fw_parse_double(a, &first) ? first : INFINITY;
    second = fw_parse_double(b, &second) ? second : INFINITY;
    return first != second ? (first > second) - (first < second) : fw_text_compare(a, b);
}

size_t fw_label_find_alike(const fw_dictionary *classes, size_t count, fw_text label)
{
    size_t found = FW_NOT_FOUND;
    for (size_t i = 0; i < count; i++) {
        if (fw_read_alike(label, fw_dictionary_text(classes, i))) {
            if (found != FW_NOT_FOUND) {
                return FW_NOT_FOUND;
            }
            found = i;
        }
    }
    return found;
}

size_t fw_column_place(const fw_column *schema, fw_text name, size_t guess)
{
    if (guess < schema->child_count && fw_text_is(name, fw_column_name(&schema->children[guess]))) {
        return guess;
    }
    size_t similar = FW_NOT_FOUND;
    for (size_t i = 0; i < schema->child_count; i++) {
        fw_text other = fw_text_of(fw_column_name(&schema->children[i]));
        if (fw_text_equal(name, other)) {
            return i;
        }
        if (similar == FW_NOT_FOUND && fw_read_alike(name, other)) {
            similar = i;
        }
    }
    return similar;
}

bool fw_find_column(const fw_column *schema, const char *name, const char *option, size_t *place,
                    fw_error *error)
{
    *place = fw_column_place(schema, fw_text_of(name), 0);
    if (*place != FW_NOT_FOUND) {
        return true;
    }
    fw_buffer names = {};
    for (size_t i = 0; i < schema->child_count; i++) {
        fw_buffer_append_string(&names, i ? ", " : "");
        fw_append_printable(&names, fw_text_of(fw_column_name(&schema->children[i])));
    }
    fw_error_set(error, FW_BAD_INPUT, "there is no column '%s'; give --%s one of: %s", name, option,
                 fw_buffer_string(&names));
    fw_buffer_free(&names);
    return false;
}

bool fw_row_weight(const fw_column *weights, size_t row, double *weight, fw_error *error)
{
    fw_cell_state state = fw_cell_number(weights, row, weight);
    if (state == FW_CELL_MISSING) {
        return fw_fail_row(error, row, "the weight in column '%s' is missing; give every row one",
                           fw_column_name(weights));
    }
    return (state == FW_CELL_PRESENT && *weight >= 0 && *weight <= 1e30) ||
           fw_cell_fail(weights, row, "a weight from 0 to 1e30", error);
}
