#include "learners/settings.h"

#include "features/featuriser.h"
#include "learners/table.h"

#include <math.h>

#define OPTION(name, kind, field) name, FW_OPTION_##kind, offsetof(fw_train_settings, field)
#define FIRST_NAME(name) #name
#define NEXT_NAME(name) ", " #name
#define LAST_NAME(name) " or " #name

static const char *const loss_names[] = {"default", "logistic", "hinge", "squared", nullptr};
static const char *const keep_state_names[] = {"default", "yes", "no", nullptr};

// clang-format off
const fw_option fw_train_options[] = {
    {OPTION("label", TEXT, label), "COL", .help = "the column to predict (default: label)"},
    {OPTION("weight", TEXT, weight), "COL", .help = "a column of row weights"},
    {OPTION("positive", TEXT, positive), "CLASS",
     .help = "the class that `score` is about (default: the greater)"},
    {OPTION("classes", LIST, classes), "A,B,...",
     .help = "every class, where these rows may lack some"},
    {OPTION("class_weights", LIST, class_weights), "CLASS:W,...",
     .help = "a weight for each class, or `balanced`"},
    {OPTION("negative_rate", NUMBER, negative_rate), "R",
     "the share of negative rows that sampling kept; scores then fit the full data",
     .least = 1e-9, .most = 1},

    {OPTION("ignore", LIST, features.ignore), "COL,...", .help = "columns to leave out"},
    {OPTION("kinds", LIST, features.kinds), "COL:KIND,...",
     .help = "number, code, category, text, time, time_dmy, time_mdy, map or ignore"},
    {OPTION("cross", LIST, features.cross), "COL:COL,...",
     .help = "pairs of columns whose combinations are features"},
    {OPTION("ngrams", TEXT, features.ngrams), "N|A-B",
     .help = "byte n-grams of these sizes, up to 8, or 0; alone, it turns words off"},
    {OPTION("words", TEXT, features.words), "N|A-B",
     .help = "sizes of word n-grams, up to 3, or 0"},
    {OPTION("keep_case", FLAG, features.keep_case), .help = "do not put text in lower case"},
    {OPTION("bits", INTEGER, features.bits), "B", "hash features into 2^B slots",
     .least = FW_MIN_BITS, .most = FW_MAX_BITS},

    {OPTION("learner", TEXT, learner), "NAME",
     .help = FW_LEARNERS(FIRST_NAME, NEXT_NAME, LAST_NAME)},
    {OPTION("loss", CHOICE, loss), "NAME", "logistic, hinge, or squared for regression",
     .choices = loss_names},
    {OPTION("passes", INTEGER, passes), "N", "passes over the rows", .least = 1, .most = 10000},
    {OPTION("rate", NUMBER, rate), "R", "the step size", .least = 1e-9, .most = 1e6},
    {OPTION("l1", NUMBER, l1), "X", "the L1 penalty, beside the mean loss", .most = 1e6},
    {OPTION("l2", NUMBER, l2), "X", "the L2 penalty, beside the mean loss", .most = 1e6},
    {OPTION("cost", NUMBER, cost), "C", "LIBLINEAR's C, for lbfgs", .least = 1e-12, .most = 1e12},
    {OPTION("trees", INTEGER, trees), "N", "how many trees", .least = 1, .most = 100000},
    {OPTION("depth", INTEGER, depth), "N", "how deep a tree may grow", .least = 1, .most = 32},

    {OPTION("ensemble", INTEGER, ensemble), "N", "train N members, each on a part of the rows",
     .least = 1, .most = FW_MAX_MEMBERS},
    {OPTION("combine", CHOICE, combine), "RULE",
     "vote, probability, or average, which folds the members into one",
     .choices = fw_combine_names},
    {OPTION("bagging", FLAG, bagging),
     .help = "give each member a bootstrap sample instead of a part"},

    {OPTION("shuffle", FLAG, shuffle), .help = "on by default; --no-shuffle keeps the rows' order"},
    {OPTION("order_by", TEXT, order_by), "COL", .help = "train in the order of a number or time"},
    {OPTION("validate_key", TEXT, validate_key), "COL",
     .help = "when tuning, keep rows with one value of COL together"},
    {OPTION("validate_time", TEXT, validate_time), "COL",
     .help = "when tuning, validate on the latest rows by COL"},

    {OPTION("keep_state", CHOICE, keep_state), "yes|no",
     "store the optimiser's state, to go on training (default: yes, but no for ftrl)",
     .choices = keep_state_names},
    {OPTION("keep_names", FLAG, keep_names),
     .help = "on by default; --no-keep-names leaves out the strongest features' names"},
    {OPTION("seed", INTEGER, seed), "S", "for every random choice", .most = 0x1p53},
    {OPTION("threads", INTEGER, threads), "N", "default: every core", .most = 1024},
    {},
};
// clang-format on

fw_train_settings fw_train_defaults(void)
{
    return (fw_train_settings){.l1 = NAN, .l2 = NAN, .shuffle = true, .keep_names = true};
}

bool fw_train_settings_parse(fw_train_settings *settings, fw_text options, fw_arena *arena,
                             fw_error *error)
{
    return fw_options_parse((fw_option_group[]){{fw_train_options, settings}, {}}, options, arena,
                            error);
}
