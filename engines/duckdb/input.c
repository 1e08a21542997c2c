/* Detects the format, and hands the files to one of our loaders or to DuckDB's table reader. */
#include "engines/duckdb/input.h"

#include "core/spool.h"
#include "engines/duckdb/table.h"
#include "loaders/bare_csv.h"
#include "loaders/detect.h"
#include "loaders/formats.h"

static fw_files *open_and_detect(char *const *paths, size_t count,
                                 const fw_input_settings *settings, fw_error *error)
{
    fw_files *files = fw_files_open((const char *const *)paths, count, settings, error);
    if (!files || !fw_files_check_not_empty(files, error) ||
        !fw_detect_format(fw_files_sample(files), fw_files_sample_name(files), &files->settings,
                          error)) {
        fw_files_close(files);
        return nullptr;
    }
    if (settings->report) {
        settings->report->format = files->settings.format;
    }
    return files;
}

/* nullptr for what is DuckDB's to read. */
static const fw_loader *loader_of(const fw_files *files)
{
    fw_format format = files->settings.format;
    if (format == FW_FORMAT_CSV) {
        return fw_is_bare_csv(files) ? &fw_tsv_loader : nullptr;
    }
    return format < FW_FORMAT_CSV ? fw_loader_find(fw_text_of(fw_format_names[format])) : nullptr;
}

fw_stream *fw_input_open_stream(char *const *paths, size_t count, const fw_input_settings *settings,
                                fw_error *error)
{
    fw_files *files = open_and_detect(paths, count, settings, error);
    if (!files) {
        return nullptr;
    }
    const fw_loader *loader = loader_of(files);
    return loader ? fw_files_stream(files, loader, error) : fw_duckdb_open_table(files, error);
}

fw_source *fw_input_open_source(char *const *paths, size_t count, const fw_input_settings *settings,
                                const fw_monitor *monitor, fw_error *error)
{
    fw_files *files = open_and_detect(paths, count, settings, error);
    if (!files) {
        return nullptr;
    }
    const fw_loader *loader = loader_of(files);
    if (loader) {
        return fw_files_source(files, loader, monitor, error);
    }
    fw_stream *stream = fw_duckdb_open_table(files, error);
    return stream ? fw_spool_adopt_stream(stream, settings->threads, monitor, error) : nullptr;
}
