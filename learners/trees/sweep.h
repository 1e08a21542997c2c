/* The vector kernel, which tests every split of a tree on every row instead of walking down it.
 *
 * A feature's value is first replaced by its rank among the forest's thresholds, one byte, so that
 * an instruction tests up to 64 rows and nothing is gathered. A row's place in the tree is a byte
 * too: the number of the leftmost leaf below it. A tree is cut into patches of up to three levels,
 * which are visited parent first. Each works out where every row would leave it, and moves the rows
 * that are at it:
 *
 *   if (place == patch.here) place = the exit that the row's ranks lead to
 *
 * At depth 6 that is ten times the tests of a walk, and still several times quicker. Of a tree
 * that does not fit in bytes, the top is swept and the rest walked. */
#pragma once

#include "core/tiers.h"
#include "learners/trees/forest.h"

enum {
    FW_SWEEP_LEAVES = 256,
    FW_PATCH_DEPTH = 3,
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
    float heap[256];          /* the same as a search tree from 1, with 2n and 2n + 1 below n */
    uint32_t threshold_count; /* 0 for categories */
    uint32_t feature;
} fw_scale;

/* A complete tree of `depth` levels, breadth first. A row goes right if its rank, which is signed,
 * is above the split's. A leaf that ends early has all the exits below it. */
typedef struct {
    uint32_t planes[(1 << FW_PATCH_DEPTH) - 1]; /* in bytes from the first */
    int8_t ranks[(1 << FW_PATCH_DEPTH) - 1];
    uint8_t exits[1 << FW_PATCH_DEPTH];
    uint8_t here;
    uint8_t depth;
} fw_sweep_patch;

/* A split by set is answered before its tree is swept, into a plane after those of the scales: 0
 * to go right, and -1 to go left. It is then a split like any other. */
typedef struct {
    uint32_t codes;   /* a plane */
    uint32_t answers; /* a plane */
    uint8_t bits[32]; /* one for each code that goes right */
} fw_sweep_set;

/* Thirty-two leaves' values, and the same as a table for each byte of a float. */
typedef struct {
    float values[32];
    uint8_t bytes[4][32];
} fw_leaf_group;

typedef struct {
    uint32_t first_patch, patch_count;
    uint32_t first_set, set_count;
    uint32_t first_group, leaf_count;
    /* If not, each leaf's value is the node to walk on from. With no leaves, that is the root. */
    bool is_whole;
} fw_sweep_tree;

/* Sets each row's place to its leaf. */
typedef void fw_sweep_descent(const fw_sweep_patch *patches, size_t count, const int8_t *planes,
                              uint8_t *places);

FW_DECLARE_TIERS(fw_sweep_descent, fw_sweep_descend);

/* Each works on a whole block, and its arrays are aligned to 64 bytes. `count` is only a hint. */
typedef struct {
    void (*rank)(const fw_scale *scale, const float *values, size_t count, int8_t *planes);
    void (*answer)(const fw_sweep_set *set, int8_t *planes);
    fw_sweep_descent *descend;
    void (*add_leaves)(const fw_leaf_group *groups, size_t leaf_count, const uint8_t *places,
                       size_t count, float *sums);
} fw_sweep_kernels;

extern const fw_sweep_kernels fw_sweep_avx2, fw_sweep_avx512;

typedef struct fw_sweep {
    fw_cpu_level level;
    fw_buffer scales;  /* fw_scale */
    fw_buffer trees;   /* fw_sweep_tree, one for each of the forest's */
    fw_buffer patches; /* fw_sweep_patch */
    fw_buffer sets;    /* fw_sweep_set */
    fw_buffer groups;  /* fw_leaf_group */
    size_t plane_bytes;
} fw_sweep;

[[nodiscard]] fw_sweep *fw_sweep_compile(const fw_forest *forest, fw_error *error);
void fw_sweep_destroy(fw_sweep *sweep);

/* Adds every tree's leaves to sums[output][FW_TREE_BLOCK]. It reads and writes whole blocks,
 * whatever `count` is, and the arrays are aligned to 64 bytes. */
void fw_sweep_run(const fw_forest *forest, const float *features, size_t count, int8_t *planes,
                  float *sums);
