/* Random forests of every shape, scored by every kernel and by a plain walk. */
#include "core/random.h"
#include "learners/trees/sweep.h"
#include "learners/trees/trees.h"
#include "tests/unit/harness.h"

#include <stdlib.h>

enum { FEATURES = 6, FIRST_CATEGORICAL = 4, OUTPUTS = 3, ROWS = 700 };

/* Features differ in how many values they have, from a few to more than a byte can rank. */
static float random_value(fw_random *random, size_t feature)
{
    static const uint32_t distinct[FEATURES] = {3, 50, 200, 900, 40, 300};
    float value = (float)fw_random_below(random, distinct[feature]);
    return feature < FIRST_CATEGORICAL ? value / 4 - 1 : value;
}

static void make_split(fw_forest *forest, fw_random *random, bool wide_sets, fw_node *node)
{
    size_t feature = fw_random_below(random, FEATURES);
    fw_node_set_feature(node, feature);
    node->missing_goes_right = fw_random_below(random, 2) & 1;
    if (feature < FIRST_CATEGORICAL) {
        node->threshold = random_value(random, feature);
        return;
    }
    node->has_set = true;
    node->set = (uint32_t)FW_ITEM_COUNT(uint32_t, forest->sets);
    uint32_t words = fw_random_below(random, wide_sets ? 11 : 8);
    FW_PUSH(uint32_t, &forest->sets, words);
    for (size_t i = 0; i < words; i++) {
        FW_PUSH(uint32_t, &forest->sets, fw_random_next(random));
    }
}

static void add_tree(fw_forest *forest, fw_random *random, uint32_t leaves, bool wide_sets)
{
    fw_tree tree = {(uint32_t)FW_ITEM_COUNT(fw_node, forest->nodes), 1,
                    fw_random_below(random, OUTPUTS)};
    for (uint32_t i = 0; i < tree.node_count; i++) {
        fw_node node = {.threshold = NAN, .left = i, .value = (float)fw_random_unit(random) - 0.5F};
        bool is_last_chance = i + 1 == tree.node_count;
        if (tree.node_count < 2 * leaves - 1 && (is_last_chance || fw_random_below(random, 3))) {
            make_split(forest, random, wide_sets, &node);
            node.left = tree.node_count;
            tree.node_count += 2;
        }
        FW_PUSH(fw_node, &forest->nodes, node);
    }
    FW_PUSH(fw_tree, &forest->trees, tree);
}

static fw_part make_part(uint64_t seed)
{
    static const uint32_t leaves[] = {1, 2, 15, 16, 17, 64, 255, 256, 257, 600};
    fw_error error;
    fw_random random = fw_random_seeded(seed, 0);
    fw_forest *forest = fw_forest_create(FEATURES, &error);
    assert_succeeds(forest);
    FW_PUSH(float, &forest->starts, 0.5F);
    FW_PUSH(float, &forest->starts, -1);
    FW_PUSH(float, &forest->starts, 0);
    for (size_t i = 0; i < 4 * FW_COUNT(leaves); i++) {
        add_tree(forest, &random, leaves[i % FW_COUNT(leaves)], i % 7 == 0);
    }
    assert_succeeds(fw_forest_finish(forest, &error));
    return (fw_part){&fw_tree_family, forest, .member_count = 1, .class_count = OUTPUTS,
                     .input_count = FEATURES};
}

static float rows[FEATURES][ROWS];

static void make_rows(uint64_t seed)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY, -0.0F, -0.5F, 2.5F, 254, 255, 3e9F};
    fw_random random = fw_random_seeded(seed, 1);
    for (size_t feature = 0; feature < FEATURES; feature++) {
        for (size_t row = 0; row < ROWS; row++) {
            size_t choice = fw_random_below(&random, 40);
            rows[feature][row] =
                choice < FW_COUNT(odd) ? odd[choice] : random_value(&random, feature);
        }
    }
}

static void score(const fw_part *part, size_t first, size_t count, float *margins)
{
    fw_error error;
    fw_column columns[FEATURES];
    const fw_column *pointers[FEATURES];
    for (size_t i = 0; i < FEATURES; i++) {
        columns[i] = (fw_column){FW_FLOAT, .length = ROWS,
                                 .values = fw_buffer_borrow(rows[i], sizeof rows[i])};
        pointers[i] = &columns[i];
    }
    void *scratch = nullptr;
    assert_succeeds(fw_tree_family.margins(part, (fw_inputs){pointers, first, count}, &scratch,
                                           margins, &error));
    fw_tree_family.free_scratch(scratch);
}

