#include "core/options.h"
#include "tests/unit/harness.h"

typedef struct {
    bool shuffle;
    int64_t passes;
    double rate;
    int64_t memory;
    const char *label;
    const char *ignore;
    int rule;
} settings;

static const char *const rules[] = {"vote", "average", nullptr};

static const fw_option table[] = {
    {"shuffle", FW_OPTION_FLAG, .offset = offsetof(settings, shuffle)},
    {"passes", FW_OPTION_INTEGER, offsetof(settings, passes), .least = 1, .most = 9},
    {"step_size", FW_OPTION_NUMBER, offsetof(settings, rate), .most = 1},
    {"memory", FW_OPTION_BYTES, offsetof(settings, memory), .most = 1e15},
    {"label", FW_OPTION_TEXT, .offset = offsetof(settings, label)},
    {"ignore", FW_OPTION_LIST, .offset = offsetof(settings, ignore)},
    {"rule", FW_OPTION_CHOICE, offsetof(settings, rule), .choices = rules},
    {},
};

static bool parse(const char *text, settings *values, fw_arena *arena, fw_error *error)
{
    return fw_options_parse((fw_option_group[]){{table, values}, {}}, fw_text_of(text), arena,
                            error);
}

TEST(a_string_sets_every_kind)
{
    settings values = {.shuffle = true};
    fw_arena arena = {};
    fw_error error;
    assert_succeeds(parse("passes=3,no-shuffle step-size=0.25, ignore=id,zip,rule=AVERAGE "
                          "memory=1.5GB label='it''s spam' ignore=name",
                          &values, &arena, &error));
    assert_false(values.shuffle);
    assert_int_equal(values.passes, 3);
    assert_true(values.rate == 0.25);
    assert_int_equal(values.memory, 3 << 29);
    assert_string_equal(values.label, "it's spam");
    assert_string_equal(values.ignore, "id,zip,name");
    assert_int_equal(values.rule, 1);
    fw_arena_free(&arena);
}

TEST(mistakes_are_named)
{
    settings values = {};
    fw_arena arena = {};
    fw_error error;
    assert_fails_with(parse("pases=3", &values, &arena, &error), "unknown option 'pases'");
    assert_fails_with(parse("passes=10", &values, &arena, &error), "from 1 to 9");
    assert_fails_with(parse("passes=1.5", &values, &arena, &error), "whole number");
    assert_fails_with(parse("passes", &values, &arena, &error), "needs a value");
    assert_fails_with(parse("shuffle=maybe", &values, &arena, &error), "true or false");
    assert_fails_with(parse("rule=best", &values, &arena, &error), "vote, average");
    assert_fails_with(parse("label='open", &values, &arena, &error), "never closed");
    fw_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_string_sets_every_kind),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
