#include "datasets/drawing.h"

#include "core/decimal.h"
#include "core/memory.h"

#include <math.h>

fw_zipf fw_zipf_over(uint32_t count, float offset)
{
    return (fw_zipf){count, offset, logf(1 + (float)count / offset)};
}

uint32_t fw_draw_rank(fw_random *random, fw_zipf law)
{
    double rank = law.offset * (exp(fw_random_unit(random) * law.span) - 1);
    return FW_MIN((uint32_t)rank, law.count - 1);
}

float fw_bell_of(uint64_t bits)
{
    uint32_t sum =
        (uint32_t)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
    return ((float)sum / 0xffff - 2) * 1.7320508F;
}

float fw_draw_bell(fw_random *random)
{
    uint64_t high = fw_random_next(random);
    return fw_bell_of(high << 32 | fw_random_next(random));
}

uint32_t fw_draw_length(fw_random *random, double usual, float spread)
{
    return 1 + (uint32_t)(usual * expf(spread * (fw_draw_bell(random) - spread / 2)));
}

uint32_t fw_class_count(const fw_draft *draft)
{
    return draft->settings->classes ? (uint32_t)draft->settings->classes : 2;
}

uint32_t fw_draw_label(fw_draft *draft, uint32_t truth, double chance)
{
    return fw_draw_chance(&draft->random, chance)
               ? fw_random_below(&draft->random, fw_class_count(draft))
               : truth;
}

void fw_put_class(fw_draft *draft, uint32_t label)
{
    fw_put_integer(draft->out, fw_class_count(draft) == 2 && label == 0 ? -1 : (int64_t)label);
}

void fw_put_integer(fw_buffer *out, int64_t value)
{
    char *room = fw_buffer_reserve(out, FW_NUMBER_SIZE);
    out->size += room ? fw_format_integer(value, room).size : 0;
}

void fw_put_fixed(fw_buffer *out, double value, int places)
{
    int64_t scale = (int64_t)fw_powers_of_ten[places - FW_LEAST_POWER];
    int64_t digits = (int64_t)(fabs(value) * (double)scale + 0.5);
    if (value < 0) {
        fw_buffer_append_char(out, '-');
    }
    fw_put_integer(out, digits / scale);
    size_t point = out->size;
    fw_put_integer(out, scale + digits % scale); /* its leading 1 holds the point's place */
    if (!out->failed) {
        out->data[point] = '.';
    }
}

void fw_put_index(fw_buffer *out, uint32_t index)
{
    fw_buffer_append_char(out, ' ');
    fw_put_integer(out, index);
    fw_buffer_append_char(out, ':');
}