static float walk(const fw_forest *forest, const fw_tree *tree, size_t row)
{
    const fw_node *root = fw_forest_root(forest, tree), *node = root;
    while (root + node->left != node) {
        float value = rows[node->feature][row];
        bool right = value >= node->threshold;
        if (isnan(value)) {
            right = node->missing_goes_right;
        } else if (node->has_set && value >= 0 && value < 1000) {
            right = fw_set_has(FW_ITEMS(const uint32_t, forest->sets) + node->set, (uint32_t)value);
        }
        node = root + node->left + right;
    }
    return node->value;
}

static void check_against_a_plain_walk(uint64_t seed)
{
    static float expected[ROWS][OUTPUTS], found[ROWS][OUTPUTS];
    fw_part part = make_part(seed);
    const fw_forest *forest = part.body;
    assert_int_equal(forest->sweep->level, fw_cpu_detect());
    make_rows(seed);
    for (size_t row = 0; row < ROWS; row++) {
        memcpy(expected[row], forest->starts.data, sizeof expected[row]);
        for (size_t i = 0; i < fw_forest_tree_count(forest); i++) {
            const fw_tree *tree = &FW_ITEMS(const fw_tree, forest->trees)[i];
            expected[row][tree->output] += walk(forest, tree, row);
        }
    }
    static const size_t counts[] = {1, 15, 16, 65, 256, 257, ROWS - 3};
    for (size_t i = 0; i < FW_COUNT(counts); i++) {
        score(&part, 3, counts[i], found[0]);
        assert_memory_equal(found, expected[3], counts[i] * sizeof found[0]);
    }
    fw_tree_family.free_body(part.body);
}

TEST(all_kernels_give_a_plain_walks_sums_to_the_bit)
{
    for (uint64_t seed = 0; seed < 5; seed++) {
        unsetenv("FARROW_CPU");
        check_against_a_plain_walk(seed);
        setenv("FARROW_CPU", "avx2", 1);
        check_against_a_plain_walk(seed);
        setenv("FARROW_CPU", "portable", 1);
        check_against_a_plain_walk(seed);
    }
    unsetenv("FARROW_CPU");
}

static bool decode_and_score(fw_part part, fw_text bytes, float *margins)
{
    fw_error error;
    part.body = nullptr;
    bool decoded = fw_tree_family.decode(&part, &(fw_decoder){.rest = bytes}, &error);
    if (decoded) {
        score(&part, 0, 64, margins);
    }
    fw_tree_family.free_body(part.body);
    return decoded;
}

TEST(a_stored_forest_scores_alike_and_a_damaged_one_is_refused_or_harmless)
{
    float expected[64 * OUTPUTS], found[64 * OUTPUTS];
    fw_part part = make_part(9);
    make_rows(9);
    score(&part, 0, 64, expected);
    fw_buffer file = {};
    fw_tree_family.encode(&part, &file);
    assert_true(decode_and_score(part, fw_buffer_text(&file), found));
    assert_memory_equal(found, expected, sizeof found);
    assert_false(decode_and_score(part, (fw_text){file.data, file.size - 1}, found));

    enum { INPUTS_END = FEATURES * 20 }; /* a changed input would want other columns */
    fw_random random = fw_random_seeded(9, 2);
    size_t refused = 0;
    for (size_t trial = 0; trial < 300; trial++) {
        size_t reach = trial % 2 ? 2000 : file.size - INPUTS_END;
        unsigned char *byte =
            &FW_ITEMS(unsigned char, file)[INPUTS_END + fw_random_below(&random, (uint32_t)reach)];
        unsigned char flip = (unsigned char)(1U << fw_random_below(&random, 8));
        *byte ^= flip;
        refused += !decode_and_score(part, fw_buffer_text(&file), found);
        *byte ^= flip;
    }
    assert_int_in_range(refused, 100, 299);
    fw_buffer_free(&file);
    fw_tree_family.free_body(part.body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_kernels_give_a_plain_walks_sums_to_the_bit),
        cmocka_unit_test(a_stored_forest_scores_alike_and_a_damaged_one_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
