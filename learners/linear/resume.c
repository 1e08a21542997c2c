/* The state is:  optimiser's name | its regimen, as a text | passes seen | the intercepts' squared
 * gradients | what the table holds beside the weights. */
#include "learners/linear/resume.h"

#include "core/memory.h"
#include "learners/linear/packed_table.h"

enum { SLOTS_AT_ONCE = 512 };

/* Shifting a feature moves the intercept, by this much in the member's units. */
static double shift_of_intercept(const fw_member *member, const fw_scaling *scaling, size_t output)
{
    double sum = 0;
    for (size_t slot = 0; slot < scaling->count; slot++) {
        sum += (double)member->table[slot * member->regimen->stride + output] *
               scaling->units[slot].factor * scaling->units[slot].shift;
    }
    return sum * fw_member_scale(member);
}

static void store_intercepts(fw_member *member, const fw_scaling *scaling)
{
    for (size_t k = 0; k < member->regimen->outputs; k++) {
        double intercept = member->intercepts[k] - shift_of_intercept(member, scaling, k);
        member->intercepts[k] =
            (float)(intercept * scaling->target_spread + scaling->target_centre);
    }
}

static inline void convert_rows(fw_table_view from, const float *factors, float *to, size_t stride)
{
    for (size_t row = 0; row < from.rows; row++) {
        for (size_t k = 0; k < from.width; k++) {
            to[row * stride + k] = from.cells[row * from.stride + k] * factors[row];
        }
    }
}

/* Writes some slots' weights. `to` may be the member's own table. */
static void store_slots(const fw_member *member, const fw_scaling *scaling, size_t first,
                        size_t count, float *to, size_t width)
{
    const fw_regimen *regimen = member->regimen;
    float scale = (float)(fw_member_scale(member) * scaling->target_spread);
    float factors[SLOTS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        factors[i] = scale * scaling->common_factor;
    }
    for (size_t i = 0; i < count && first + i < scaling->count; i++) {
        factors[i] = scale * scaling->units[first + i].factor;
    }
    float *cells = member->table + first * regimen->stride;
    if (width == 1 && regimen->stride == 2) { /* constants, so that the loop is vectorised */
        convert_rows((fw_table_view){cells, count, 2, 1}, factors, to + first, 1);
    } else {
        convert_rows((fw_table_view){cells, count, regimen->stride, regimen->outputs}, factors,
                     to + first * width, width);
    }
}

/* Fresh memory is slow to touch, so a lone member's table is closed up into the model's. */
bool fw_store_weights(fw_member *members, size_t count, const fw_scaling *scaling,
                      fw_linear *linear, fw_error *error)
{
    size_t slots = members->regimen->slots;
    size_t outputs = members->regimen->outputs;
    if (count > 1 && !fw_linear_allocate(linear, error)) {
        return false;
    }
    float *weights = count > 1 ? linear->weights : members->table;
    for (size_t i = 0; i < count; i++) {
        store_intercepts(&members[i], scaling);
    }
    for (size_t first = 0; first < slots; first += SLOTS_AT_ONCE) {
        for (size_t i = 0; i < count; i++) {
            store_slots(&members[i], scaling, first, FW_MIN(slots - first, SLOTS_AT_ONCE),
                        weights + i * outputs, linear->width);
        }
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(weights + slots * linear->width + i * outputs, members[i].intercepts,
               outputs * sizeof *weights);
    }
    if (count == 1) {
        float *shrunk =
            realloc(weights, ((slots + 1) * outputs + FW_KERNEL_PADDING) * sizeof *weights);
        linear->weights = shrunk ? shrunk : weights;
        members->table = nullptr;
    }
    return true;
}

static void load_weights(fw_member *member, const fw_scaling *scaling, const fw_linear *linear)
{
    const fw_regimen *regimen = member->regimen;
    double scale = fw_member_scale(member) * scaling->target_spread;
    for (size_t slot = 0; slot < fw_slot_count(&linear->featuriser); slot++) {
        double factor = fw_scaling_unit(scaling, slot).factor * scale;
        for (size_t k = 0; k < regimen->outputs; k++) {
            member->table[slot * regimen->stride + k] =
                (float)(linear->weights[slot * linear->width + k] / factor);
        }
    }
    for (size_t k = 0; k < regimen->outputs; k++) {
        double intercept =
            (fw_linear_intercepts(linear)[k] - scaling->target_centre) / scaling->target_spread;
        member->intercepts[k] = (float)(intercept + shift_of_intercept(member, scaling, k));
    }
}

static fw_table_view intercept_state(const fw_member *member)
{
    size_t outputs = member->regimen->outputs;
    return (fw_table_view){member->intercepts + outputs, 1, outputs, outputs};
}

static fw_table_view table_state(const fw_member *member, size_t slots)
{
    const fw_regimen *regimen = member->regimen;
    return (fw_table_view){member->table + regimen->outputs, slots, regimen->stride,
                           regimen->stride - regimen->outputs};
}

void fw_store_state(const fw_member *member, const fw_scaling *scaling, fw_buffer *state)
{
    const fw_regimen *regimen = member->regimen;
    fw_buffer section = {};
    fw_put_f64(&section, regimen->rate);
    fw_put_f64(&section, regimen->floor);
    fw_put_f64(&section, regimen->square_per_row);
    fw_scaling_encode(scaling, &section);

    fw_put_text(state, fw_text_of(regimen->optimiser->name));
    fw_put_text(state, fw_buffer_text(&section));
    fw_put_f64(state, member->rows_seen / member->rows_per_pass);
    fw_put_table(state, intercept_state(member));
    fw_put_table(state, table_state(member, regimen->slots));
    state->failed |= section.failed;
    fw_buffer_free(&section);
}

bool fw_can_resume(const fw_linear *initial, const fw_optimiser *optimiser)
{
    return initial &&
           fw_text_is(fw_get_text(&(fw_decoder){.rest = fw_buffer_text(&initial->state)}),
                      optimiser->name);
}

static double get_amount(fw_decoder *in)
{
    double amount = fw_get_f64(in);
    in->failed |= !(amount >= 0 && amount < 1e30);
    return amount;
}

bool fw_resume_regimen(const fw_linear *initial, fw_regimen *regimen, fw_scaling *scaling,
                       fw_error *error)
{
    fw_decoder state = {.rest = fw_buffer_text(&initial->state)};
    fw_get_text(&state);
    fw_decoder in = {.rest = fw_get_text(&state)};
    regimen->rate = get_amount(&in);
    regimen->floor = get_amount(&in);
    regimen->square_per_row = get_amount(&in);
    return fw_scaling_decode(scaling, regimen->slots, &in, error);
}

bool fw_resume_member(fw_member *member, const fw_linear *initial, const fw_scaling *scaling,
                      fw_error *error)
{
    const fw_optimiser *optimiser = member->regimen->optimiser;
    fw_decoder in = {.rest = fw_buffer_text(&initial->state)};
    double passes_seen = 1; /* weights of unknown origin count as much as the new rows */
    if (fw_can_resume(initial, optimiser)) {
        fw_get_text(&in);
        fw_get_text(&in);
        passes_seen = get_amount(&in);
        fw_get_table(&in, intercept_state(member));
        fw_get_table(&in, table_state(member, fw_slot_count(&initial->featuriser)));
    }
    member->rows_at_tidy = member->rows_seen = passes_seen * member->rows_per_pass;
    load_weights(member, scaling, initial);
    if (optimiser->adopt_weights) {
        optimiser->adopt_weights(member);
    }
    return fw_decoder_check(&in, error);
}
