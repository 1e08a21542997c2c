#include "loaders/decimal_comma.h"

#include "loaders/lines.h"

enum { LONGEST = 2 * FW_NUMBER_SIZE, GROUP = 3 };

/* The size of a mark that is followed by just three digits: a point, or a no-break space. */
static size_t grouping_size(fw_text text)
{
    static const char *const marks[] = {".", "\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < FW_COUNT(marks); i++) {
        size_t size = strlen(marks[i]);
        if (fw_text_starts_with(text, marks[i])) {
            return fw_count_digits(fw_text_after(text, size)) == GROUP ? size : 0;
        }
    }
    return 0;
}

static char *move(fw_text *rest, size_t size, char *out)
{
    out = mempcpy(out, rest->data, size);
    *rest = fw_text_after(*rest, size);
    return out;
}

/* Unless the number is FW_NOT_LOCAL, `plain` is its usual spelling, in `room`, and no longer. */
static fw_locality respell(fw_text text, char room[LONGEST], fw_text *plain)
{
    fw_text rest = fw_text_trim(text);
    if (rest.size == 0 || rest.size > LONGEST) {
        return FW_NOT_LOCAL;
    }
    char *out = move(&rest, rest.data[0] == '-' || rest.data[0] == '+', room);
    size_t lead = fw_count_digits(rest);
    bool may_group = lead >= 1 && lead <= GROUP && rest.data[0] != '0';
    out = move(&rest, lead, out);
    size_t groups = 0;
    for (size_t mark; may_group && (mark = grouping_size(rest)); groups++) {
        rest = fw_text_after(rest, mark);
        out = move(&rest, GROUP, out);
    }
    bool has_comma = rest.size > 1 && rest.data[0] == ',';
    if (!has_comma && (rest.size || !groups)) {
        return FW_NOT_LOCAL;
    }
    bool is_sure = has_comma && (groups || !may_group || rest.size != 1 + GROUP);
    char *comma = out;
    *plain = fw_text_between(room, move(&rest, rest.size, out));
    if (has_comma) {
        *comma = '.';
    }
    double value;
    if (!fw_parse_double(*plain, &value)) {
        return FW_NOT_LOCAL;
    }
    return is_sure ? FW_SURELY_LOCAL : FW_MAYBE_LOCAL;
}

fw_locality fw_judge_number(fw_text text) { return respell(text, (char[LONGEST]){}, &text); }

void fw_rewrite_decimal_commas(fw_column *column, size_t first_row)
{
    if (column->offsets.failed || column->values.failed || !column->values.size) {
        return;
    }
    int32_t *offsets = FW_ITEMS(int32_t, column->offsets);
    int32_t start = offsets[first_row];
    for (size_t row = first_row; row < column->length; row++) {
        char room[LONGEST];
        fw_text value = {column->values.data + start, (size_t)(offsets[row + 1] - start)};
        fw_text plain;
        value = respell(value, room, &plain) == FW_NOT_LOCAL ? value : plain;
        memmove(column->values.data + offsets[row], value.data, value.size);
        start = offsets[row + 1];
        offsets[row + 1] = offsets[row] + (int32_t)value.size;
    }
    column->values.size = (size_t)offsets[column->length];
}
