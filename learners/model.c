/* Building a model, and releasing it. */
#include "learners/model.h"

#include "core/memory.h"
#include "core/options.h"

const char *const fw_combine_names[] = {"default", "vote", "probability", "average", nullptr};

bool fw_parse_combine(fw_text name, fw_combine *combine, fw_error *error)
{
    static const fw_option options[] = {
        {.name = "combine", .kind = FW_OPTION_CHOICE, .choices = fw_combine_names},
        {},
    };
    *combine = FW_COMBINE_DEFAULT;
    return !name.size || fw_options_set((fw_option_group[]){{options, combine}, {}},
                                        FW_TEXT_LITERAL("combine"), name, nullptr, error);
}

fw_model *fw_model_create(fw_error *error)
{
    fw_model *model = fw_allocate(1, sizeof *model, error);
    if (model) {
        model->combine = FW_COMBINE_PROBABILITY;
    }
    return model;
}

static uint32_t *count_up(size_t count, fw_error *error)
{
    uint32_t *numbers = fw_allocate(count, sizeof *numbers, error);
    for (uint32_t i = 0; numbers && i < count; i++) {
        numbers[i] = i;
    }
    return numbers;
}

fw_part *fw_model_add_part(fw_model *model, const fw_family *family, void *body, fw_link link,
                           size_t member_count, fw_error *error)
{
    fw_part *parts = realloc(model->parts, (model->part_count + 1) * sizeof *parts);
    if (!parts) {
        if (body) {
            family->free_body(body);
        }
        fw_fail_memory(error);
        return nullptr;
    }
    model->parts = parts;
    fw_part *part = &parts[model->part_count++];
    *part = (fw_part){
        .family = family,
        .body = body,
        .link = link,
        .member_count = member_count,
        .member_weights = fw_allocate(member_count, sizeof(double), error),
        .class_count = model->classes.count,
        .classes = count_up(model->classes.count, error),
        .input_count = model->inputs.count,
        .inputs = count_up(model->inputs.count, error),
    };
    for (size_t i = 0; part->member_weights && i < member_count; i++) {
        part->member_weights[i] = 1;
    }
    return part->member_weights && part->classes && part->inputs ? part : nullptr;
}

void fw_model_drop_last_part(fw_model *model)
{
    fw_part *part = &model->parts[--model->part_count];
    if (part->body) {
        part->family->free_body(part->body);
    }
    free(part->member_weights);
    free(part->classes);
    free(part->inputs);
}

void fw_model_add_note(fw_model *model, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_printf(&model->notes, "%s\t", name);
    fw_buffer_vprintf(&model->notes, format, arguments);
    fw_buffer_append_char(&model->notes, '\n');
    va_end(arguments);
}

fw_text fw_model_note(const fw_model *model, const char *name)
{
    fw_text line;
    for (fw_text rest = fw_buffer_text(&model->notes); fw_text_next_item(&rest, '\n', &line);) {
        fw_text key;
        if (fw_text_next_item(&line, '\t', &key) && fw_text_is(key, name)) {
            return line;
        }
    }
    return (fw_text){};
}

size_t fw_model_member_count(const fw_model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->part_count; i++) {
        count += model->parts[i].member_count;
    }
    return count;
}

double fw_model_total_weight(const fw_model *model)
{
    double total = 0;
    for (const fw_part *part = model->parts; part < model->parts + model->part_count; part++) {
        for (size_t i = 0; i < part->member_count; i++) {
            total += part->member_weights[i];
        }
    }
    return total;
}

size_t fw_model_footprint(const fw_model *model)
{
    size_t size =
        sizeof *model + model->notes.size + model->classes.bytes.size + model->inputs.bytes.size;
    for (const fw_part *part = model->parts; part < model->parts + model->part_count; part++) {
        fw_buffer encoding = {};
        if (!part->family->footprint) {
            part->family->encode(part, &encoding);
        }
        size += part->family->footprint ? part->family->footprint(part) : encoding.size;
        fw_buffer_free(&encoding);
    }
    return size;
}

void fw_model_destroy(fw_model *model)
{
    if (!model) {
        return;
    }
    while (model->part_count) {
        fw_model_drop_last_part(model);
    }
    free(model->parts);
    free(model->label_name);
    fw_dictionary_free(&model->classes);
    fw_dictionary_free(&model->inputs);
    fw_buffer_free(&model->notes);
    free(model);
}
