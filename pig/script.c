/* The compiler's entries. Each sets up the way back from fw_reject. */
#include "pig/script.h"

#include "core/memory.h"
#include "pig/parameters.h"
#include "pig/parser.h"
#include "pig/properties.h"
#include "pig/schedule.h"

fw_script *fw_script_create(const fw_script_settings *settings, fw_error *error)
{
    fw_script *script = fw_allocate(1, sizeof *script, error);
    if (script) {
        script->settings = *settings;
    }
    return script;
}

void fw_script_destroy(fw_script *script)
{
    if (script) {
        fw_arena_free(&script->arena);
        fw_buffer_free(&script->scratch);
        fw_column_free(&script->shape);
        free(script);
    }
}

const fw_plan *fw_script_plan(const fw_script *script) { return &script->plan; }
bool fw_script_has_quit(const fw_script *script) { return script->has_quit; }

bool fw_script_awaits_input(const fw_script *script)
{
    return script->input_is_absent && script->wanted_schema;
}

typedef struct {
    const char *name;
    fw_text text;
    const fw_passage *passage;
} request;

typedef void stage_function(fw_script *script, request *input);

/* Nothing but the jump is here, so that no variable has to survive it. */
static bool completes(fw_script *script, stage_function *stage, request *input)
{
    if (setjmp(script->escape)) {
        return false;
    }
    stage(script, input);
    return true;
}

static bool attempt(fw_script *script, stage_function *stage, request *input, fw_status fault,
                    fw_error *error)
{
    script->error = error;
    script->place = (fw_place){};
    script->nesting = script->passages = script->bytes = 0;
    script->wanted_schema = false;
    fw_buffer_clear(&script->scratch);
    if (completes(script, stage, input)) {
        return true;
    }
    fw_column_free(&script->shape);
    script->shape = (fw_column){};
    error->status = error->status == FW_BAD_INPUT ? fault : error->status;
    return false;
}

static void read_parameters(fw_script *script, request *input)
{
    fw_parameters_read(script, fw_passage_of(script, input->name, input->text));
}

static void assign_parameter(fw_script *script, request *input)
{
    fw_parameter_assign(script, input->name);
}

static void assign_property(fw_script *script, request *input)
{
    fw_text value = fw_text_of(input->name);
    fw_text name;
    if (fw_text_next_item(&value, '=', &name) && value.data) {
        fw_apply_property(script, fw_keep(script, name), fw_keep(script, value));
    }
}

static void substitute(fw_script *script, request *input)
{
    input->passage = fw_parameters_apply(script, fw_passage_of(script, input->name, input->text),
                                         (fw_parameters){});
}

static void fill(fw_script *script, request *input)
{
    input->text = fw_parameters_fill(script, fw_passage_of(script, input->name, input->text));
}

static void translate(fw_script *script, request *input)
{
    fw_parse_statements(script, input->passage);
    fw_schedule_close_batch(script);
}

bool fw_script_set_parameters(fw_script *script, const char *name, fw_text lines, fw_error *error)
{
    return attempt(script, read_parameters, &(request){name, lines, nullptr}, FW_BAD_USAGE, error);
}

bool fw_script_set_parameter(fw_script *script, const char *assignment, fw_error *error)
{
    return attempt(script, assign_parameter, &(request){.name = assignment}, FW_BAD_USAGE, error);
}

bool fw_script_set_property(fw_script *script, const char *assignment, fw_error *error)
{
    return attempt(script, assign_property, &(request){.name = assignment}, FW_BAD_USAGE, error);
}

bool fw_script_substitute(fw_script *script, const char *name, fw_text text, fw_text *substituted,
                          fw_error *error)
{
    request input = {name, text, nullptr};
    bool ok = attempt(script, substitute, &input, FW_BAD_USAGE, error);
    *substituted = ok ? input.passage->text : (fw_text){};
    return ok;
}

bool fw_script_fill(fw_script *script, const char *name, fw_text text, fw_text *filled,
                    fw_error *error)
{
    request input = {name, text, nullptr};
    bool ok = attempt(script, fill, &input, FW_BAD_USAGE, error);
    *filled = input.text;
    return ok;
}

bool fw_script_compile(fw_script *script, const char *name, fw_text text, fw_error *error)
{
    request input = {name, text, nullptr};
    size_t steps = script->plan.steps.count;
    size_t stored = script->stored.count;
    fw_names names = script->names;
    if (attempt(script, substitute, &input, FW_BAD_USAGE, error) &&
        attempt(script, translate, &input, FW_BAD_INPUT, error)) {
        return true;
    }
    script->plan.steps.count = steps;
    script->stored.count = stored;
    script->names = names;
    script->sinks.count = script->tables.count = 0;
    return false;
}

bool fw_script_is_complete(fw_text text)
{
    fw_reader reader = fw_reader_at_start(nullptr, &(fw_passage){.text = text});
    bool complete = true;
    for (size_t depth = 0; reader.token.kind != FW_TOKEN_END;) {
        if (complete && (fw_at(&reader, "%") || fw_is_command(reader.token, fw_peek(&reader, 1)))) {
            fw_take_line(&reader);
            continue;
        }
        depth += fw_at(&reader, "{");
        depth -= depth && fw_at(&reader, "}");
        complete =
            depth == 0 && (fw_at(&reader, ";") ||
                           (fw_at(&reader, "}") && fw_peek(&reader, 1).kind == FW_TOKEN_END));
        fw_take(&reader);
    }
    return complete;
}
