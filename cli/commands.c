#include "cli/command.h"

extern const fw_command fw_train_command __attribute__((weak));
extern const fw_command fw_predict_command __attribute__((weak));
extern const fw_command fw_eval_command __attribute__((weak));
extern const fw_command fw_inspect_command __attribute__((weak));
extern const fw_command fw_explain_command __attribute__((weak));
extern const fw_command fw_cross_validate_command __attribute__((weak));
extern const fw_command fw_merge_command __attribute__((weak));
extern const fw_command fw_export_command __attribute__((weak));
extern const fw_command fw_run_command;
extern const fw_command fw_score_pairs_command __attribute__((weak));
extern const fw_command fw_flow_command __attribute__((weak));
extern const fw_command fw_dataset_command;
extern const fw_command fw_manual_command __attribute__((weak));

const fw_command *fw_commands[14];

__attribute__((constructor)) static void gather(void)
{
    const fw_command *all[] = {
        &fw_train_command,   &fw_predict_command,        &fw_eval_command,  &fw_inspect_command,
        &fw_explain_command, &fw_cross_validate_command, &fw_merge_command, &fw_export_command,
        &fw_run_command,     &fw_score_pairs_command,    &fw_flow_command,  &fw_dataset_command,
        &fw_manual_command};
    for (size_t i = 0, count = 0; i < FW_COUNT(all); i++) {
        if (all[i]) {
            fw_commands[count++] = all[i];
        }
    }
}
