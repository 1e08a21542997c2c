#include "pairs/settings.h"

const char *const fw_pair_plan_names[] = {"auto", "grid", "join", "partial", nullptr};

#define FIELD(name) offsetof(fw_pair_settings, name)

const fw_option fw_pair_options[] = {
    {"on", FW_OPTION_LIST, FIELD(on), "VIEWER_KEY,ENTITY_KEY",
     .help = "the key columns; write viewer=id where the viewers' table has another name for it"},
    {"top", FW_OPTION_INTEGER, FIELD(top), "K",
     "keep each viewer's K best pairs; a tie goes to the lesser entity key", .least = 1,
     .most = 1e9},
    {"times", FW_OPTION_TEXT, FIELD(times), "MODEL", .help = "multiply each score by this model's"},
    {"dot", FW_OPTION_LIST, FIELD(dot), "NAME=A:B",
     .help = "a feature that is the dot product of the viewers' list A and the entities' list B"},
    {"plan", FW_OPTION_CHOICE, FIELD(plan), "NAME",
     "how to join; by default, the fastest way that fits in memory", .choices = fw_pair_plan_names},
    {"grid", FW_OPTION_TEXT, FIELD(grid), "VxE",
     .help = "slices of viewers and of entities; by default, as few as fit in memory"},
    {"keep_cells", FW_OPTION_TEXT, FIELD(keep_cells), "FOLDER",
     .help = "also write the pairs here by cell, so that later runs on it need no shuffle"},
    {"memory_limit", FW_OPTION_BYTES, FIELD(memory_limit), "SIZE",
     "the budget for the whole job; by default, half of the machine's", .least = 1 << 20,
     .most = 0x1p50},
    {"threads", FW_OPTION_INTEGER, FIELD(threads), "N", "threads to use; by default, every core",
     .least = 1, .most = 1024},
    {},
};
