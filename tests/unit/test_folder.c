/* Folders that appear whole or not at all. */
#include "core/file.h"
#include "storefuncs/folder.h"
#include "tests/unit/harness.h"

#include <glob.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static fw_error error;
static fw_folder place;

static int enter_place(void **state)
{
    (void)state;
    return !fw_folder_open_scratch(&place, &error) || chdir(place.temporary) != 0;
}

static int leave_place(void **state)
{
    (void)state;
    fw_folder_close(&place);
    return 0;
}

static size_t unfinished_count(void)
{
    glob_t found = {};
    glob(".farrow-*", 0, nullptr, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void add_file(const fw_folder *folder, const char *name)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder->temporary, name);
    assert_succeeds(fw_file_write(path, FW_TEXT_LITERAL("x"), &error));
}

static bool exists(const char *path) { return access(path, F_OK) == 0; }

TEST(the_first_of_two_writers_wins)
{
    fw_folder first, second;
    assert_succeeds(fw_folder_open(&first, "out/", &error));
    assert_succeeds(fw_folder_open(&second, "out", &error));
    add_file(&first, "first");
    add_file(&second, "second");
    assert_false(exists("out"));
    assert_succeeds(fw_folder_commit(&first, &error));
    assert_fails_with(fw_folder_commit(&second, &error), "out already exists");
    fw_folder_close(&first);
    fw_folder_close(&second);
    assert_true(exists("out/first") && exists("out/_SUCCESS") && !exists("out/second"));
    assert_int_equal(unfinished_count(), 0);
}

TEST(old_content_stays_until_the_commit_that_replaces_it)
{
    for (int round = 0; round < 2; round++) {
        fw_folder folder;
        assert_succeeds(fw_folder_open_replacing(&folder, "new/kept", &error));
        add_file(&folder, round ? "second" : "first");
        assert_int_equal(exists("new/kept/first"), round);
        assert_succeeds(fw_folder_commit(&folder, &error));
        fw_folder_close(&folder);
    }
    assert_true(exists("new/kept/second") && !exists("new/kept/first"));
}

TEST(what_a_dead_writer_left_is_removed_by_the_next)
{
    fw_folder folder;
    if (fork() == 0) {
        _exit(!fw_folder_open(&folder, "lost", &error));
    }
    wait(nullptr);
    assert_int_equal(unfinished_count(), 1);
    assert_succeeds(fw_folder_open(&folder, "other", &error));
    fw_folder_close(&folder);
    assert_int_equal(unfinished_count(), 0);
    assert_false(exists("lost") || exists("other"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_of_two_writers_wins),
        cmocka_unit_test(old_content_stays_until_the_commit_that_replaces_it),
        cmocka_unit_test(what_a_dead_writer_left_is_removed_by_the_next),
    };
    return cmocka_run_group_tests(tests, enter_place, leave_place);
}
