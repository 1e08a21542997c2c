/* Gradient-boosted trees (Chen and Guestrin, 2016) and random forests (Breiman, 2001), both grown
 * by libxgboost from histograms.
 *
 * A forest for classes regresses on each class's indicator. Squared error is then Gini impurity,
 * and leaves hold frequencies, where one step of the logistic loss would not give probabilities. */
#include "core/cpu.h"
#include "core/hash.h"
#include "core/memory.h"
#include "learners/learner.h"
#include "learners/trees/libxgboost.h"
#include "learners/trees/trees.h"
#include "learners/trees/xgboost_trees.h"
#include "learners/windows.h"

#include <limits.h>

enum {
    FOREST_TREES = 100,
    FOREST_DEPTH = 12,
    BOOSTED_DEPTH = 6,
    FEW_ROWS = 200, /* too few to validate on */
    ROUNDS_FOR_FEW_ROWS = 40,
    MOST_ROUNDS = 500,
    PATIENCE = 20,
    VALUES_A_THREAD = 100000, /* with fewer, threads spend longer meeting than working */
};

typedef struct {
    fw_problem *problem;
    bool is_forest;
    fw_libxgboost library;
    void *matrix;
    size_t row_count, feature_count, class_count, member_count, threads;
    size_t depth, rounds, forest_size;
    double rate, base_score;
} trainer;

static bool check(const trainer *t, int status, fw_error *error)
{
    return fw_libxgboost_check(&t->library, status, error);
}

static double given_or(double given, double otherwise) { return isnan(given) ? otherwise : given; }

/* ---- Boosters ---- */

static const char *objective_of(const trainer *t)
{
    if (t->is_forest || t->class_count == 0) {
        return "reg:squarederror";
    }
    return t->class_count > 2 ? "multi:softprob" : "binary:logistic";
}

/* A third, but at least four: XGBoost ends a branch where none of those drawn has a gain. */
static double forest_column_share(const trainer *t)
{
    return fmin(fmax(4 / (double)t->feature_count, 0.33), 1);
}

static bool set_parameters(const trainer *t, void *booster, size_t member, fw_error *error)
{
    const fw_train_settings *settings = t->problem->settings;
    double least_leaf = t->is_forest ? 4 : 1;
    const struct {
        const char *name;
        double value; /* NaN leaves XGBoost's own */
    } numbers[] = {
        {"nthread", (double)t->threads},
        {"seed", (double)(fw_hash_pair((uint64_t)settings->seed, member) % INT_MAX)},
        {"max_depth", (double)t->depth},
        {"eta", t->rate},
        {"alpha", given_or(settings->l1, 0)},
        {"lambda", given_or(settings->l2, t->is_forest ? 1e-5 : 1)},
        {"min_child_weight", t->row_count < FEW_ROWS ? least_leaf / 10 : least_leaf},
        {"base_score", t->base_score},
        {"num_class", t->class_count > 2 && !t->is_forest ? (double)t->class_count : NAN},
        {"num_parallel_tree", (double)t->forest_size},
        {"subsample", t->is_forest ? 0.632 : 1}, /* the share that a bootstrap sample has */
        {"colsample_bynode", t->is_forest ? forest_column_share(t) : 1},
    };
    int status = t->library.XGBoosterSetParam(booster, "tree_method", "hist") ||
                 t->library.XGBoosterSetParam(booster, "objective", objective_of(t));
    for (size_t i = 0; status == 0 && i < FW_COUNT(numbers); i++) {
        char room[FW_NUMBER_SIZE];
        if (!isnan(numbers[i].value)) {
            const char *value = fw_format_double(numbers[i].value, room).data;
            status = t->library.XGBoosterSetParam(booster, numbers[i].name, value);
        }
    }
    return check(t, status, error);
}

/* The matrices that a booster learns from and is judged on, and the booster. */
typedef struct {
    void *matrices[2];
    void *booster;
} session;

