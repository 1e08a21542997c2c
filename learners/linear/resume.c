/* The state is:  optimiser's name | its regimen, as a text | passes seen | the intercepts' squared
 * gradients | what the table holds beside the weights. */
#include "learners/linear/resume.h"

#include "learners/linear/packed_table.h"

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

void fw_store_weights(const fw_member *member, const fw_scaling *scaling, fw_linear *linear,
                      size_t index)
{
    const fw_regimen *regimen = member->regimen;
    float scale = (float)(fw_member_scale(member) * scaling->target_spread);
    float *weights = linear->weights + index * regimen->outputs;
    for (size_t slot = 0; slot < regimen->slots; slot++) {
        float factor = fw_scaling_unit(scaling, slot).factor;
        for (size_t k = 0; k < regimen->outputs; k++) {
            weights[slot * linear->width + k] =
                member->table[slot * regimen->stride + k] * scale * factor;
        }
    }
    for (size_t k = 0; k < regimen->outputs; k++) {
        double intercept = member->intercepts[k] - shift_of_intercept(member, scaling, k);
        weights[regimen->slots * linear->width + k] =
            (float)(intercept * scaling->target_spread + scaling->target_centre);
    }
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
    fw_buffer section = {0};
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
