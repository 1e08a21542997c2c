/* Maps, lists and structs to features. Each number in them is a feature's value, named by the keys
 * and positions that lead to it; anything else is a category. */
#include "features/cell.h"
#include "features/emitter.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>
#include <stdlib.h>

/* Where a value lies within its field. */
typedef struct {
    uint64_t hash;
    uint64_t key; /* the integer that leads to it, if `direct` */
    bool direct;
    size_t name_size; /* its name is this much of the workspace's `detail` */
} place;

static bool emit_value(fw_emitter *emitter, const fw_column *column, size_t row, place where,
                       bool is_item);

static size_t extend_name(const fw_emitter *emitter, place parent, char separator, fw_text step)
{
    fw_buffer *name = &emitter->workspace->detail;
    if (!emitter->workspace->listener || name->failed) {
        return 0;
    }
    name->size = parent.name_size;
    fw_buffer_append_char(name, separator);
    fw_buffer_append_text(name, step);
    return name->size;
}

static place step_by_integer(const fw_emitter *emitter, place parent, uint64_t key)
{
    char room[FW_NUMBER_SIZE];
    fw_column keys = {.type = FW_UINT64, .length = 1, .values = fw_buffer_borrow(&key, sizeof key)};
    const fw_field *field = &emitter->featuriser->fields[emitter->field];
    return (place){
        .hash = fw_hash_pair(parent.hash, key),
        .key = key,
        .direct =
            field->direct && parent.hash == field->seed && key < fw_slot_count(emitter->featuriser),
        .name_size = emitter->workspace->listener
                         ? extend_name(emitter, parent, '.', fw_column_spell(&keys, 0, room))
                         : 0,
    };
}

/* Pig's keys are always text, so "17" must be the same key as 17. */
static bool spells_integer(fw_text text, uint64_t *key)
{
    int64_t negative = 0;
    if (text.size > 1 && text.data[0] == '-') {
        bool parsed = text.data[1] != '0' && fw_parse_integer(text, &negative);
        *key = (uint64_t)negative;
        return parsed;
    }
    *key = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!fw_is_digit(text.data[i]) || ckd_mul(key, *key, 10) ||
            ckd_add(key, *key, text.data[i] - '0')) {
            return false;
        }
    }
    return text.size == 1 || (text.size > 1 && text.data[0] != '0');
}

static place step_by_text(const fw_emitter *emitter, place parent, char separator, fw_text key)
{
    return (place){.hash = fw_hash_text(key, parent.hash),
                   .name_size = extend_name(emitter, parent, separator, key)};
}

static place step_by_key(const fw_emitter *emitter, place parent, fw_text key)
{
    uint64_t integer;
    return spells_integer(key, &integer) ? step_by_integer(emitter, parent, integer)
                                         : step_by_text(emitter, parent, '.', key);
}

static void emit_at(fw_emitter *emitter, place where, double value)
{
    if (!where.direct && emitter->featuriser->fields[emitter->field].closed) {
        return;
    }
    emitter->workspace->key_bits |= where.direct ? where.key : UINT64_MAX;
    uint32_t slot = where.direct ? (uint32_t)where.key : fw_slot_of(emitter, where.hash);
    fw_emit(emitter, slot, (float)value, "%c%d",
            (fw_text){emitter->workspace->detail.data, where.name_size});
}

static bool emit_map(fw_emitter *emitter, const fw_column *map, size_t row, place parent)
{
    const fw_column *keys = &map->children[0];
    uint64_t previous = 0;
    for (size_t i = fw_column_offset(map, row); i < fw_column_offset(map, row + 1); i++) {
        char room[FW_NUMBER_SIZE];
        if (fw_column_is_null(keys, i)) {
            continue;
        }
        place where = fw_type_is_integer(keys->type)
                          ? step_by_integer(emitter, parent, (uint64_t)fw_column_integer(keys, i))
                          : step_by_key(emitter, parent, fw_column_spell(keys, i, room));
        /* Summing repeats also sorts, and the order of a sum shows in its last bits. */
        emitter->has_repeats |= where.direct && where.key < previous;
        previous = where.direct ? where.key : previous;
        if (!emit_value(emitter, &map->children[1], i, where, false)) {
            return false;
        }
    }
    return true;
}

/* A list of fractions is a dense vector. Any other list is a bag of categories. */
static bool emit_list(fw_emitter *emitter, const fw_column *list, size_t row, place parent)
{
    const fw_column *items = &list->children[0];
    bool is_vector = items->type == FW_FLOAT || items->type == FW_DOUBLE;
    size_t first = fw_column_offset(list, row);
    for (size_t i = first; i < fw_column_offset(list, row + 1); i++) {
        place where = is_vector ? step_by_integer(emitter, parent, i - first) : parent;
        if (!emit_value(emitter, items, i, where, !is_vector)) {
            return false;
        }
    }
    return true;
}

static bool emit_struct(fw_emitter *emitter, const fw_column *column, size_t row, place parent,
                        bool is_item)
{
    for (size_t i = 0; i < column->child_count; i++) {
        const fw_column *child = &column->children[i];
        /* Pig has no lists, only bags of tuples: one of a single field stands for that field. */
        place where = is_item && column->child_count == 1
                          ? parent
                          : step_by_key(emitter, parent, fw_text_of(fw_column_name(child)));
        if (!emit_value(emitter, child, row, where,
                        is_item && child->type != FW_FLOAT && child->type != FW_DOUBLE)) {
            return false;
        }
    }
    return true;
}

/* False for a number that a float cannot hold. An item of a bag is a category even if it is a
 * number. */
static bool emit_value(fw_emitter *emitter, const fw_column *column, size_t row, place where,
                       bool is_item)
{
    if (fw_column_is_null(column, row)) {
        return true;
    }
    if (column->type == FW_MAP) {
        return emit_map(emitter, column, row, where);
    }
    if (fw_type_is_nested(column->type)) {
        return column->type == FW_LIST ? emit_list(emitter, column, row, where)
                                       : emit_struct(emitter, column, row, where, is_item);
    }
    double value = 0;
    fw_cell_state state = is_item || column->type == FW_BOOL ? FW_CELL_MALFORMED
                                                             : fw_cell_number(column, row, &value);
    if (state == FW_CELL_MALFORMED && (is_item || !fw_type_is_number(column->type))) {
        char room[FW_SPELLING_SIZE];
        emit_at(emitter, step_by_text(emitter, where, '=', fw_cell_category(column, row, room)), 1);
        return true;
    }
    if (state == FW_CELL_PRESENT && value != 0 && column->type != FW_TIMESTAMP) {
        emit_at(emitter, where, value);
    }
    return state == FW_CELL_MISSING || fabs(value) <= FLT_MAX;
}

bool fw_emit_nested(fw_emitter *emitter, const fw_column *column, size_t row, fw_error *error)
{
    place root = {.hash = emitter->featuriser->fields[emitter->field].seed};
    return emit_value(emitter, column, row, root, false) ||
           fw_fail_row(
               error, row,
               "column '%s' holds a number that is infinite or beyond 3e38; correct or remove it",
               fw_column_name(column));
}
