/* Finding the classes of a label column, and refusing those that are surely mistakes. */
#pragma once

#include "learners/labels.h"
#include "learners/settings.h"

/* How often each label came up. `{}` is empty. */
typedef struct {
    fw_dictionary labels;
    fw_buffer counts; /* uint64_t */
    uint64_t rows;
} fw_label_tally;

/* A row's label as its class is written. Fails if it is null or empty. */
[[nodiscard]] bool fw_read_label(const fw_column *labels, size_t row, char room[FW_NUMBER_SIZE],
                                 fw_text *label, fw_error *error);

[[nodiscard]] bool fw_tally_labels(fw_label_tally *tally, const fw_column *labels, fw_error *error);
void fw_label_tally_free(fw_label_tally *tally);

/* Fails if two labels read alike (core/spelling.h). */
[[nodiscard]] bool fw_check_label_spellings(const fw_dictionary *labels, fw_error *error);

/* Sets the model's classes: those of `initial`, or of the settings, or else of the tally. */
[[nodiscard]] bool fw_choose_classes(fw_model *model, const fw_label_tally *tally,
                                     const fw_train_settings *settings, const fw_model *initial,
                                     fw_error *error);

/* Sorts the classes, and puts `positive` last unless it is nullptr. */
[[nodiscard]] bool fw_order_classes(fw_dictionary *classes, const char *positive, fw_error *error);

/* Writes a weight for each class, from `class_weights` and `negative_rate`. */
[[nodiscard]] bool fw_weigh_classes(const fw_dictionary *classes, const fw_label_tally *tally,
                                    const fw_train_settings *settings, double *weights,
                                    fw_error *error);
