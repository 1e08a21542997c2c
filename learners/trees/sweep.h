/* The vector kernel, which tests every split of a tree on every row instead of walking down it.
 *
 * A feature's value is first replaced by its rank among the forest's thresholds, one byte, so that
 * an instruction tests 32 rows and nothing is gathered. A row's place in the tree is a byte too:
 * the number of the leftmost leaf below it. Splits are visited parent first, and each moves the
 * rows that are at it and go right:
 *
 *   if (place == split.here && rank > split.rank) place = split.right
 *
 * For depth 6 that is ten times the tests of a walk in a quarter of the time. Trees that do not
 * fit in bytes are walked. */
#pragma once

#include "learners/trees/forest.h"

enum {
    FW_SWEEP_LEAVES = 256,
    FW_SWEEP_THRESHOLDS = 255, /* of a scale; a feature with more has several */
    FW_SWEEP_OTHER_CODE = 254, /* any category from here on, which no set holds */
    FW_SWEEP_MISSING_CODE = 255,
    FW_SWEEP_LEAST_ROWS = 40, /* fewer are walked sooner */
};

/* How a feature becomes bytes. A scale fills two planes of FW_TREE_BLOCK bytes: in the first a
 * missing value has the lowest rank, and in the second the highest. A scale of categories fills the
 * first with their codes. */
typedef struct {
    float pivots[16];      /* thresholds[16 * i + 15] */
    float thresholds[256]; /* rising, then NaN */
    uint32_t threshold_count; /* 0 for categories */
    uint32_t feature;
} fw_scale;

/* `rank`, `here` and `right` repeat one byte four times. Ranks are signed, from -128. */
typedef struct {
    uint32_t plane; /* in bytes from the first */
    uint32_t rank;  /* for a split by set, the number of its mask */
    uint32_t here;
    uint32_t right;
    bool has_set;
} fw_sweep_split;

/* A bit for each code that goes right. */
typedef struct {
    uint8_t bits[32];
} fw_code_mask;

/* Sixteen leaves' values, as a table for each byte of a float. */
typedef struct {
    uint8_t bytes[4][16];
} fw_leaf_group;

typedef struct {
    uint32_t first_split, split_count;
    uint32_t first_group, group_count; /* none for a tree that is walked */
} fw_sweep_tree;

typedef struct fw_sweep {
    fw_buffer scales; /* fw_scale */
    fw_buffer trees;  /* fw_sweep_tree, one for each of the forest's */
    fw_buffer splits; /* fw_sweep_split */
    fw_buffer masks;  /* fw_code_mask */
    fw_buffer groups; /* fw_leaf_group */
} fw_sweep;

FW_MUST_USE fw_sweep *fw_sweep_compile(const fw_forest *forest, fw_error *error);
void fw_sweep_destroy(fw_sweep *sweep);

static inline size_t fw_sweep_plane_bytes(const fw_sweep *sweep)
{
    return FW_ITEM_COUNT(fw_scale, sweep->scales) * 2 * FW_TREE_BLOCK;
}

/* Adds every tree's leaves to sums[output][FW_TREE_BLOCK]. It reads and writes whole blocks,
 * whatever `count` is, and the arrays are aligned to 32 bytes. */
void fw_sweep_avx2(const fw_forest *forest, const float *features, size_t count, uint8_t *planes,
                   float *sums);
