#include "pairs/strategy.h"

#include "core/cpu.h"
#include "core/memory.h"
#include "pairs/kernel.h"

enum { MB = 1 << 20 };

/* The constants come from measuring peak resident memory. The program, its libraries and the
 * Parquet writer take a fixed amount; each thread has a file's pages and some batches in hand. */
fw_pair_budget fw_pair_budget_of(size_t bytes, size_t threads)
{
    enum { FIXED = 80 * MB, A_THREAD = 40 * MB };
    size_t affordable = FW_MAX(bytes / 4 / A_THREAD, 1);
    fw_pair_budget budget = {.threads = FW_MIN(threads ? threads : fw_cpu_count(), affordable)};
    size_t overhead = FIXED + budget.threads * A_THREAD;
    size_t rest = FW_MAX(bytes > overhead ? bytes - overhead : 0, bytes / 8);
    budget.whole = FW_MAX(bytes, overhead);
    budget.pages = A_THREAD + rest / 8 / budget.threads;
    budget.shuffle = FW_MIN(rest / 8, (size_t)256 * MB);
    budget.slices = rest - rest / 4;
    return budget;
}

static bool table_bytes(const fw_pair_recipe *recipe, const fw_pair_sizes *sizes, fw_pair_plan plan,
                        fw_pair_table table, double *bytes, fw_error *error)
{
    fw_column shape;
    bool ok = fw_pair_slice_shape(recipe, plan, table, &shape, error);
    *bytes = (double)sizes->rows[table] * (double)fw_slice_row_bytes(&shape) +
             sizes->key_bytes[table] + (plan == FW_PLAN_PARTIAL ? 0 : sizes->variable_bytes[table]);
    fw_column_free(&shape);
    return ok;
}

/* Partial scoring scores each viewer and entity once, which pays unless the pairs are fewer. The
 * engine's join only ever matches the grid when there are hardly any pairs, so it is not chosen. */
static fw_pair_plan fastest_plan(const fw_pair_recipe *recipe, const fw_pair_sizes *sizes)
{
    fw_error why_not;
    bool has_many_pairs =
        2 * sizes->rows[FW_PAIRS] >= sizes->rows[FW_VIEWERS] + sizes->rows[FW_ENTITIES];
    return has_many_pairs && fw_pair_recipe_check_additive(recipe, &why_not) ? FW_PLAN_PARTIAL
                                                                             : FW_PLAN_GRID;
}

static bool same_grid(fw_pair_grid a, fw_pair_grid b)
{
    return a.viewer_slices == b.viewer_slices && a.entity_slices == b.entity_slices;
}

/* No shuffle at all is best, and next the cells that the pairs are in already. */
static bool choose_grid(const fw_pair_sizes *sizes, double viewers, double entities, double memory,
                        fw_pair_grid *grid, fw_error *error)
{
    if (fw_pair_grid_fits(*grid, viewers, entities, memory)) {
        return true;
    }
    *grid = sizes->cells;
    return (grid->viewer_slices && fw_pair_grid_fits(*grid, viewers, entities, memory)) ||
           fw_pair_grid_choose(viewers, entities, memory, grid) ||
           fw_fail(error, FW_BAD_USAGE,
                   "%.0f MB of viewers and %.0f MB of entities need more than %d cells in this "
                   "budget; raise memory_limit",
                   viewers / MB, entities / MB, FW_MOST_CELLS);
}

bool fw_pair_strategy_choose(const fw_pair_recipe *recipe, const fw_pair_sizes *sizes,
                             const fw_pair_settings *settings, size_t slice_memory,
                             fw_pair_strategy *strategy, fw_error *error)
{
    fw_pair_plan plan = settings->plan ? settings->plan : fastest_plan(recipe, sizes);
    *strategy = (fw_pair_strategy){.plan = plan, .grid = {1, 1}};
    if (plan == FW_PLAN_JOIN) {
        return !(settings->grid || settings->keep_cells) ||
               fw_fail(error, FW_BAD_USAGE, "the three-way join has no grid and no cells");
    }
    double viewers, entities;
    if ((plan == FW_PLAN_PARTIAL && !fw_pair_recipe_check_additive(recipe, error)) ||
        !table_bytes(recipe, sizes, plan, FW_VIEWERS, &viewers, error) ||
        !table_bytes(recipe, sizes, plan, FW_ENTITIES, &entities, error)) {
        return false;
    }
    double memory = (double)slice_memory, addressable = 0.9 * INT32_MAX; /* by a column's offsets */
    for (fw_pair_table table = FW_VIEWERS; table < FW_PAIR_TABLES; table++) {
        if (sizes->variable_bytes[table] + sizes->key_bytes[table] > addressable) {
            memory = FW_MIN(memory, addressable);
        }
    }
    fw_pair_grid *grid = &strategy->grid;
    if (settings->grid ? !fw_pair_grid_parse(fw_text_of(settings->grid), grid, error)
                       : !choose_grid(sizes, viewers, entities, memory, grid, error)) {
        return false;
    }
    strategy->uses_stored_cells = same_grid(*grid, sizes->cells);
    strategy->slice_bytes =
        viewers / (double)grid->viewer_slices + entities / (double)grid->entity_slices;
    return strategy->slice_bytes <= (double)slice_memory ||
           fw_fail(
               error, FW_BAD_USAGE,
               "the slices of a %s grid take %.1f MB, and the budget leaves them %.1f MB; use a "
               "finer grid, or raise memory_limit",
               settings->grid, strategy->slice_bytes / MB, (double)slice_memory / MB);
}

void fw_pair_strategy_describe(const fw_pair_strategy *strategy, fw_buffer *out)
{
    if (strategy->plan == FW_PLAN_JOIN) {
        fw_buffer_append_string(out, "the three-way join");
        return;
    }
    const char *name =
        strategy->plan == FW_PLAN_PARTIAL ? "partial scoring" : "the 2D hash-partitioned join";
    const char *shuffle = fw_pair_grid_cells(strategy->grid) == 1 ? ", with no shuffle"
                          : strategy->uses_stored_cells ? ", with the pairs in their stored cells"
                                                        : "";
    fw_buffer_printf(out, "%s on a %zux%zu grid%s", name, strategy->grid.viewer_slices,
                     strategy->grid.entity_slices, shuffle);
}
