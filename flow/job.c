#include "flow/job.h"

#include "core/file.h"
#include "core/hash.h"
#include "flow/check.h"

#include <stdio.h>
#include <stdlib.h>

static void add_word(fw_buffer *words, const char *word)
{
    words->failed |= !word;
    FW_PUSH(const char *, words, word);
}

void fw_job_plan_note(fw_job_plan *plan, const char *text)
{
    plan->fingerprint = fw_hash_text(fw_text_of(text), plan->fingerprint);
}

const char *fw_job_plan_file(fw_job_plan *plan, const char *name, fw_error *error)
{
    return fw_path_within(plan->resolver.arena, plan->workspace, fw_text_of(name), error);
}

bool fw_job_plan_command(fw_job_plan *plan, fw_buffer *words, const char *output, fw_error *error)
{
    size_t count = FW_ITEM_COUNT(char *, *words);
    const char **kept =
        fw_buffer_check(words, error)
            ? fw_arena_allocate(plan->resolver.arena, count + 1, sizeof *kept, error)
            : nullptr;
    for (size_t i = 0; kept && i < count; i++) {
        const char *word = FW_ITEMS(const char *, *words)[i];
        kept[i] = i == 0 && strcmp(word, "farrow") == 0 ? plan->program : word;
        fw_job_plan_note(plan, word);
    }
    fw_buffer_free(words);
    FW_PUSH(fw_action, &plan->work.actions, {.words = kept, .output = output});
    return kept;
}

bool fw_split_command(const char *line, fw_arena *arena, fw_buffer *words, fw_error *error)
{
    char *word = fw_arena_allocate(arena, strlen(line) + 1, 1, error);
    char quote = 0;
    bool stays = false; /* as in Azkaban, an empty word that the project wrote vanishes */
    for (char *end = word; end; line++) {
        if (*line == FW_PLAIN_MARK && line[1]) {
            *end++ = *++line;
        } else if (*line == FW_EMPTY_MARK) {
            stays = true;
        } else if (!*line || (!quote && fw_is_space(*line))) {
            if (end > word || stays) {
                add_word(words, word);
                word = ++end;
                stays = false;
            }
            if (!*line) {
                return !quote || fw_fail(error, FW_BAD_INPUT, "a quote (%c) is not closed", quote);
            }
        } else if (quote ? *line == quote : *line == '"' || *line == '\'') {
            quote = (char)(quote ? 0 : *line);
        } else {
            *end++ = *line;
        }
    }
    return false;
}

/* Appends `flag` and "NAME=value" for each property that is named `prefix` and NAME. */
static bool add_assignments(fw_job_plan *plan, const char *prefix, typeof(fw_resolve) *resolve,
                            const char *flag, fw_buffer *words, fw_error *error)
{
    const char *name;
    json_t *written;
    json_object_foreach (plan->resolver.properties, name, written) {
        const char *value = nullptr;
        if (!fw_text_starts_with(fw_text_of(name), prefix)) {
            continue;
        }
        if (!resolve(&plan->resolver, name, &value, error)) {
            return false;
        }
        if (flag) {
            add_word(words, flag);
        }
        add_word(words, fw_arena_printf(plan->resolver.arena, error, "%s=%s", name + strlen(prefix),
                                        value));
    }
    return fw_buffer_check(words, error);
}

/* ---- Commands ---- */

static bool plan_line(fw_job_plan *plan, const char *key, const char *line, fw_error *error)
{
    fw_buffer words = {};
    bool ok = fw_split_command(line, plan->resolver.arena, &words, error) &&
              (words.size || fw_fail(error, FW_BAD_INPUT, "there is nothing to run")) &&
              (plan->check_only || fw_job_plan_command(plan, &words, nullptr, error));
    fw_buffer_free(&words);
    return ok || fw_fail_within(error, "%s", key);
}

static bool plan_commands(fw_job_plan *plan, fw_error *error)
{
    char key[32] = "command";
    for (size_t number = 1;; number++) {
        const char *line = nullptr;
        if (!fw_resolve_command(&plan->resolver, key, &line, error)) {
            return false;
        }
        if (!line) {
            return number > 1 ||
                   fw_fail(error, FW_BAD_INPUT, "a job of type command needs 'command'");
        }
        if (!plan_line(plan, key, line, error)) {
            return false;
        }
        snprintf(key, sizeof key, "command.%zu", number);
    }
}

/* ---- Scripts ---- */

/* A property, and the flag of `farrow run` that each of its items becomes. */
typedef struct {
    const char *key;
    const char *flag;
    bool is_list;
} script_option;

static bool add_option(fw_job_plan *plan, script_option option, fw_buffer *words, fw_error *error)
{
    const char *value = nullptr;
    if (!fw_resolve(&plan->resolver, option.key, &value, error)) {
        return false;
    }
    fw_text rest = fw_list_of(value), item = rest;
    while (option.is_list ? fw_list_next(&rest, &item) : item.size > 0) {
        add_word(words, option.flag);
        add_word(words, fw_arena_copy(plan->resolver.arena, item, error));
        item.size = 0;
    }
    return true;
}

/* A script that cannot be read is for `farrow run` to report. */
static bool note_script(fw_job_plan *plan, const char *script, fw_error *error)
{
    const char *path =
        fw_path_within(plan->resolver.arena, plan->work.folder, fw_text_of(script), error);
    fw_buffer content = {};
    fw_error unreadable;
    if (path && fw_file_read(path, &content, &unreadable)) {
        fw_job_plan_note(plan, fw_buffer_string(&content));
    }
    fw_buffer_free(&content);
    return path;
}

