/* Sampling. A row's draw is a hash of its key and the seed, so it is the same on every run, thread
 * and engine, and a sample at a low rate lies within each at a higher one. A key is hashed as it is
 * spelt, so the number 17 and the text "17" fall on the same side. */
#include "core/hash.h"
#include "core/memory.h"
#include "core/sort.h"
#include "features/cell.h"
#include "learners/labels.h"
#include "udf/function.h"

/* SQL gives the seed last, if at all. Pig gives it last among the parameters of the DEFINE. */
typedef struct {
    size_t key;
    size_t seed;
} places;

static uint64_t hash_value(const fw_column *column, size_t row, uint64_t seed)
{
    char room[FW_NUMBER_SIZE];
    if (fw_column_is_null(column, row)) {
        return fw_hash_pair(seed, 0);
    }
    if (!fw_type_is_nested(column->type)) {
        return fw_hash_text(fw_column_spell(column, row, room), seed);
    }
    bool is_struct = column->type == FW_STRUCT;
    size_t end = is_struct ? row + 1 : fw_column_offset(column, row + 1);
    uint64_t hash = fw_hash_pair(seed, 1);
    for (size_t item = is_struct ? row : fw_column_offset(column, row); item < end; item++) {
        for (size_t i = 0; i < column->child_count; i++) {
            hash = hash_value(&column->children[i], item, hash);
        }
    }
    return hash;
}

static bool read_count(const fw_column *column, size_t row, const char *what, uint64_t *count,
                       fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    int64_t value = -1;
    if (fw_type_is_integer(column->type)) {
        value = fw_column_integer(column, row);
    } else if (!fw_parse_integer(fw_column_spell(column, row, room), &value)) {
        value = -1;
    }
    *count = (uint64_t)value;
    return value >= 0 || fw_fail(error, FW_BAD_USAGE, "%s must be a whole number, 0 or more", what);
}

static bool read_seed(const fw_call *call, size_t row, uint64_t *seed, fw_error *error)
{
    size_t place = ((const places *)call->function->detail)->seed;
    *seed = 0;
    return place >= call->argument_count ||
           read_count(&call->arguments[place], row, "the seed", seed, error);
}

static bool draw(const fw_call *call, size_t row, double *unit, fw_error *error)
{
    const fw_column *keys = &call->arguments[((const places *)call->function->detail)->key];
    uint64_t seed;
    bool ok = read_seed(call, row, &seed, error);
    *unit = fw_hash_to_unit(hash_value(keys, row, seed));
    return ok;
}

static bool check_rate(bool is_number, double rate, fw_error *error)
{
    return (is_number && rate >= 0 && rate <= 1) ||
           fw_fail(error, FW_BAD_USAGE, "a rate must be a number from 0 to 1");
}

/* Finds a stratum's rate in "0:0.1,1:1". One that is not there is kept whole. */
static bool look_up_rate(fw_text rates, fw_text stratum, double *rate, fw_error *error)
{
    *rate = 1;
    for (fw_text item; fw_text_next_item(&rates, ',', &item);) {
        const char *colon = item.size ? memrchr(item.data, ':', item.size) : nullptr;
        if (!colon) {
            return fw_fail(error, FW_BAD_USAGE, "write the rates as 'ham:0.1,spam:1'");
        }
        fw_text name = {item.data, (size_t)(colon - item.data)};
        fw_text number = fw_text_trim((fw_text){colon + 1, item.size - name.size - 1});
        char room[FW_NUMBER_SIZE];
        if (fw_text_equal(fw_label_canonical(fw_text_trim(name), room), stratum)) {
            bool is_number = fw_parse_double(number, rate);
            return check_rate(is_number, *rate, error);
        }
    }
    return true;
}

typedef bool (*row_sampler)(const fw_call *, size_t row, double unit, fw_column *, fw_error *);

static bool for_each_draw(const fw_call *call, row_sampler sample, fw_column *result,
                          fw_error *error)
{
    for (size_t row = 0; row < call->rows; row++) {
        double unit;
        if (fw_call_has_null(call, row)) {
            fw_column_append_null(result);
        } else if (!draw(call, row, &unit, error) || !sample(call, row, unit, result, error)) {
            return false;
        }
    }
    return true;
}

static bool give_draw(const fw_call *, size_t, double unit, fw_column *result, fw_error *)
{
    fw_column_append_number(result, unit);
    return true;
}

static bool keep_at_rate(const fw_call *call, size_t row, double unit, fw_column *result,
                         fw_error *error)
{
    double rate = 0;
    bool is_number = fw_cell_number(&call->arguments[0], row, &rate) == FW_CELL_PRESENT;
    fw_column_append_integer(result, unit < rate);
    return check_rate(is_number, rate, error);
}

static bool keep_at_stratum_rate(const fw_call *call, size_t row, double unit, fw_column *result,
                                 fw_error *error)
{
    const fw_column *strata = &call->arguments[((const places *)call->function->detail)->key - 1];
    char room[FW_NUMBER_SIZE];
    double rate;
    bool ok = look_up_rate(fw_column_text(&call->arguments[0], row),
                           fw_label_spell(strata, row, room), &rate, error);
    fw_column_append_integer(result, ok && unit < rate);
    return ok;
}

