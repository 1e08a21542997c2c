/* The model file. docs/model-format.md has its layout:
 *
 *   magic | version | classes | inputs | label, rule, notes | parts | XXH3 of all before */
#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "learners/labels.h"
#include "learners/linear/liblinear.h"
#include "learners/linear/linear.h"
#include "learners/trees/trees.h"

#include <sys/stat.h>

enum { FORMAT_VERSION = 1, CHECKSUM_SIZE = sizeof(uint64_t) };

/* As in PNG, the odd bytes show up a copy that was made in text mode. */
static const char MAGIC[] = "\x89"
                            "FRW\r\n\x1a\n";

static const fw_family *const families[] = {&fw_linear_family, &fw_tree_family};

static void put_names(fw_buffer *out, const fw_dictionary *names)
{
    fw_put_u32(out, (uint32_t)names->count);
    for (size_t i = 0; i < names->count; i++) {
        fw_put_text(out, fw_dictionary_text(names, i));
    }
}

static void put_numbers(fw_buffer *out, const uint32_t *numbers, size_t count)
{
    fw_put_u32(out, (uint32_t)count);
    fw_buffer_append(out, numbers, count * sizeof *numbers);
}

static void put_part(fw_buffer *out, const fw_part *part)
{
    fw_put_text(out, fw_text_of(part->family->name));
    fw_put_u32(out, part->link);
    fw_put_u32(out, (uint32_t)part->member_count);
    fw_buffer_append(out, part->member_weights, part->member_count * sizeof(double));
    put_numbers(out, part->classes, part->class_count);
    put_numbers(out, part->inputs, part->input_count);
    part->family->encode(part, out);
}

bool fw_model_encode(const fw_model *model, fw_buffer *out, fw_error *error)
{
    size_t start = out->size;
    fw_buffer_append_string(out, MAGIC);
    fw_put_u32(out, FORMAT_VERSION);
    put_names(out, &model->classes);
    fw_put_u32(out, model->positive_named);
    put_names(out, &model->inputs);
    fw_put_text(out, fw_text_of(model->label_name ? model->label_name : "label"));
    fw_put_u32(out, model->combine);
    fw_put_text(out, fw_buffer_text(&model->notes));
    fw_put_u32(out, (uint32_t)model->part_count);
    for (size_t i = 0; i < model->part_count; i++) {
        put_part(out, &model->parts[i]);
    }
    if (!fw_buffer_check(&model->notes, error) || !fw_buffer_check(out, error)) {
        return false;
    }
    fw_put_u64(out, fw_hash_text((fw_text){out->data + start, out->size - start}, 0));
    return fw_buffer_check(out, error);
}

static bool get_names(fw_decoder *in, size_t most, fw_dictionary *names, fw_error *error)
{
    size_t count = fw_get_bounded(in, most);
    for (size_t i = 0; i < count && !in->failed; i++) {
        if (!fw_dictionary_add(names, fw_get_text(in), nullptr, error)) {
            return false;
        }
        in->failed |= names->count != i + 1;
    }
    return fw_decoder_check(in, error);
}

/* Replaces `numbers`, which has room for `count` of them, with up to as many below that count. */
static size_t get_numbers(fw_decoder *in, uint32_t *numbers, size_t count)
{
    size_t given = fw_get_bounded(in, count);
    for (size_t i = 0; i < given; i++) {
        numbers[i] = fw_get_bounded(in, count - 1);
    }
    return given;
}

static const fw_family *find_family(fw_text name)
{
    for (size_t i = 0; i < FW_COUNT(families); i++) {
        if (fw_text_is(name, families[i]->name)) {
            return families[i];
        }
    }
    return nullptr;
}

static bool get_part(fw_decoder *in, fw_model *model, fw_error *error)
{
    const fw_family *family = find_family(fw_get_text(in));
    fw_link link = (fw_link)fw_get_bounded(in, FW_LINK_IDENTITY);
    size_t member_count = fw_get_bounded(in, FW_MAX_MEMBERS);
    in->failed |= !family || member_count == 0;
    fw_part *part = fw_decoder_check(in, error)
                        ? fw_model_add_part(model, family, nullptr, link, member_count, error)
                        : nullptr;
    if (!part) {
        return false;
    }
    for (size_t i = 0; i < member_count; i++) {
        part->member_weights[i] = fw_get_f64(in);
        in->failed |= !(part->member_weights[i] > 0 && part->member_weights[i] < 1e100);
    }
    part->class_count = get_numbers(in, part->classes, model->classes.count);
    part->input_count = get_numbers(in, part->inputs, model->inputs.count);
    in->failed |= link == FW_LINK_IDENTITY ? model->classes.count != 0 : part->class_count < 2;
    return fw_decoder_check(in, error) && part->family->decode(part, in, error) &&
           fw_decoder_check(in, error);
}