static bool start_booster(const trainer *t, session *s, size_t member, fw_error *error)
{
    return check(t, t->library.XGBoosterCreate(s->matrices, s->matrices[1] ? 2 : 1, &s->booster),
                 error) &&
           set_parameters(t, s->booster, member, error);
}

static void end_session(const trainer *t, session *s)
{
    if (s->booster) {
        t->library.XGBoosterFree(s->booster);
    }
    for (size_t i = 0; i < FW_COUNT(s->matrices); i++) {
        if (s->matrices[i] && s->matrices[i] != t->matrix) {
            t->library.XGDMatrixFree(s->matrices[i]);
        }
    }
}

/* Copies the rows of `numbers`, which it frees. */
static bool slice(const trainer *t, fw_buffer *numbers, void **matrix, fw_error *error)
{
    bool sliced = fw_buffer_check(numbers, error) &&
                  check(t,
                        t->library.XGDMatrixSliceDMatrix(t->matrix, FW_ITEMS(int, *numbers),
                                                         FW_ITEM_COUNT(int, *numbers), matrix),
                        error);
    fw_buffer_free(numbers);
    return sliced;
}

static uint64_t draw(const trainer *t, size_t purpose, size_t row)
{
    return fw_hash_pair(fw_hash_pair((uint64_t)t->problem->settings->seed, purpose), row);
}

static size_t dealt_row(const trainer *t, size_t place, size_t members)
{
    return fw_dealt_row(place, members, t->row_count, (uint64_t)t->problem->settings->seed);
}

/* ---- Choosing the number of rounds ---- */

/* The report reads "[7]\tvalidation-logloss:0.25". */
static bool validate(const trainer *t, session *s, int round, double *loss, fw_error *error)
{
    const char *name = "validation", *report;
    if (!check(
            t,
            t->library.XGBoosterEvalOneIter(s->booster, round, &s->matrices[1], &name, 1, &report),
            error)) {
        return false;
    }
    const char *colon = strrchr(report, ':');
    if (!colon || !fw_parse_double(fw_text_of(colon + 1), loss)) {
        *loss = INFINITY;
    }
    return true;
}

static bool find_best_round(trainer *t, session *s, fw_error *error)
{
    double least = INFINITY;
    t->rounds = 1;
    for (int round = 0; round < MOST_ROUNDS && (size_t)round < t->rounds + PATIENCE; round++) {
        double loss;
        if (!check(t, t->library.XGBoosterUpdateOneIter(s->booster, round, s->matrices[0]),
                   error) ||
            !validate(t, s, round, &loss, error) ||
            !fw_monitor_report(t->problem->monitor, "choosing the number of trees", -1, error)) {
            return false;
        }
        if (loss < least * (1 - 1e-4)) {
            least = loss;
            t->rounds = (size_t)round + 1;
        }
    }
    return true;
}

/* Learns from as many rows as a member will, less a fifth, and stops when that fifth gains no more.
 * The final model learns from every row. */
static bool choose_rounds(trainer *t, fw_error *error)
{
    size_t share = t->problem->settings->bagging ? 1 : t->member_count;
    if (t->row_count / share < FEW_ROWS) {
        t->rounds = ROUNDS_FOR_FEW_ROWS;
        return true;
    }
    fw_buffer numbers[2] = {};
    for (size_t row = 0; row < t->row_count; row += share) {
        FW_PUSH(int, &numbers[draw(t, 0, row) % 5 == 0], (int)dealt_row(t, row, share));
    }
    session s = {};
    bool chosen = slice(t, &numbers[0], &s.matrices[0], error) &&
                  slice(t, &numbers[1], &s.matrices[1], error) && start_booster(t, &s, 0, error) &&
                  find_best_round(t, &s, error);
    fw_buffer_free(&numbers[1]);
    end_session(t, &s);
    return chosen;
}

/* ---- Members ---- */

