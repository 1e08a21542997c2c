/* The public interface, as a C program uses it. */
#include "tests/unit/harness.h"

#include <farrow.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

enum { ROWS = 6000, THREADS = 4 };

typedef struct {
    char room[ROWS][32];
    const char *texts[ROWS];
    const char *labels[ROWS];
    farrow_model *model;
    double scores[ROWS];
} reviews;

static farrow_batch *batch_of(const reviews *data, size_t first, size_t count)
{
    farrow_error error;
    farrow_batch *batch = farrow_batch_create(&error);
    assert_succeeds(
        batch &&
        farrow_batch_add_texts(batch, "label", data->labels + first, nullptr, count, &error) &&
        farrow_batch_add_texts(batch, nullptr, data->texts + first, nullptr, count, &error));
    return batch;
}

static int set_up(void **state)
{
    static reviews data;
    for (size_t row = 0; row < ROWS; row++) {
        data.labels[row] = row % 3 ? "1" : "-1";
        snprintf(data.room[row], sizeof data.room[row], "%s film %zu", row % 3 ? "great" : "awful",
                 row % 97);
        data.texts[row] = data.room[row];
    }
    farrow_error error;
    farrow_batch *batch = batch_of(&data, 0, ROWS);
    const farrow_batch *batches[] = {batch};
    data.model =
        farrow_train(batches, 1, &(farrow_training){.options = "passes=1 bits=12"}, &error);
    assert_succeeds(data.model &&
                    farrow_predict(data.model, batches, 1, "threads=2", nullptr,
                                   &(farrow_predictions){.scores = data.scores}, &error));
    farrow_batch_destroy(batch);
    *state = &data;
    return 0;
}

static int tear_down(void **state)
{
    farrow_model_destroy(((reviews *)*state)->model);
    return 0;
}

static void assert_same_bytes(const farrow_model *a, const farrow_model *b)
{
    farrow_error error;
    size_t sizes[2];
    void *bytes[] = {farrow_model_encode(a, &sizes[0], &error),
                     farrow_model_encode(b, &sizes[1], &error)};
    assert_succeeds(bytes[0] && bytes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    farrow_free(bytes[0]);
    farrow_free(bytes[1]);
}

TEST(cuts_and_threads_do_not_show_in_the_model)
{
    const reviews *data = *state;
    farrow_error error;
    farrow_batch *batches[] = {batch_of(data, 0, 1), batch_of(data, 1, 0),
                               batch_of(data, 1, ROWS - 1)};
    farrow_model *model =
        farrow_train((const farrow_batch *const *)batches, 3,
                     &(farrow_training){.options = "passes=1 bits=12 threads=3"}, &error);
    assert_succeeds(model);
    assert_same_bytes(model, data->model);
    farrow_model_destroy(model);
    for (size_t i = 0; i < FW_COUNT(batches); i++) {
        farrow_batch_destroy(batches[i]);
    }
}

TEST(the_order_of_batches_does_not_show_through_a_spool)
{
    farrow_error error;
    farrow_batch *halves[] = {batch_of(*state, 0, 1000), batch_of(*state, 1000, 2000)};
    farrow_model *models[2];
    farrow_spool *spool = farrow_spool_create(false, &error);
    assert_fails_with(farrow_spool_train(spool, nullptr, &error), "no rows");
    for (size_t i = 0; i < 2; i++) {
        assert_succeeds(farrow_spool_add(spool, halves[i], &error) &&
                        farrow_spool_add(spool, halves[1 - i], &error));
        models[i] =
            farrow_spool_train(spool, &(farrow_training){.options = "passes=1 bits=12"}, &error);
        assert_succeeds(models[i]);
    }
    assert_same_bytes(models[0], models[1]);
    farrow_spool_destroy(spool);
    for (size_t i = 0; i < 2; i++) {
        farrow_model_destroy(models[i]);
        farrow_batch_destroy(halves[i]);
    }
}

/* Returns `argument` if every row gets its label, and the score that it got in a batch. */
static void *score_one_by_one(void *argument)
{
    const reviews *data = argument;
    farrow_error error;
    farrow_prediction made;
    farrow_scorer *scorer = farrow_scorer_create(data->model, nullptr, &error);
    bool ok = scorer != nullptr;
    for (size_t row = 0; ok && row < ROWS; row++) {
        ok = farrow_score_text(scorer, data->texts[row], strlen(data->texts[row]), &made, &error) &&
             strcmp(made.label, data->labels[row]) == 0 && made.score == data->scores[row] &&
             made.probabilities[1] == made.score;
    }
    ok = ok && farrow_score_text(scorer, nullptr, 0, &made, &error) && !made.label &&
         isnan(made.score);
    farrow_scorer_destroy(scorer);
    return ok ? argument : nullptr;
}

TEST(threads_share_a_model)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], nullptr, score_one_by_one, *state), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        void *outcome;
        pthread_join(threads[i], &outcome);
        assert_non_null(outcome);
    }
}