static bool get_model(fw_decoder *in, fw_model *model, fw_error *error)
{
    if (!get_names(in, FW_MAX_CLASSES, &model->classes, error)) {
        return false;
    }
    model->positive_named = fw_get_bounded(in, 1);
    if (!get_names(in, in->rest.size, &model->inputs, error)) {
        return false;
    }
    model->label_name = fw_copy_text(fw_get_text(in), error);
    model->combine = (fw_combine)fw_get_bounded(in, FW_COMBINE_AVERAGE);
    fw_buffer_append_text(&model->notes, fw_get_text(in));
    size_t part_count = fw_get_bounded(in, FW_MAX_MEMBERS);
    bool ok = model->label_name && fw_buffer_check(&model->notes, error);
    for (size_t i = 0; ok && i < part_count; i++) {
        ok = get_part(in, model, error);
    }
    in->failed |= part_count == 0 || model->inputs.count == 0 || in->rest.size != 0;
    return ok && fw_decoder_check(in, error);
}

/* Checks the frame, and leaves `in` at what lies inside it. */
static bool open_frame(fw_text bytes, fw_decoder *in, fw_error *error)
{
    if (!fw_text_starts_with(bytes, MAGIC)) {
        return fw_fail(error, FW_BAD_INPUT,
                       "this is not a model that farrow, LIBLINEAR or XGBoost wrote; `farrow "
                       "train` makes one");
    }
    fw_text covered = {bytes.data, bytes.size - CHECKSUM_SIZE};
    fw_decoder checksum = {.rest = {bytes.data + covered.size, CHECKSUM_SIZE}};
    *in =
        (fw_decoder){.rest = covered, .failed = fw_get_u64(&checksum) != fw_hash_text(covered, 0)};
    fw_get_items(in, strlen(MAGIC), 1);
    uint32_t version = fw_get_u32(in);
    return fw_decoder_check(in, error) &&
           (version == FORMAT_VERSION ||
            fw_fail(
                error, FW_BAD_INPUT,
                "the model's format is version %u, and this farrow reads up to %d; upgrade farrow",
                version, FORMAT_VERSION));
}

fw_model *fw_model_decode(fw_text bytes, fw_error *error)
{
    if (fw_liblinear_recognise(bytes)) {
        return fw_liblinear_import(bytes, error);
    }
    if (fw_xgboost_recognise(bytes)) {
        return fw_xgboost_import(bytes, error);
    }
    fw_decoder in;
    fw_model *model = open_frame(bytes, &in, error) ? fw_model_create(error) : nullptr;
    if (model && !get_model(&in, model, error)) {
        fw_model_destroy(model);
        return nullptr;
    }
    return model;
}

/* A data file given in a model's place may be far too large to read before it is refused. */
static bool read_file(const char *path, fw_buffer *bytes, fw_error *error)
{
    enum { HEAD_SIZE = 4096 };
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        if (!fw_file_read_start(path, HEAD_SIZE, bytes, error)) {
            return false;
        }
        fw_text head = fw_buffer_text(bytes);
        if (!fw_text_starts_with(head, MAGIC) && !fw_liblinear_recognise(head) &&
            !fw_xgboost_recognise(head)) {
            return true; /* decoding says what is wrong */
        }
        fw_buffer_clear(bytes);
    }
    return fw_file_read(path, bytes, error);
}

static fw_model *load_file(const char *path, fw_error *error)
{
    fw_buffer bytes = {};
    fw_model *model = nullptr;
    if (read_file(path, &bytes, error)) {
        model = fw_model_decode(fw_buffer_text(&bytes), error);
        if (!model) {
            fw_error_prefix(error, "%s", path);
        }
    }
    fw_buffer_free(&bytes);
    return model;
}

static fw_model *load_parts(const char *folder, const char *const *paths, size_t path_count,
                            fw_error *error)
{
    fw_model **models = fw_allocate(path_count + 1, sizeof *models, error);
    size_t count = 0;
    bool ok = models != nullptr;
    for (size_t i = 0; ok && i < path_count; i++) {
        if (!strchr("._", basename(paths[i])[0])) {
            models[count] = load_file(paths[i], error);
            ok = models[count++] != nullptr;
        }
    }
    fw_model *merged = nullptr;
    if (ok && count == 0) {
        fw_error_set(error, FW_BAD_INPUT, "%s: the folder holds no model", folder);
    } else if (ok && count == 1) {
        merged = models[--count];
    } else if (ok) {
        merged = fw_model_merge((const fw_model *const *)models, count, models[0]->combine, error);
    }
    for (size_t i = 0; i < count; i++) {
        fw_model_destroy(models[i]);
    }
    free(models);
    return merged;
}

fw_model *fw_model_load(const char *path, fw_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        return load_file(path, error);
    }
    fw_arena arena = {};
    fw_buffer entries = {};
    fw_model *model = fw_list_folder(path, &arena, &entries, error)
                          ? load_parts(path, FW_ITEMS(const char *, entries),
                                       FW_ITEM_COUNT(const char *, entries), error)
                          : nullptr;
    fw_buffer_free(&entries);
    fw_arena_free(&arena);
    return model;
}

bool fw_model_save(const fw_model *model, const char *path, fw_error *error)
{
    fw_buffer bytes = {};
    bool ok =
        fw_model_encode(model, &bytes, error) && fw_file_write(path, fw_buffer_text(&bytes), error);
    fw_buffer_free(&bytes);
    return ok;
}