/* Rows are dealt out in turn, or with bagging drawn with replacement. */
static bool deal_rows(const trainer *t, size_t member, void **matrix, fw_error *error)
{
    bool bagging = t->problem->settings->bagging;
    if (t->member_count == 1 && !bagging) {
        *matrix = t->matrix;
        return true;
    }
    fw_buffer numbers = {};
    for (size_t row = bagging ? 0 : member; row < t->row_count;
         row += bagging ? 1 : t->member_count) {
        size_t taken =
            bagging ? draw(t, member + 1, row) % t->row_count : dealt_row(t, row, t->member_count);
        FW_PUSH(int, &numbers, (int)taken);
    }
    return slice(t, &numbers, matrix, error);
}

static bool grow_trees(const trainer *t, const session *s, size_t member, fw_error *error)
{
    for (size_t round = 0; round < t->rounds; round++) {
        double done = (double)(member * t->rounds + round) / (double)(t->member_count * t->rounds);
        if (!fw_monitor_report(t->problem->monitor, "growing trees", done, error) ||
            !check(t, t->library.XGBoosterUpdateOneIter(s->booster, (int)round, s->matrices[0]),
                   error)) {
            return false;
        }
    }
    return true;
}

static bool copy_trees(const trainer *t, void *booster, fw_forest *forest, fw_error *error)
{
    uint64_t size;
    const char *bytes;
    if (!check(
            t,
            t->library.XGBoosterSaveModelToBuffer(booster, "{\"format\":\"ubj\"}", &size, &bytes),
            error)) {
        return false;
    }
    json_t *document = fw_document_parse((fw_text){bytes, size}, error);
    fw_xgboost_summary summary;
    bool copied = document && fw_xgboost_read_trees(json_object_get(document, "learner"), forest,
                                                    &summary, error);
    json_decref(document);
    if (t->is_forest && t->class_count > 0) {
        forest->transform = t->class_count > 2 ? FW_SUM_LOG : FW_SUM_LOGIT;
    }
    return copied && fw_forest_drop_unused_keys(forest, error) && fw_forest_finish(forest, error);
}

static bool add_member(const trainer *t, size_t member, fw_error *error)
{
    session s = {};
    fw_forest *forest = fw_forest_plan(t->problem, error);
    bool grown = forest && deal_rows(t, member, &s.matrices[0], error) &&
                 start_booster(t, &s, member, error) && grow_trees(t, &s, member, error) &&
                 copy_trees(t, s.booster, forest, error);
    end_session(t, &s);
    if (!grown) {
        fw_forest_destroy(forest);
        return false;
    }
    fw_link link = t->class_count ? FW_LINK_LOGISTIC : FW_LINK_IDENTITY;
    return fw_model_add_part(t->problem->model, &fw_tree_family, forest, link, 1, error) != nullptr;
}

/* ---- The learners ---- */

/* XGBoost's own estimate fails on a member whose rows are all of one class. */
static double positive_share(const fw_target *targets, size_t count)
{
    double positive = 0, total = 0;
    for (size_t row = 0; row < count; row++) {
        positive += targets[row].weight * targets[row].value;
        total += targets[row].weight;
    }
    return fmin(fmax(positive / total, 1e-4), 1 - 1e-4);
}

static bool load_rows(trainer *t, fw_error *error)
{
    fw_tree_matrix rows = {};
    fw_forest *layout = fw_forest_plan(t->problem, error);
    bool loaded = layout && fw_tree_matrix_fill(&rows, t->problem, layout, error);
    t->row_count = FW_ITEM_COUNT(fw_target, rows.targets);
    if (loaded && t->row_count > INT_MAX) {
        loaded =
            fw_fail(error, FW_BAD_INPUT, "trees learn from at most %d rows; sample them", INT_MAX);
    }
    if (loaded) {
        t->feature_count = layout->feature_count;
        t->threads = FW_MIN(t->threads, FW_ITEM_COUNT(float, rows.values) / VALUES_A_THREAD + 1);
        t->member_count = FW_MAX(FW_MIN(t->member_count, t->row_count), 1);
        if (t->class_count == 2) {
            t->base_score = positive_share(FW_ITEMS(fw_target, rows.targets), t->row_count);
        }
        size_t indicators = t->is_forest && t->class_count > 2 ? t->class_count : 0;
        loaded = fw_libxgboost_matrix(&t->library, &rows, layout, indicators, t->threads,
                                      &t->matrix, error);
    }
    fw_tree_matrix_free(&rows);
    fw_forest_destroy(layout);
    return loaded;
}

