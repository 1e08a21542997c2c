/* The rows of the table of generators, and the draws and spellings that they share. */
#pragma once

#include "datasets/generator.h"

extern const fw_generator fw_tweets_generator;
extern const fw_generator fw_rcv1_generator;
extern const fw_generator fw_criteo_generator;
extern const fw_generator fw_dense_generator;
extern const fw_generator fw_network_generator;

static inline bool fw_draw_chance(fw_random *random, double chance)
{
    return fw_random_unit(random) < chance;
}

/* Zipf's law: rank r of `count` comes up in proportion to 1 / (r + offset). */
typedef struct {
    uint32_t count;
    float offset;
    float span; /* log(1 + count / offset) */
} fw_zipf;

fw_zipf fw_zipf_over(uint32_t count, float offset);
uint32_t fw_draw_rank(fw_random *random, fw_zipf law);

/* A number with mean 0 and variance 1, and roughly normal, made from 64 random bits. */
float fw_bell_of(uint64_t bits);
float fw_draw_bell(fw_random *random);

/* A length from 1 up, log-normal about `usual`. */
uint32_t fw_draw_length(fw_random *random, double usual, float spread);

/* The number of classes that the settings ask for. */
uint32_t fw_class_count(const fw_draft *draft);

/* `truth`, but with this chance a class drawn at random: the labels' noise. */
uint32_t fw_draw_label(fw_draft *draft, uint32_t truth, double chance);

/* Two classes are written -1 and 1, and more by their numbers. */
void fw_put_class(fw_draft *draft, uint32_t label);

void fw_put_integer(fw_buffer *out, int64_t value);

/* `value` with this many decimal places, from 1 to 9. */
void fw_put_fixed(fw_buffer *out, double value, int places);

/* " index:", which starts an entry of libsvm's format. */
void fw_put_index(fw_buffer *out, uint32_t index);
