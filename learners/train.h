/* Training, for every interface: rows and settings in, a model out. */
#pragma once

#include "core/rows.h"
#include "learners/settings.h"

typedef struct {
    /* The label, perhaps a weight, and the inputs. A column with no name is the unnamed input. */
    const fw_source *source;
    const fw_train_settings *settings;
    const fw_model *initial; /* a model to go on from, or nullptr */
    const fw_monitor *monitor;
} fw_training;

[[nodiscard]] fw_model *fw_train(const fw_training *training, fw_error *error);
