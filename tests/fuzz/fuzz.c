/* libFuzzer's entry point. FARROW_FUZZ names the target, so that one program serves for all. */
#include "tests/fuzz/fuzz.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>

static const struct {
    const char *name;
    fuzz_target *run;
} targets[] = {
    {"libsvm", fuzz_libsvm},   {"delimited", fuzz_delimited}, {"files", fuzz_files},
    {"records", fuzz_records}, {"schemas", fuzz_schemas},     {"model", fuzz_model},
    {"pig", fuzz_pig},         {"flow", fuzz_flow},           {"tables", fuzz_tables},
};

fw_buffer without_paths(fw_text input)
{
    fw_buffer copy = {};
    fw_buffer_append_text(&copy, input);
    for (size_t i = 0; i + 1 < copy.size; i++) {
        if (copy.data[i] == '/' && !strchr("* \n", copy.data[i + 1])) {
            copy.data[i] = '_';
        }
    }
    return copy;
}

void write_input(const char *name, fw_text content)
{
    FILE *file = fopen(name, "wb");
    require(file && fwrite(content.data, 1, content.size, file) == content.size);
    require(fclose(file) == 0);
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static fuzz_target *chosen;

static void ask_to_stop(int) { raise(SIGUSR1); }

/* libFuzzer can only stop by the wall clock, which says little on a busy machine. This makes the
 * process's limit on CPU time end the run in good order. */
int LLVMFuzzerInitialize(int *, char ***)
{
    const char *name = getenv("FARROW_FUZZ");
    for (size_t i = 0; name && i < FW_COUNT(targets); i++) {
        chosen = strcmp(name, targets[i].name) == 0 ? targets[i].run : chosen;
    }
    require(chosen && signal(SIGXCPU, ask_to_stop) != SIG_ERR);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen((fw_text){(const char *)data, size});
    return 0;
}