static bool random_by_key(const fw_call *call, fw_column *result, fw_error *error)
{
    return for_each_draw(call, give_draw, result, error);
}

/* Pig's RANDOM(), from a row's identity and the call's seed. */
static bool random_by_identity(const fw_call *call, fw_column *result, fw_error *error)
{
    const uint64_t *identities = FW_ITEMS(const uint64_t, call->arguments[0].values);
    const uint64_t *seeds = FW_ITEMS(const uint64_t, call->arguments[1].values);
    double *draws = fw_buffer_extend(&result->values, call->rows * sizeof *draws);
    for (size_t row = 0; draws && row < call->rows; row++) {
        draws[row] = fw_hash_to_unit(fw_hash_pair(identities[row], seeds[row]));
    }
    result->length = call->rows;
    return fw_column_check(result, error);
}

static bool sample_by_key(const fw_call *call, fw_column *result, fw_error *error)
{
    return for_each_draw(call, keep_at_rate, result, error);
}

static bool sample_by_stratum(const fw_call *call, fw_column *result, fw_error *error)
{
    return for_each_draw(call, keep_at_stratum_rate, result, error);
}

/* ---- To a fixed size: the items with the lowest draws ---- */

typedef struct {
    uint64_t hash;
    size_t item;
} ticket;

static int compare_tickets(const void *a, const void *b)
{
    uint64_t first = ((const ticket *)a)->hash;
    uint64_t second = ((const ticket *)b)->hash;
    return (first > second) - (first < second);
}

static size_t sort_tickets(fw_buffer *tickets)
{
    size_t count = FW_ITEM_COUNT(ticket, *tickets);
    if (count) {
        qsort(tickets->data, count, sizeof(ticket), compare_tickets);
    }
    return count;
}

/* Equal tuples each get a draw of their own, by their rank among the equals. */
static void sample_bag(const fw_column *bags, size_t row, uint64_t size, uint64_t seed,
                       fw_buffer *tickets, fw_column *result)
{
    fw_buffer_clear(tickets);
    for (size_t i = fw_column_offset(bags, row); i < fw_column_offset(bags, row + 1); i++) {
        FW_PUSH(ticket, tickets, {hash_value(&bags->children[0], i, seed), i});
    }
    size_t count = sort_tickets(tickets);
    ticket *all = FW_ITEMS(ticket, *tickets);
    for (uint64_t i = 0, rank = 0, previous = 0; i < count; i++) {
        rank = i > 0 && all[i].hash == previous ? rank + 1 : 0;
        previous = all[i].hash;
        all[i].hash = fw_hash_pair(previous, rank);
    }
    sort_tickets(tickets);
    for (size_t i = 0; i < FW_MIN(count, size); i++) {
        fw_column_append_rows(&result->children[0], &bags->children[0], all[i].item, 1);
    }
    fw_column_end_row(result);
}

static bool sample_bags(const fw_call *call, fw_column *result, fw_error *error)
{
    fw_buffer tickets = {};
    bool ok = true;
    for (size_t row = 0; ok && row < call->rows; row++) {
        uint64_t size;
        uint64_t seed;
        if (fw_call_has_null(call, row)) {
            fw_column_append_null(result);
        } else if (read_count(&call->arguments[0], row, "the size", &size, error) &&
                   read_seed(call, row, &seed, error)) {
            sample_bag(&call->arguments[2], row, size, seed, &tickets, result);
            ok = fw_buffer_check(&tickets, error);
        } else {
            ok = false;
        }
    }
    fw_buffer_free(&tickets);
    return ok;
}

/* The lowest `size` + 1 distinct draws, among others that have yet to be dropped. */
typedef struct {
    uint64_t size;
    double ceiling; /* no draw at or above it matters */
    fw_buffer draws;
} lowest_draws;

static void keep_lowest(lowest_draws *self)
{
    double *draws = FW_ITEMS(double, self->draws);
    size_t count = FW_ITEM_COUNT(double, self->draws);
    fw_sort_numbers(draws, count);
    size_t kept = 0;
    for (size_t i = 0; i < count && kept <= self->size; i++) {
        if (kept == 0 || draws[i] != draws[kept - 1]) {
            draws[kept++] = draws[i];
        }
    }
    self->draws.size = kept * sizeof *draws;
    self->ceiling = kept > self->size ? draws[kept - 1] : self->ceiling;
}

static bool offer(void **state, uint64_t size, double unit, fw_error *error)
{
    if (!*state) {
        *state = fw_allocate(1, sizeof(lowest_draws), error);
        if (!*state) {
            return false;
        }
        *(lowest_draws *)*state = (lowest_draws){.size = size, .ceiling = 1};
    }
    lowest_draws *self = *state;
    if (unit < self->ceiling) {
        FW_PUSH(double, &self->draws, unit);
    }
    if (FW_ITEM_COUNT(double, self->draws) / 2 > size + 16) {
        keep_lowest(self);
    }
    return fw_buffer_check(&self->draws, error) &&
           (size == self->size ||
            fw_fail(error, FW_BAD_USAGE, "the size must be the same for all rows of a group"));
}

