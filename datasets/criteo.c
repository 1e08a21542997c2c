/* Clicks on advertisements, as in Criteo's log: 13 counts and 26 categories, some missing. Every
 * value has a fixed weight, and a click is drawn with the logistic function of their sum. */
#include "core/hash.h"
#include "core/memory.h"
#include "datasets/drawing.h"

#include <math.h>

enum { LIBSVM, CSV };
enum { COUNTS = 13, CATEGORIES = 26, HASHED_SIZE = 1000000 };

/* How many values each category has, and the percentage of rows that lack each field. */
static const uint32_t category_sizes[CATEGORIES] = {
    1500, 600,   10000000, 2200000, 300,  24,   12500, 600,     3,  93000, 5700,   8400000, 3200,
    27,   15000, 5500000,  10,      5700, 2200, 4,     7000000, 18, 15,    290000, 100,     140000};
static const unsigned char absent_percent[COUNTS + CATEGORIES] = {
    45, 0, 21, 22, 3, 22, 4, 0, 4, 45, 4, 77, 22, 0, 0,  3, 3, 0,  12, 0,
    0,  0, 0,  0,  3, 0,  0, 0, 3, 0,  0, 44, 44, 3, 76, 0, 3, 44, 44};

typedef struct {
    bool present[COUNTS + CATEGORIES];
    uint32_t values[COUNTS + CATEGORIES]; /* a count, or a category's hash */
    bool clicked;
} impression;

static void *prepare(fw_error *error)
{
    fw_zipf *laws = fw_allocate(CATEGORIES, sizeof *laws, error);
    for (size_t i = 0; laws && i < CATEGORIES; i++) {
        laws[i] = fw_zipf_over(category_sizes[i], 0.3F);
    }
    return laws;
}

static impression draw_impression(fw_draft *draft)
{
    const fw_zipf *laws = draft->tables;
    fw_random *random = &draft->random;
    impression row = {};
    float margin = -1.9F;
    for (size_t field = 0; field < COUNTS + CATEGORIES; field++) {
        row.present[field] = fw_random_below(random, 100) >= absent_percent[field];
        if (row.present[field] && field < COUNTS) {
            float centre = (float)(1 + field * 5 % 4);
            row.values[field] = (uint32_t)expf(centre + 1.4F * fw_draw_bell(random));
            margin += (field % 2 ? -0.11F : 0.13F) * logf(1 + (float)row.values[field]);
        } else if (row.present[field]) {
            uint64_t hash = fw_hash_pair(field, fw_draw_rank(random, laws[field - COUNTS]));
            row.values[field] = (uint32_t)hash;
            margin += 0.3F * fw_bell_of(fw_hash_integer(hash));
        }
    }
    row.clicked = fw_draw_chance(random, 1 / (1 + expf(-margin)));
    return row;
}

static void put_csv(const impression *row, fw_buffer *out)
{
    for (size_t field = 0; field < COUNTS + CATEGORIES; field++) {
        fw_buffer_append_char(out, ',');
        if (row->present[field] && field < COUNTS) {
            fw_put_integer(out, row->values[field]);
        } else if (row->present[field]) {
            char digits[8];
            for (size_t i = 0; i < sizeof digits; i++) {
                digits[i] = "0123456789abcdef"[row->values[field] >> 4 * i & 15];
            }
            fw_buffer_append(out, digits, sizeof digits);
        }
    }
}

/* Counts are on a log scale, and each category is hashed into a range of its own, so that the
 * indices rise. */
static void put_libsvm(const impression *row, fw_buffer *out)
{
    enum { RANGE = (HASHED_SIZE - COUNTS) / CATEGORIES };
    for (uint32_t field = 0; field < COUNTS + CATEGORIES; field++) {
        if (row->present[field] && field >= COUNTS) {
            fw_put_index(out, 1 + COUNTS + (field - COUNTS) * RANGE + row->values[field] % RANGE);
            fw_buffer_append_char(out, '1');
        } else if (row->values[field]) {
            fw_put_index(out, 1 + field);
            fw_put_fixed(out, logf(1 + (float)row->values[field]) / 4, 4);
        }
    }
}

static void write_row(fw_draft *draft)
{
    impression row = draw_impression(draft);
    if (draft->format == CSV) {
        fw_put_integer(draft->out, row.clicked);
        put_csv(&row, draft->out);
    } else {
        fw_put_integer(draft->out, row.clicked ? 1 : -1);
        put_libsvm(&row, draft->out);
    }
}

const fw_generator fw_criteo_generator = {
    .name = "criteo",
    .help = "clicks on advertisements, with 13 counts and 26 categories",
    .formats = {[LIBSVM] = "libsvm", [CSV] = "csv"},
    .headers = {[CSV] = "label,I1,I2,I3,I4,I5,I6,I7,I8,I9,I10,I11,I12,I13,C1,C2,C3,C4,C5,C6,C7,C8,"
                        "C9,C10,C11,C12,C13,C14,C15,C16,C17,C18,C19,C20,C21,C22,C23,C24,C25,C26\n"},
    .prepare = prepare,
    .write_row = write_row,
};