static bool check_settings(const fw_problem *problem, fw_error *error)
{
    const fw_train_settings *settings = problem->settings;
    const fw_feature_settings *features = &settings->features;
    if (problem->initial) {
        return fw_fail(error, FW_BAD_USAGE,
                       "trees cannot go on from a model; train on all the rows");
    }
    if ((settings->validate_key || settings->validate_time) && !settings->trees) {
        return fw_fail(error, FW_BAD_USAGE,
                       "the number of trees is not tuned by key or by time; give it with trees=N");
    }
    if (features->ngrams || features->words || features->bits || features->cross ||
        features->keep_case) {
        return fw_fail(
            error, FW_BAD_USAGE,
            "trees hash nothing, so ngrams, words, keep_case, bits and cross do not apply");
    }
    return true;
}

static bool train(trainer t, fw_error *error)
{
    fw_model *model = t.problem->model;
    const fw_train_settings *settings = t.problem->settings;
    t.class_count = model->classes.count;
    t.member_count = (size_t)settings->ensemble;
    t.threads = settings->threads ? (size_t)settings->threads : fw_cpu_count();
    t.depth = settings->depth ? (size_t)settings->depth : t.depth;
    t.base_score = NAN;
    bool trained = check_settings(t.problem, error) && fw_libxgboost_load(&t.library, error) &&
                   load_rows(&t, error) && (t.rounds > 0 || choose_rounds(&t, error));
    for (size_t member = 0; trained && member < t.member_count; member++) {
        trained = add_member(&t, member, error);
    }
    if (t.matrix) {
        t.library.XGDMatrixFree(t.matrix);
    }
    fw_model_add_note(model, "trees", "%zu", t.rounds * t.forest_size);
    fw_model_add_note(model, "depth", "%zu", t.depth);
    if (!t.is_forest) {
        fw_model_add_note(model, "rate", "%g", t.rate);
    }
    return trained;
}

static bool train_boosted_trees(fw_problem *problem, fw_error *error)
{
    trainer t = {
        .problem = problem,
        .depth = BOOSTED_DEPTH,
        .rounds = (size_t)problem->settings->trees,
        .forest_size = 1,
        .rate = problem->settings->rate > 0 ? problem->settings->rate : 0.1,
    };
    return train(t, error);
}

static bool train_random_forest(fw_problem *problem, fw_error *error)
{
    trainer t = {
        .problem = problem,
        .is_forest = true,
        .depth = FOREST_DEPTH,
        .rounds = 1,
        .forest_size = problem->settings->trees ? (size_t)problem->settings->trees : FOREST_TREES,
        .rate = 1,
    };
    return train(t, error);
}

const fw_learner fw_boosted_trees_learner = {
    .name = "boosted_trees",
    .pig_name = "BoostedTrees",
    .help = "gradient-boosted trees, grown by XGBoost",
    .loss = FW_LOSS_LOGISTIC,
    .losses = 1U << FW_LOSS_LOGISTIC | 1U << FW_LOSS_SQUARED,
    .options = "trees, depth, rate, l1, l2",
    .train = train_boosted_trees,
};

const fw_learner fw_random_forest_learner = {
    .name = "random_forest",
    .pig_name = "RandomForest",
    .help = "a random forest, grown by XGBoost",
    .loss = FW_LOSS_LOGISTIC,
    .losses = 1U << FW_LOSS_LOGISTIC | 1U << FW_LOSS_SQUARED,
    .options = "trees, depth",
    .train = train_random_forest,
};