static bool add_draws(void **state, const fw_call *call, size_t first, size_t count,
                      fw_error *error)
{
    bool ok = true;
    for (size_t row = first; ok && row < first + count; row++) {
        uint64_t size;
        double unit;
        ok = fw_call_has_null(call, row) ||
             (read_count(&call->arguments[0], row, "the size", &size, error) &&
              draw(call, row, &unit, error) && offer(state, size, unit, error));
    }
    return ok;
}

static bool merge_draws(void **state, void *other_state, fw_error *error)
{
    const lowest_draws *other = other_state;
    bool ok = true;
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(double, other->draws); i++) {
        ok = offer(state, other->size, FW_ITEMS(double, other->draws)[i], error);
    }
    return ok;
}

static bool finish_rate(void *state, fw_column *result, fw_error *)
{
    if (state) {
        keep_lowest(state);
        fw_column_append_number(result, ((lowest_draws *)state)->ceiling);
    } else {
        fw_column_append_null(result);
    }
    return true;
}

static void destroy_draws(void *state)
{
    fw_buffer_free(&((lowest_draws *)state)->draws);
    free(state);
}

static const fw_aggregate rate_for_size = {add_draws, merge_draws, finish_rate, destroy_draws};

#define KEY_AND_SEED(key, seed)                                                                    \
    .detail = &(const places) { key, seed }
#define RANDOM                                                                                     \
    .sql_name = "farrow_random", .result = "double", .kernel = random_by_key, KEY_AND_SEED(0, 1)
#define SAMPLE                                                                                     \
    .sql_name = "farrow_sample", .result = "bool", .kernel = sample_by_key, KEY_AND_SEED(1, 2)
#define STRATIFIED                                                                                 \
    .sql_name = "farrow_sample_stratified", .result = "bool", .kernel = sample_by_stratum,         \
    KEY_AND_SEED(2, 3)
#define RATE_FOR_SIZE                                                                              \
    .sql_name = "farrow_rate_for_size", .result = "double", .aggregate = &rate_for_size,           \
    KEY_AND_SEED(1, 2)

const fw_function fw_sampling_functions[] = {
    {RANDOM, .arguments = {"any"}, .usage = "key [, seed]",
     .help = "A number in [0, 1) that depends only on the key, which may be a whole row, and the "
             "seed."},
    {RANDOM, .arguments = {"any", "long"}, .help = ""},
    {SAMPLE, .arguments = {"double", "any"}, .usage = "rate, key [, seed]",
     .help = "True for about this share of the keys: those whose `farrow_random` is below it."},
    {SAMPLE, .arguments = {"double", "any", "long"}, .help = ""},
    {STRATIFIED, .arguments = {"text", "any", "any"}, .usage = "rates, stratum, key [, seed]",
     .help = "The same with a rate for each stratum: '0:0.1,1:0.5'. Other strata are kept whole."},
    {STRATIFIED, .arguments = {"text", "any", "any", "long"}, .help = ""},
    {RATE_FOR_SIZE, .arguments = {"long", "any"}, .usage = "size, key [, seed]",
     .help = "The rate at which `farrow_sample` keeps exactly `size` of the group's keys."},
    {RATE_FOR_SIZE, .arguments = {"long", "any", "long"}, .help = ""},

    {.pig_name = "(random)",
     .arguments = {"long", "long"},
     .result = "double",
     .kernel = random_by_identity,
     .help = ""},
    {.pig_name = "RandomByKey",
     .parameters = {"seed=0"},
     .arguments = {"text", "any"},
     .result = "double",
     .kernel = random_by_key,
     KEY_AND_SEED(1, 0),
     .packs_arguments = true,
     .usage = "key, ...",
     .help = "A number in [0, 1) that depends only on the key and the seed."},
    {.pig_name = "SampleByKey",
     .parameters = {"rate", "seed=0"},
     .arguments = {"text", "text", "any"},
     .result = "bool",
     .kernel = sample_by_key,
     KEY_AND_SEED(2, 1),
     .packs_arguments = true,
     .usage = "key, ...",
     .help = "True for about this share of the keys, so that one user's rows stay together."},
    {.pig_name = "SampleStratified",
     .parameters = {"rates", "seed=0"},
     .arguments = {"text", "text", "any", "any"},
     .result = "bool",
     .kernel = sample_by_stratum,
     KEY_AND_SEED(3, 1),
     .usage = "stratum, key",
     .help = "The same with a rate for each stratum: '0:0.1,1:0.5'. Other strata are kept whole."},
    {.pig_name = "SampleToSize",
     .parameters = {"size", "seed=0"},
     .arguments = {"text", "text", "bag"},
     .result = "$3",
     .kernel = sample_bags,
     KEY_AND_SEED(2, 1),
     .usage = "bag",
     .help = "So many of the bag's tuples, or all if there are fewer, whatever their order."},
    {},
};
