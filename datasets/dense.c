/* Rows in which every feature has a value. The two classes are clouds about opposite centres. */
#include "core/hash.h"
#include "datasets/drawing.h"

#include <math.h>

enum { USUAL_COLUMNS = 100 };

static void write_row(fw_draft *draft)
{
    const float separation = 1.2F; /* from a centre to the boundary, in standard deviations */
    uint32_t columns = draft->settings->length ? (uint32_t)draft->settings->length : USUAL_COLUMNS;
    bool positive = fw_draw_chance(&draft->random, 0.5);
    float shift = (positive ? separation : -separation) / sqrtf((float)columns);
    fw_put_integer(draft->out, positive ? 1 : -1);
    for (uint32_t column = 1; column <= columns; column++) {
        fw_put_index(draft->out, column);
        float centre = shift * fw_bell_of(fw_hash_integer(column));
        fw_put_fixed(draft->out, centre + fw_draw_bell(&draft->random), 5);
    }
}

const fw_generator fw_dense_generator = {
    .name = "dense",
    .help = "rows of 100 numbers, from two overlapping clouds",
    .formats = {"libsvm"},
    .write_row = write_row,
};
