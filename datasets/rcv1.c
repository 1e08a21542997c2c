/* Documents as in the Reuters corpus RCV1: about 75 of 47,236 terms, weighted by TF-IDF and scaled
 * to unit length. A share of a document's terms come from its class's own. */
#include "core/memory.h"
#include "datasets/drawing.h"

#include <math.h>

enum { TERMS = 47236, USUAL_DRAWS = 88, FIRST_TOPICAL = 40, TOPICAL_TERMS = 24000 };

static constexpr double topical_chance = 0.3;
static constexpr double label_noise = 0.04;

typedef struct {
    uint32_t index_of_rank[TERMS]; /* terms are numbered in no relation to how common they are */
    float rarity[TERMS];           /* by index */
    fw_zipf law;
} terms;

static void *prepare(fw_error *error)
{
    terms *self = fw_allocate(1, sizeof *self, error);
    if (self) {
        fw_random random = fw_random_seeded(TERMS, 0);
        fw_random_permutation(&random, self->index_of_rank, TERMS);
        self->law = fw_zipf_over(TERMS, 12);
        for (size_t rank = 0; rank < TERMS; rank++) {
            float documents_a_use = ((float)rank + self->law.offset) * self->law.span / USUAL_DRAWS;
            self->rarity[self->index_of_rank[rank]] = logf(1 + documents_a_use);
        }
    }
    return self;
}

/* As "%.7e" writes a value in (0, 1], which is how the real set is spelt. */
static void put_weight(fw_buffer *out, double value)
{
    char exponent[] = "e-00";
    for (; value < 0.999999995 && exponent[3] < '9'; exponent[3]++) {
        value *= 10;
    }
    exponent[1] = exponent[3] == '0' ? '+' : '-';
    fw_put_fixed(out, value, 7);
    fw_buffer_append_string(out, exponent);
}

/* Counts a document's terms. `counts` means something only where `used` has a bit. */
static void draw_terms(fw_draft *draft, uint32_t truth, uint64_t *used, uint16_t *counts)
{
    const terms *tables = draft->tables;
    fw_random *random = &draft->random;
    uint32_t classes = fw_class_count(draft);
    fw_zipf topical = fw_zipf_over(TOPICAL_TERMS / classes, 20);
    double usual = draft->settings->length ? (double)draft->settings->length : USUAL_DRAWS;
    for (uint32_t left = fw_draw_length(random, usual, 0.7F); left; left--) {
        uint32_t rank = fw_draw_chance(random, topical_chance)
                            ? FIRST_TOPICAL + fw_draw_rank(random, topical) * classes + truth
                            : fw_draw_rank(random, tables->law);
        uint32_t index = tables->index_of_rank[rank];
        uint64_t bit = UINT64_C(1) << index % 64;
        counts[index] = used[index / 64] & bit ? counts[index] + 1 : 1;
        used[index / 64] |= bit;
    }
}

static void write_row(fw_draft *draft)
{
    const terms *tables = draft->tables;
    uint64_t used[TERMS / 64 + 1] = {};
    uint16_t counts[TERMS], present[TERMS];
    uint32_t truth = fw_random_below(&draft->random, fw_class_count(draft));
    fw_put_class(draft, fw_draw_label(draft, truth, label_noise));
    draw_terms(draft, truth, used, counts);

    size_t count = 0;
    for (size_t word = 0; word < FW_COUNT(used); word++) {
        for (uint64_t bits = used[word]; bits; bits &= bits - 1) {
            present[count++] = (uint16_t)(word * 64 + (size_t)__builtin_ctzll(bits));
        }
    }
    double squares = 0;
    for (int writing = 0; writing < 2; writing++) {
        double scale = writing ? 1 / sqrt(squares) : 1;
        for (size_t i = 0; i < count; i++) {
            double weight = scale * (1 + logf(counts[present[i]])) * tables->rarity[present[i]];
            squares += weight * weight;
            if (writing) {
                fw_put_index(draft->out, present[i] + 1U);
                put_weight(draft->out, weight);
            }
        }
    }
}

const fw_generator fw_rcv1_generator = {
    .name = "rcv1",
    .help = "sparse TF-IDF vectors of documents, as in the Reuters corpus",
    .formats = {"libsvm"},
    .prepare = prepare,
    .write_row = write_row,
};
