/* Partial scoring rests on this: if a margin m(pair, viewer, entity) is a sum over columns, and -
 * stands for a row of missing values, then
 *
 *   m(p, v, e) = m(-, -, -) + term(p) + term(v) + term(e),  where term(v) = m(-, v, -) - m(-, -, -)
 *
 * so a viewer or an entity shrinks to its term, which is zero where it has no row. */
#include "pairs/kernel.h"

#include "core/memory.h"
#include "learners/scorer.h"
#include "pairs/narrow.h"

#include <math.h>

enum { STEP = 512 };

typedef struct {
    fw_scorer *scorer;
    double empty_margin; /* of a row of missing values; for partial scoring */
} predictor;

struct fw_pair_kernel {
    const fw_pair_recipe *recipe;
    fw_pair_plan plan;
    predictor whole[FW_MOST_PAIR_MODELS];
    predictor by_table[FW_MOST_PAIR_MODELS][FW_PAIR_TABLES];
    fw_narrow_model narrow[FW_MOST_PAIR_MODELS][FW_PAIR_TABLES];
    fw_column row;
    fw_column terms;

    /* The step in hand: where each table's features are, in a slice or else in `batch`. */
    const fw_column *batch;
    size_t first, count;
    const fw_slice *slices[FW_PAIR_TABLES];
    const fw_column *columns[FW_PAIR_TABLES]; /* nullptr too for a table that is taken as missing */
    uint32_t rows[FW_PAIR_TABLES][STEP];
    size_t absent[FW_PAIR_TABLES];
};

/* ---- Assembling rows ---- */

static const fw_column *embedding(const fw_pair_kernel *k, fw_pair_table table, size_t column)
{
    return k->slices[table] ? fw_slice_column(k->slices[table], column)
                            : &k->columns[table][column];
}

static bool compute_dots(const fw_pair_kernel *k, fw_pair_dot dot, fw_column *out, fw_error *error)
{
    const fw_column *viewers = embedding(k, FW_VIEWERS, dot.viewer_column);
    const fw_column *entities = embedding(k, FW_ENTITIES, dot.entity_column);
    double *products = fw_buffer_scratch(&out->values, k->count * sizeof *products, error);
    for (size_t i = 0; products && i < k->count; i++) {
        if (!fw_dot_product(viewers, k->rows[FW_VIEWERS][i], entities, k->rows[FW_ENTITIES][i],
                            &products[i], error)) {
            error->row = i + 1;
            return false;
        }
    }
    out->length = k->count;
    return products != nullptr;
}

static bool assemble(fw_pair_kernel *k, fw_error *error)
{
    const fw_pair_recipe *recipe = k->recipe;
    for (size_t i = 0; i < k->row.child_count; i++) {
        fw_pair_feature feature = FW_ITEMS(const fw_pair_feature, recipe->features)[i];
        fw_column *out = &k->row.children[i];
        out->type = recipe->row.children[i].type;
        fw_column_clear(out);
        if (feature.table == FW_PAIR_TABLES) {
            if (!compute_dots(k, FW_ITEMS(const fw_pair_dot, recipe->dots)[feature.column], out,
                              error)) {
                return false;
            }
        } else if (k->columns[feature.table]) {
            fw_column_append_rows(out, &k->columns[feature.table][feature.column], k->first,
                                  k->count);
        } else if (k->slices[feature.table] && k->plan != FW_PLAN_PARTIAL) {
            fw_slice_gather(k->slices[feature.table], feature.column, k->rows[feature.table],
                            k->count, k->absent[feature.table] == 0, out);
        } else {
            out->type = FW_NULL;
            out->length = k->count;
        }
    }
    k->row.length = k->count;
    return fw_column_check(&k->row, error);
}

static bool predict(const fw_pair_kernel *k, const predictor *by, fw_predictions *predictions,
                    fw_error *error)
{
    return fw_scorer_run(by->scorer, &k->row, 0, k->count, predictions, error);
}

/* Names the row that an error blames by its keys, which outlast any shuffle. */
static bool blame(const fw_pair_kernel *k, fw_pair_table table, fw_error *error)
{
    if (error->row == 0) {
        return false;
    }
    size_t row = k->first + error->row - 1;
    char rooms[2][FW_NUMBER_SIZE];
    fw_text key = fw_key_spell(&k->batch->children[0], row, rooms[0]);
    if (table != FW_PAIRS) {
        return fw_fail_within(error, "%s, key %.*s", fw_pair_table_names[table], FW_SHOW(key));
    }
    fw_text entity = fw_key_spell(&k->batch->children[1], row, rooms[1]);
    return fw_fail_within(error, "viewer %.*s with entity %.*s", FW_SHOW(key), FW_SHOW(entity));
}

