/* The vector kernel, which tests every split of a tree on every row instead of walking down it.
 *
 * A feature's value is first replaced by its rank among the forest's thresholds, one byte, so that
 * an instruction tests 32 rows and nothing is gathered. A row's place in the tree is a byte too:
 * the number of the leftmost leaf below it. Splits are visited parent first, and each moves the
 * rows that are at it and go right:
 *
 *   if (place == split.here && rank >= split.rank) place = split.right
 *
 * At depth 6 that is ten times the tests of a walk, and still several times quicker. Trees that
 * do not fit in bytes are walked. */
#pragma once

#include "learners/trees/forest.h"

enum {
    FW_SWEEP_LEAVES = 256,
    FW_SWEEP_THRESHOLDS = 255, /* of a scale; a feature with more has several */
    FW_SWEEP_OTHER_CODE = 254, /* any category from here on, which no set holds */
    FW_SWEEP_MISSING_CODE = 255,
    FW_SWEEP_LEAST_ROWS = 16, /* fewer are walked sooner */
};

/* How a feature becomes bytes. A scale fills two planes of FW_TREE_BLOCK bytes: in the first a
 * missing value has the lowest rank, and in the second the highest. A scale of categories fills the
 * first with their codes. */
typedef struct {
    float thresholds[256];    /* rising, then NaN */
    uint32_t threshold_count; /* 0 for categories */
    uint32_t feature;
} fw_scale;

/* `rank`, `here` and `right` repeat one byte four times. Ranks are signed, from -128. */
typedef struct {
    uint32_t plane; /* in bytes from the first */
    uint32_t rank;
    uint32_t here;
    uint32_t right;
} fw_sweep_split;

/* A split by set is answered before its tree is swept, into a plane after those of the scales: 0
 * to go right, and -1 to go left. It is then a split like any other. */
typedef struct {
    uint32_t codes;   /* a plane */
    uint32_t answers; /* a plane */
    uint8_t bits[32]; /* one for each code that goes right */
} fw_sweep_set;

/* Sixteen leaves' values, as a table for each byte of a float. */
typedef struct {
    uint8_t bytes[4][16];
} fw_leaf_group;

typedef struct {
    uint32_t first_split, split_count;
    uint32_t first_set, set_count;
    uint32_t first_group, group_count; /* none for a tree that is walked */
} fw_sweep_tree;

typedef struct fw_sweep {
    fw_buffer scales; /* fw_scale */
    fw_buffer trees;  /* fw_sweep_tree, one for each of the forest's */
    fw_buffer splits; /* fw_sweep_split */
    fw_buffer sets;   /* fw_sweep_set */
    fw_buffer groups; /* fw_leaf_group */
    size_t plane_bytes;
} fw_sweep;

FW_MUST_USE fw_sweep *fw_sweep_compile(const fw_forest *forest, fw_error *error);
void fw_sweep_destroy(fw_sweep *sweep);

/* Adds every tree's leaves to sums[output][FW_TREE_BLOCK]. It reads and writes whole blocks,
 * whatever `count` is, and the arrays are aligned to 32 bytes. */
void fw_sweep_avx2(const fw_forest *forest, const float *features, size_t count, uint8_t *planes,
                   float *sums);