static bool plan_script(fw_job_plan *plan, const char *key, const script_option *options,
                        fw_error *error)
{
    const char *script = nullptr;
    fw_buffer words = {};
    bool ok = fw_resolve(&plan->resolver, key, &script, error) &&
              (script ||
               fw_fail(error, FW_BAD_INPUT, "a job of type %s needs '%s'", plan->job->type, key));
    add_word(&words, "farrow");
    add_word(&words, "run");
    for (; ok && options->key; options++) {
        ok = add_option(plan, *options, &words, error);
    }
    ok = ok && add_assignments(plan, "param.", fw_resolve_script_parameter, "-p", &words, error);
    if (plan->check_only) {
        add_word(&words, "--check");
    }
    add_word(&words, "--");
    add_word(&words, script);
    ok =
        ok && note_script(plan, script, error) && fw_job_plan_command(plan, &words, nullptr, error);
    fw_buffer_free(&words);
    return ok;
}

static bool plan_pig(fw_job_plan *plan, fw_error *error)
{
    static const script_option options[] = {{"paramfile", "--param-file", true},
                                            {"farrow.exectype", "-x", false},
                                            {"farrow.master", "--master", false},
                                            {"farrow.memory.limit", "--memory-limit", false},
                                            {}};
    return plan_script(plan, "pig.script", options, error);
}

static bool plan_sql(fw_job_plan *plan, fw_error *error)
{
    static const script_option options[] = {{"paramfile", "--param-file", true},
                                            {"sql.database", "--database", false},
                                            {"farrow.memory.limit", "--memory-limit", false},
                                            {}};
    return plan_script(plan, "sql.script", options, error);
}

/* ---- Every type ---- */

typedef struct {
    const char *name;
    bool (*plan)(fw_job_plan *plan, fw_error *error); /* nullptr where there is nothing to run */
    bool has_output;
} job_type;

static const job_type types[] = {
    {"command", plan_commands, true}, {"pig", plan_pig, false}, {"sql", plan_sql, false},
    {"check", fw_check_plan, true},   {"noop", nullptr, false}, {"flow", nullptr, true},
};

/* A plug-in's name may carry a version: "pig-0.12.0". */
static job_type type_of(const fw_job *job)
{
    fw_text name = {job->type, strcspn(job->type, "-")};
    for (size_t i = 0; i < FW_COUNT(types); i++) {
        if (fw_text_is(name, types[i].name)) {
            return types[i];
        }
    }
    return (job_type){};
}

bool fw_job_has_work(const fw_job *job) { return type_of(job).plan || !type_of(job).name; }
bool fw_job_has_output(const fw_job *job) { return type_of(job).has_output; }

static bool plan_environment(fw_job_plan *plan, fw_error *error)
{
    static const char *const files[][2] = {{"JOB_PROP_FILE", FW_PROPERTIES_FILE},
                                           {"JOB_OUTPUT_PROP_FILE", FW_OUTPUT_FILE},
                                           {"FARROW_STATS", FW_STATS_FILE}};
    fw_arena *arena = plan->resolver.arena;
    fw_buffer *variables = &plan->work.variables;
    const char *path = getenv("PATH"); /* cron's is short, and shell scripts call farrow too */
    add_word(variables,
             fw_arena_printf(arena, error, "PATH=%s:%.*s", path ? path : "/usr/bin:/bin",
                             (int)(strrchr(plan->program, '/') - plan->program), plan->program));
    add_word(variables, fw_arena_printf(arena, error, "JOB_NAME=%s", plan->job->name));
    for (size_t i = 0; i < FW_COUNT(files); i++) {
        add_word(variables, fw_arena_printf(arena, error, "%s=%s/%s", files[i][0], plan->workspace,
                                            files[i][1]));
    }
    size_t first_own = FW_ITEM_COUNT(char *, *variables);
    if (!add_assignments(plan, "env.", fw_resolve, nullptr, variables, error)) {
        return false;
    }
    for (size_t i = first_own; i < FW_ITEM_COUNT(char *, *variables); i++) {
        fw_job_plan_note(plan, FW_ITEMS(char *, *variables)[i]);
    }
    return true;
}

bool fw_job_plan_make(fw_job_plan *plan, fw_error *error)
{
    job_type type = type_of(plan->job);
    if (!type.plan) {
        return fw_fail(
            error, FW_BAD_INPUT,
            "farrow runs no jobs of type '%s'; use command, pig, sql, check, noop or flow",
            plan->job->type);
    }
    fw_resolver *resolver = &plan->resolver;
    const char *folder = plan->job->folder;
    if (!fw_resolve(resolver, "working.dir", &folder, error)) {
        return false;
    }
    plan->work.folder =
        fw_path_within(resolver->arena, plan->job->folder, fw_text_of(folder), error);
    return plan->work.folder && fw_resolve_number(resolver, "retries", &plan->retries, error) &&
           fw_resolve_number(resolver, "retry.backoff", &plan->backoff_milliseconds, error) &&
           fw_resolve_flag(resolver, "job.succeed.on.failure", &plan->may_fail, error) &&
           plan_environment(plan, error) && type.plan(plan, error);
}

void fw_job_plan_free(fw_job_plan *plan)
{
    fw_buffer_free(&plan->work.actions);
    fw_buffer_free(&plan->work.variables);
    json_decref(plan->keys);
}
