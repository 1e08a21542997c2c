/* The flags of `farrow run`. Pig's long ones take a single dash, and are translated first. */
#include "cli/run.h"

#include "core/memory.h"

#define AT(field) offsetof(fw_run_options, field)

const fw_option fw_run_option_table[] = {
    {"param", FW_OPTION_TEXT, AT(listed), "NAME=VALUE", "a parameter; may be repeated",
     .letter = 'p'},
    {"param_file", FW_OPTION_TEXT, AT(listed), "FILE", "lines of NAME = VALUE; may be repeated",
     .letter = 'm'},
    {"file", FW_OPTION_TEXT, AT(file), "SCRIPT", "the script", .letter = 'f'},
    {"execute", FW_OPTION_TEXT, AT(statements), "TEXT", "Pig statements to run instead of a script",
     .letter = 'e'},
    {"exectype", FW_OPTION_CHOICE, AT(engine), "ENGINE", "where to run",
     .choices = (const char *const[]){"local", "spark", nullptr}, .letter = 'x'},
    {"master", FW_OPTION_TEXT, AT(master), "URL",
     .help = "Spark's master; by default, its own setting"},
    {"conf", FW_OPTION_TEXT, AT(listed), "NAME=VALUE", "a Spark or Pig property; may be repeated",
     .letter = 'D'},
    {"check", FW_OPTION_FLAG, AT(check), nullptr, "check the script, and run nothing",
     .letter = 'c'},
    {"dryrun", FW_OPTION_FLAG, AT(dryrun), nullptr,
     "write SCRIPT.substituted, with the parameters filled in, and run nothing", .letter = 'r'},
    {"stop_on_failure", FW_OPTION_FLAG, AT(stop_on_failure), nullptr,
     "stop at the first STORE that fails", .letter = 'F'},
    {"no_multiquery", FW_OPTION_FLAG, AT(no_multiquery), nullptr, "share no work between STOREs",
     .letter = 'M'},
    {"no_fetch", FW_OPTION_FLAG, AT(no_fetch), nullptr,
     "run every operator in the engine, and none within a loader", .letter = 'N'},
    {"seed", FW_OPTION_INTEGER, AT(seed), "S", "for RANDOM(), SAMPLE and training", .most = 0x1p53},
    {"threads", FW_OPTION_INTEGER, AT(duckdb.threads), "N", "by default, every core", .least = 1,
     .most = 4096},
    {"quiet", FW_OPTION_FLAG, AT(quiet), nullptr, "print only warnings and errors", .letter = 'q'},
    {},
};

/* Flags about Pig's logging, optimiser and JVM, which have nothing to act on here. */
static const char ignored_alone[] = "v verbose w warning b brief useHCatalog printCmdDebug";
static const char ignored_with_value[] =
    "l logfile d debug 4 log4jconf t optimizer_off P propertyFile";

static bool is_among(const char *name, const char *names)
{
    fw_text rest = fw_text_of(names);
    for (fw_text item; fw_text_next_item(&rest, ' ', &item);) {
        if (fw_text_is(item, name)) {
            return true;
        }
    }
    return false;
}

static fw_buffer *list_for(fw_run_options *options, const char *name)
{
    return is_among(name, "p param")                   ? &options->parameters
           : is_among(name, "m param_file param-file") ? &options->parameter_files
           : is_among(name, "D conf")                  ? &options->properties
                                                       : nullptr;
}

/* Pig's other engines all mean this machine, unless they mean Spark. */
static char *engine_for(char *name)
{
    for (char *at = name; *at; at++) {
        *at = fw_to_lower(*at);
    }
    return is_among(name, "mapreduce mapred mr tez tez_local spark_local") ? "local" : name;
}

/* Takes the flag at words[*at] if it repeats or means nothing, and otherwise respells it. */
static bool translate(fw_invocation *invocation, fw_run_options *options, size_t *at, size_t *kept,
                      fw_error *error)
{
    char *word = invocation->words[*at];
    bool two_dashes = word[1] == '-';
    fw_text value = fw_text_of(word + 1 + two_dashes);
    fw_text flag = {};
    if (word[1] == 'D' && word[2]) {
        flag = FW_TEXT_LITERAL("D");
        value = fw_text_of(word + 2);
    } else {
        fw_text_next_item(&value, '=', &flag);
    }
    const char *name = fw_arena_copy(&invocation->arena, flag, error);
    if (!name) {
        return false;
    }
    fw_buffer *list = list_for(options, name);
    bool has_next = *at + 1 < invocation->word_count;
    if (list || is_among(name, ignored_with_value)) {
        if (!value.data && !has_next) {
            return fw_fail(error, FW_BAD_USAGE, "%s needs a value", word);
        }
        const char *item = value.data ? value.data : invocation->words[++*at];
        if (list) {
            FW_PUSH(const char *, list, item);
        }
        return !list || fw_buffer_check(list, error);
    }
    options->version |= is_among(name, "i version");
    if (is_among(name, ignored_alone) || is_among(name, "i version")) {
        return true;
    }
    word = two_dashes || flag.size == 1 ? word
                                        : fw_arena_printf(&invocation->arena, error, "-%s", word);
    invocation->words[(*kept)++] = word;
    if (!value.data && has_next && is_among(name, "x exectype e execute")) {
        char *next = invocation->words[++*at];
        invocation->words[(*kept)++] = is_among(name, "x exectype") ? engine_for(next) : next;
    }
    return word != nullptr;
}

bool fw_run_options_parse(fw_invocation *invocation, fw_run_options *options, fw_error *error)
{
    size_t kept = 0;
    bool options_ended = false;
    for (size_t at = 0; at < invocation->word_count; at++) {
        const char *word = invocation->words[at];
        options_ended |= strcmp(word, "--") == 0;
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            invocation->words[kept++] = invocation->words[at];
        } else if (!translate(invocation, options, &at, &kept, error)) {
            return false;
        }
    }
    invocation->word_count = kept;
    if (!fw_parse_arguments(invocation, (void *[]){options, &options->duckdb}, 0, 1, error)) {
        return false;
    }
    if (invocation->word_count + !!options->file + !!options->statements > 1) {
        return fw_fail(error, FW_BAD_USAGE, "give one script, or statements with -e");
    }
    options->file = invocation->word_count ? invocation->words[0] : options->file;
    return true;
}

void fw_run_options_free(fw_run_options *options)
{
    fw_buffer_free(&options->parameters);
    fw_buffer_free(&options->parameter_files);
    fw_buffer_free(&options->properties);
}
