#include "cli/command.h"

extern const fw_command fw_train_command;
extern const fw_command fw_predict_command;
extern const fw_command fw_eval_command;
extern const fw_command fw_inspect_command;
extern const fw_command fw_explain_command;
extern const fw_command fw_cross_validate_command;
extern const fw_command fw_merge_command;
extern const fw_command fw_export_command;
extern const fw_command fw_run_command;
extern const fw_command fw_score_pairs_command;
extern const fw_command fw_flow_command;
extern const fw_command fw_dataset_command;
extern const fw_command fw_manual_command;

const fw_command *const fw_commands[] = {
    &fw_train_command,   &fw_predict_command,
    &fw_eval_command,    &fw_inspect_command,
    &fw_explain_command, &fw_cross_validate_command,
    &fw_merge_command,   &fw_export_command,
    &fw_run_command,     &fw_score_pairs_command,
    &fw_flow_command,    &fw_dataset_command,
    &fw_manual_command,  nullptr,
};
