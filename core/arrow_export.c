/* Columns to Arrow arrays. Each node owns its own memory, since a consumer may move children out.
 * The one difference in shape is that Arrow wraps a map's keys and values in a struct. */
#include "core/arrow.h"

#include "core/memory.h"

static const char *const formats[] = {
    [FW_NULL] = "n",    [FW_BOOL] = "b",  [FW_INT32] = "i",  [FW_INT64] = "l",
    [FW_UINT64] = "L",  [FW_FLOAT] = "f", [FW_DOUBLE] = "g", [FW_TIMESTAMP] = "tsu:UTC",
    [FW_TEXT] = "u",    [FW_BYTES] = "z", [FW_LIST] = "+l",  [FW_MAP] = "+m",
    [FW_STRUCT] = "+s",
};

static fw_column entries_of(const fw_column *map)
{
    return (fw_column){.type = FW_STRUCT,
                       .length = map->children[0].length,
                       .child_count = 2,
                       .children = map->children};
}

static size_t arrow_child_count(const fw_column *column)
{
    return column->type == FW_MAP ? 1 : column->child_count;
}

/* ---- Schemas ---- */

static void release_schema(struct ArrowSchema *schema)
{
    struct ArrowSchema *children = schema->private_data;
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (children[i].release) {
            children[i].release(&children[i]);
        }
    }
    free(children);
    free(schema->children);
    free((char *)schema->name);
    schema->release = nullptr;
}

typedef enum { VALUE, MAP_ENTRIES, MAP_KEY } role;

static bool describe(const fw_column *column, const char *name, role as, struct ArrowSchema *schema,
                     fw_error *error);

static bool describe_child(const fw_column *parent, role as, size_t index,
                           struct ArrowSchema *schema, fw_error *error)
{
    const fw_column *child = &parent->children[index];
    if (parent->type == FW_MAP) {
        fw_column entries = entries_of(parent);
        return describe(&entries, "entries", MAP_ENTRIES, schema, error);
    }
    if (as == MAP_ENTRIES) {
        return describe(child, index ? "value" : "key", index ? VALUE : MAP_KEY, schema, error);
    }
    return describe(child, parent->type == FW_LIST ? "item" : fw_column_name(child), VALUE, schema,
                    error);
}

static bool describe(const fw_column *column, const char *name, role as, struct ArrowSchema *schema,
                     fw_error *error)
{
    size_t count = arrow_child_count(column);
    struct ArrowSchema *children = fw_allocate(count, sizeof *children, error);
    *schema = (struct ArrowSchema){
        .format = formats[column->type],
        .name = fw_copy_text(fw_text_of(name), error),
        .flags = as == VALUE ? ARROW_FLAG_NULLABLE : 0,
        .children = fw_allocate(count, sizeof(struct ArrowSchema *), error),
        .release = release_schema,
        .private_data = children,
    };
    bool ok = children && schema->name && schema->children;
    for (size_t i = 0; ok && i < count; i++) {
        schema->children[schema->n_children++] = &children[i];
        ok = describe_child(column, as, i, &children[i], error);
    }
    if (!ok) {
        release_schema(schema);
    }
    return ok;
}

bool fw_arrow_export_schema(const fw_column *column, struct ArrowSchema *schema, fw_error *error)
{
    return describe(column, fw_column_name(column), VALUE, schema, error);
}

/* ---- Arrays ---- */

typedef struct {
    fw_buffer validity, offsets, values;
    const void *buffers[3];
    struct ArrowArray children[];
} array_memory;

static void release_array(struct ArrowArray *array)
{
    array_memory *memory = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++) {
        if (memory->children[i].release) {
            memory->children[i].release(&memory->children[i]);
        }
    }
    fw_buffer_free(&memory->validity);
    fw_buffer_free(&memory->offsets);
    fw_buffer_free(&memory->values);
    free(memory);
    free(array->children);
    array->release = nullptr;
}

static fw_buffer take(const fw_buffer *buffer, bool move)
{
    if (!move) {
        return fw_buffer_borrow(buffer->data, buffer->size);
    }
    fw_buffer taken = *buffer;
    /* Only fw_arrow_export moves, and its column is mutable. */
    *(fw_buffer *)buffer = (fw_buffer){};
    return taken;
}

/* A column's validity may stop short of its last rows; Arrow's may not. */
static bool complete_validity(fw_buffer *validity, size_t length, fw_error *error)
{
    while (validity->size && validity->size < (length + 7) / 8 && !validity->failed) {
        FW_PUSH(unsigned char, validity, 0xff);
    }
    return fw_buffer_check(validity, error);
}

static void list_buffers(fw_type type, array_memory *memory, struct ArrowArray *array)
{
    if (type == FW_NULL) {
        array->null_count = array->length;
        return;
    }
    array->null_count = memory->validity.size ? -1 : 0;
    array->buffers[array->n_buffers++] = memory->validity.size ? memory->validity.data : nullptr;
    if (fw_type_has_offsets(type)) {
        array->buffers[array->n_buffers++] = memory->offsets.data;
    }
    if (!fw_type_is_nested(type)) {
        array->buffers[array->n_buffers++] = memory->values.data;
    }
}

static bool export_array(const fw_column *column, bool move, struct ArrowArray *array,
                         fw_error *error)
{
    size_t count = arrow_child_count(column);
    array_memory *memory = fw_allocate(1, sizeof *memory + count * sizeof *array, error);
    if (!memory) {
        return false;
    }
    memory->validity = take(&column->validity, move);
    memory->offsets = take(&column->offsets, move);
    memory->values = take(&column->values, move);
    *array = (struct ArrowArray){
        .length = (int64_t)column->length,
        .buffers = memory->buffers,
        .children = fw_allocate(count, sizeof(struct ArrowArray *), error),
        .release = release_array,
        .private_data = memory,
    };
    bool ok = array->children && complete_validity(&memory->validity, column->length, error);
    list_buffers(column->type, memory, array);
    for (size_t i = 0; ok && i < count; i++) {
        fw_column entries = column->type == FW_MAP ? entries_of(column) : (fw_column){};
        array->children[array->n_children++] = &memory->children[i];
        ok = export_array(column->type == FW_MAP ? &entries : &column->children[i], move,
                          &memory->children[i], error);
    }
    if (!ok) {
        release_array(array);
    }
    return ok;
}

bool fw_arrow_export(fw_column *column, struct ArrowSchema *schema, struct ArrowArray *array,
                     fw_error *error)
{
    if (!fw_column_check(column, error) || !fw_arrow_export_schema(column, schema, error)) {
        return false;
    }
    if (!export_array(column, true, array, error)) {
        schema->release(schema);
        return false;
    }
    return true;
}

bool fw_arrow_lend(const fw_column *column, struct ArrowArray *array, fw_error *error)
{
    return export_array(column, false, array, error);
}

void fw_arrow_release(struct ArrowSchema *schema, struct ArrowArray *array)
{
    if (schema->release) {
        schema->release(schema);
    }
    if (array->release) {
        array->release(array);
    }
}
