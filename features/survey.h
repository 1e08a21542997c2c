/* Deciding from a sample of rows what kind of thing a column holds. */
#pragma once

#include "features/field.h"
#include "features/settings.h"

typedef struct {
    const fw_feature_settings *settings;
    double total_rows; /* in the whole input, by estimate */
    bool alone;        /* there is no other input column */
} fw_survey;

typedef struct {
    fw_field field;
    const char *reason; /* why it is ignored; static */
    bool by_request;    /* the user gave the kind */
} fw_finding;

[[nodiscard]] bool fw_survey_column(const fw_survey *survey, const fw_column *column,
                                    fw_finding *finding, fw_error *error);

/* Whether the `kinds` setting names this column. */
bool fw_kind_is_given(const fw_feature_settings *settings, const char *name);

/* Fails if the settings name a column that is not in `schema`. */
[[nodiscard]] bool fw_check_named_columns(const fw_feature_settings *settings,
                                          const fw_column *schema, fw_error *error);