static void start_batch(fw_pair_kernel *k, fw_pair_table table, const fw_column *batch)
{
    k->batch = batch;
    for (fw_pair_table other = 0; other < FW_PAIR_TABLES; other++) {
        k->slices[other] = nullptr;
        k->columns[other] = other == table ? batch->children : nullptr;
    }
}

/* ---- Partial scoring ---- */

static bool find_empty_margin(fw_pair_kernel *k, predictor *of, fw_error *error)
{
    fw_predictions predictions;
    k->count = 1;
    bool ok = assemble(k, error) && predict(k, of, &predictions, error);
    of->empty_margin = ok ? predictions.margins[0] : NAN;
    return ok;
}

static bool split_model(fw_pair_kernel *k, size_t model, fw_error *error)
{
    bool ok = find_empty_margin(k, &k->whole[model], error);
    for (fw_pair_table table = 0; ok && table < FW_PAIR_TABLES; table++) {
        fw_narrow_model *narrow = &k->narrow[model][table];
        predictor *own = &k->by_table[model][table];
        if (fw_narrow_model_init(narrow, k->recipe, model, table, error)) {
            own->scorer = fw_scorer_create(&narrow->model, FW_COMBINE_DEFAULT, error);
        }
        ok = own->scorer && find_empty_margin(k, own, error);
    }
    return ok;
}

bool fw_pair_slice_shape(const fw_pair_recipe *recipe, fw_pair_plan plan, fw_pair_table table,
                         fw_column *shape, fw_error *error)
{
    if (plan != FW_PLAN_PARTIAL) {
        return fw_column_init_like(shape, &recipe->reads[table], error);
    }
    bool ok = fw_column_init(shape, FW_STRUCT, nullptr, error) &&
              fw_column_add_like(shape, &recipe->reads[table].children[0], error);
    for (size_t m = 0; ok && m < recipe->model_count; m++) {
        ok = fw_column_add_child(shape, FW_DOUBLE, "term", error) != nullptr;
    }
    return ok;
}

fw_slice *fw_pair_slice_create(const fw_pair_recipe *recipe, fw_pair_plan plan, fw_pair_table table,
                               fw_error *error)
{
    fw_column shape;
    bool has_shape = fw_pair_slice_shape(recipe, plan, table, &shape, error);
    fw_slice *slice =
        has_shape ? fw_slice_create(&shape, fw_pair_table_names[table], error) : nullptr;
    fw_column_free(&shape);
    return slice;
}

bool fw_pair_kernel_reduce(fw_pair_kernel *kernel, fw_pair_table table, const fw_column *rows,
                           fw_column *terms, fw_error *error)
{
    fw_pair_kernel *k = kernel;
    start_batch(k, table, rows);
    for (k->first = 0; k->first < rows->length; k->first += STEP) {
        k->count = FW_MIN(rows->length - k->first, STEP);
        if (!assemble(k, error)) {
            return false;
        }
        for (size_t m = 0; m < k->recipe->model_count; m++) {
            fw_predictions predictions;
            const predictor *own = &k->by_table[m][table];
            if (!predict(k, own, &predictions, error)) {
                return blame(k, table, error);
            }
            for (size_t i = 0; i < k->count; i++) {
                fw_column_append_number(&terms->children[1 + m],
                                        predictions.margins[i] - own->empty_margin);
            }
        }
    }
    fw_column_append_rows(&terms->children[0], &rows->children[0], 0, rows->length);
    terms->length += rows->length;
    return fw_column_check(terms, error);
}

static bool multiply_by_terms(fw_pair_kernel *k, size_t model, double *scores, fw_error *error)
{
    const predictor *own = &k->by_table[model][FW_PAIRS];
    fw_predictions predictions;
    if (!predict(k, own, &predictions, error)) {
        return false;
    }
    double margins[STEP] = {};
    for (size_t i = 0; i < k->count; i++) {
        margins[i] = k->whole[model].empty_margin + (predictions.margins[i] - own->empty_margin);
    }
    for (fw_pair_table table = FW_VIEWERS; table < FW_PAIR_TABLES; table++) {
        fw_column_clear(&k->terms);
        fw_slice_gather(k->slices[table], 1 + model, k->rows[table], k->count, true, &k->terms);
        if (!fw_column_check(&k->terms, error)) {
            return false;
        }
        for (size_t i = 0; i < k->count; i++) {
            margins[i] += FW_ITEMS(const double, k->terms.values)[i];
        }
    }
    bool is_regression = k->recipe->models[model]->classes.count == 0;
    for (size_t i = 0; i < k->count; i++) {
        scores[i] *= is_regression ? margins[i] : 1 / (1 + exp(-margins[i]));
    }
    return true;
}

