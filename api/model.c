/* Loading, saving, merging and describing models. */
#include "api/internal.h"
#include "learners/labels.h"

farrow_model *farrow_model_load(const char *path, farrow_error *error)
{
    fw_error failure;
    return fw_api_deliver(fw_model_load(path, &failure), &failure, error);
}

bool farrow_model_save(const farrow_model *model, const char *path, farrow_error *error)
{
    fw_error failure;
    return fw_api_report(fw_model_save(fw_api_model(model), path, &failure), &failure, error);
}

farrow_model *farrow_model_decode(const void *bytes, size_t size, farrow_error *error)
{
    fw_error failure;
    return fw_api_deliver(fw_model_decode((fw_text){bytes, size}, &failure), &failure, error);
}

void *farrow_model_encode(const farrow_model *model, size_t *size, farrow_error *error)
{
    fw_error failure;
    fw_buffer bytes = {};
    if (!fw_model_encode(fw_api_model(model), &bytes, &failure)) {
        fw_buffer_free(&bytes);
    }
    *size = bytes.size;
    return fw_api_deliver(bytes.data, &failure, error);
}

farrow_model *farrow_model_merge(const farrow_model *const *models, size_t count,
                                 const char *combine, farrow_error *error)
{
    fw_error failure;
    fw_combine rule;
    fw_buffer members = {};
    for (size_t i = 0; i < count; i++) {
        FW_PUSH(const fw_model *, &members, fw_api_model(models[i]));
    }
    bool ok = (count || fw_fail(&failure, FW_BAD_USAGE, "there are no models to merge")) &&
              fw_buffer_check(&members, &failure) &&
              fw_parse_combine(fw_api_options(combine), &rule, &failure);
    fw_model *merged =
        ok ? fw_model_merge(FW_ITEMS(const fw_model *, members), count, rule, &failure) : nullptr;
    fw_buffer_free(&members);
    return fw_api_deliver(merged, &failure, error);
}

void farrow_model_destroy(farrow_model *model) { fw_model_destroy((fw_model *)model); }

static const char *name_at(const fw_dictionary *names, size_t index)
{
    return index < names->count ? fw_dictionary_text(names, index).data : nullptr;
}

const char *farrow_model_class(const farrow_model *model, size_t index)
{
    return name_at(&fw_api_model(model)->classes, index);
}

const char *farrow_model_input(const farrow_model *model, size_t index)
{
    return name_at(&fw_api_model(model)->inputs, index);
}

int32_t farrow_model_find_class(const farrow_model *model, const char *label)
{
    char room[FW_NUMBER_SIZE];
    fw_text name = fw_label_canonical(fw_text_of(label), room);
    size_t index = fw_dictionary_find(&fw_api_model(model)->classes, name);
    return index == FW_NOT_FOUND ? -1 : (int32_t)index;
}

size_t farrow_model_class_count(const farrow_model *model)
{
    return fw_api_model(model)->classes.count;
}

size_t farrow_model_member_count(const farrow_model *model)
{
    return fw_model_member_count(fw_api_model(model));
}

const char *farrow_model_notes(const farrow_model *model, size_t *size)
{
    fw_text notes = fw_buffer_text(&fw_api_model(model)->notes);
    *size = notes.size;
    return notes.data;
}