TEST(a_sparse_row_scores_alike_alone_and_in_its_batch)
{
    const int32_t starts[] = {0, 2, 3, 5, 6};
    const int32_t indices[] = {1, 3, 2, 1, 4, 2};
    const float values[] = {1, 0.5F, 1, 2, 1, 3};
    const double labels[] = {1, 0, 1, 0};
    farrow_error error;
    farrow_batch *batch = farrow_batch_create(&error);
    assert_succeeds(farrow_batch_add_sparse(batch, nullptr, starts, indices, values, 4, &error) &&
                    farrow_batch_add_numbers(batch, "label", labels, 4, &error));
    farrow_model *model = farrow_train((const farrow_batch *[]){batch}, 1, nullptr, &error);
    farrow_scorer *scorer = model ? farrow_scorer_create(model, nullptr, &error) : nullptr;
    assert_succeeds(scorer);
    farrow_prediction alone, within;
    for (size_t row = 0; row < 4; row++) {
        assert_succeeds(farrow_score_sparse(scorer, indices + starts[row], values + starts[row],
                                            (size_t)(starts[row + 1] - starts[row]), &alone,
                                            &error) &&
                        farrow_score_row(scorer, batch, row, &within, &error));
        assert_true(alone.score == within.score);
        assert_int_equal(farrow_model_find_class(model, alone.label), (int)labels[row]);
    }
    assert_fails_with(farrow_score_row(scorer, batch, 4, &within, &error), "no row 4");
    farrow_scorer_destroy(scorer);
    farrow_model_destroy(model);
    farrow_batch_destroy(batch);
}

static bool refuse(void *context, const char *stage, double fraction)
{
    (void)context, (void)stage, (void)fraction;
    return false;
}

TEST(failures_are_reported_and_leave_the_batch_whole)
{
    const reviews *data = *state;
    farrow_error error;
    farrow_batch *batch = batch_of(data, 0, 10);
    const farrow_batch *batches[] = {batch};
    assert_fails_with(farrow_batch_add_texts(batch, "label", data->texts, nullptr, 10, &error),
                      "two columns");
    assert_fails_with(farrow_batch_add_numbers(batch, "x", data->scores, 9, &error), "has 9 rows");
    assert_fails_with(
        farrow_batch_add_sparse(batch, "x", (int32_t[]){2, 1}, nullptr, nullptr, 1, &error),
        "must rise");
    assert_int_equal(farrow_batch_rows(batch), 10);
    assert_fails_with(farrow_train(batches, 1, &(farrow_training){.options = "pases=1"}, &error),
                      "unknown option 'pases'");
    assert_int_equal(error.status, FARROW_BAD_USAGE);
    assert_null(farrow_train(batches, 1, &(farrow_training){.progress.report = refuse}, &error));
    assert_int_equal(error.status, FARROW_CANCELLED);
    assert_fails_with(farrow_scorer_create(data->model, "best", &error), "vote");
    assert_null(farrow_model_decode("junk", 4, &error));
    assert_int_equal(error.status, FARROW_BAD_INPUT);
    farrow_batch_destroy(batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_and_threads_do_not_show_in_the_model),
        cmocka_unit_test(the_order_of_batches_does_not_show_through_a_spool),
        cmocka_unit_test(threads_share_a_model),
        cmocka_unit_test(a_sparse_row_scores_alike_alone_and_in_its_batch),
        cmocka_unit_test(failures_are_reported_and_leave_the_batch_whole),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