/* ---- Scoring ---- */

static bool multiply_by_scores(fw_pair_kernel *k, size_t model, double *scores, fw_error *error)
{
    fw_predictions predictions;
    bool ok = predict(k, &k->whole[model], &predictions, error);
    for (size_t i = 0; ok && i < k->count; i++) {
        scores[i] *= predictions.scores[i];
    }
    return ok;
}

static void find_rows(fw_pair_kernel *k, fw_pair_table table)
{
    if (k->slices[table]) {
        const fw_column *keys = &k->batch->children[table - FW_VIEWERS];
        k->absent[table] =
            fw_slice_find(k->slices[table], keys, k->first, k->count, k->rows[table]);
        return;
    }
    k->absent[table] = 0;
    for (size_t i = 0; i < k->count; i++) {
        k->rows[table][i] = (uint32_t)(k->first + i);
        k->absent[table] += fw_column_is_null(&k->columns[table][0], k->first + i);
    }
}

static bool score_step(fw_pair_kernel *k, double *scores, fw_error *error)
{
    find_rows(k, FW_VIEWERS);
    find_rows(k, FW_ENTITIES);
    for (size_t i = 0; i < k->count; i++) {
        scores[i] = 1;
    }
    bool ok = assemble(k, error);
    for (size_t m = 0; ok && m < k->recipe->model_count; m++) {
        ok = (k->plan == FW_PLAN_PARTIAL ? multiply_by_terms : multiply_by_scores)(k, m, scores,
                                                                                   error);
    }
    return ok || blame(k, FW_PAIRS, error);
}

bool fw_pair_kernel_score(fw_pair_kernel *kernel, fw_slice *const slices[FW_PAIR_TABLES],
                          const fw_column *pairs, fw_column *scored, fw_pair_counts *counts,
                          fw_error *error)
{
    fw_pair_kernel *k = kernel;
    start_batch(k, FW_PAIRS, pairs);
    for (fw_pair_table table = FW_VIEWERS; table < FW_PAIR_TABLES; table++) {
        if (k->plan == FW_PLAN_JOIN) {
            k->columns[table] = k->columns[table - 1] + k->recipe->reads[table - 1].child_count;
        } else {
            k->slices[table] = slices[table];
        }
    }
    double *scores = fw_buffer_extend(&scored->children[2].values, pairs->length * sizeof *scores);
    for (k->first = 0; scores && k->first < pairs->length; k->first += STEP) {
        k->count = FW_MIN(pairs->length - k->first, STEP);
        if (!score_step(k, scores + k->first, error)) {
            return false;
        }
        counts->without_viewer += k->absent[FW_VIEWERS];
        counts->without_entity += k->absent[FW_ENTITIES];
    }
    counts->pairs += pairs->length;
    fw_column_append_rows(&scored->children[0], &pairs->children[0], 0, pairs->length);
    fw_column_append_rows(&scored->children[1], &pairs->children[1], 0, pairs->length);
    scored->children[2].length = scored->length += pairs->length;
    return fw_column_check(scored, error);
}

fw_pair_kernel *fw_pair_kernel_create(const fw_pair_recipe *recipe, fw_pair_plan plan,
                                      fw_error *error)
{
    fw_pair_kernel *k = fw_allocate(1, sizeof *k, error);
    if (!k) {
        return nullptr;
    }
    k->recipe = recipe;
    k->plan = plan;
    bool ok = fw_column_init_like(&k->row, &recipe->row, error) &&
              fw_column_init(&k->terms, FW_DOUBLE, nullptr, error);
    for (size_t m = 0; ok && m < recipe->model_count; m++) {
        k->whole[m].scorer = fw_scorer_create(recipe->models[m], FW_COMBINE_DEFAULT, error);
        ok = k->whole[m].scorer && (plan != FW_PLAN_PARTIAL || split_model(k, m, error));
    }
    if (!ok) {
        fw_pair_kernel_destroy(k);
        return nullptr;
    }
    return k;
}

void fw_pair_kernel_destroy(fw_pair_kernel *kernel)
{
    if (!kernel) {
        return;
    }
    for (size_t m = 0; m < FW_MOST_PAIR_MODELS; m++) {
        fw_scorer_destroy(kernel->whole[m].scorer);
        for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
            fw_scorer_destroy(kernel->by_table[m][table].scorer);
            fw_narrow_model_free(&kernel->narrow[m][table]);
        }
    }
    fw_column_free(&kernel->row);
    fw_column_free(&kernel->terms);
    free(kernel);
}
