/* Times calls of the C library.
 *
 *   c_calls train MODEL ROWS.svm            reads the rows, trains one pass, and saves the model
 *   c_calls predict MODEL ROWS.svm          reads the rows, and scores them into an array
 *   c_calls score-texts MODEL TWEETS.tsv    scores one tweet a call, going round, a million times
 */
#include <farrow.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CALLS = 1000000, MOST_TWEETS = 50000, LONGEST_TWEET = 512 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool score_texts(const farrow_model *model, const char *path, double *start,
                        farrow_error *error)
{
    static char tweets[MOST_TWEETS][LONGEST_TWEET];
    size_t count = 0;
    FILE *file = fopen(path, "r");
    while (file && count < MOST_TWEETS && fscanf(file, "%*s %511[^\n]", tweets[count]) == 1) {
        count++;
    }
    farrow_scorer *scorer =
        file && fclose(file) == 0 && count ? farrow_scorer_create(model, nullptr, error) : nullptr;
    bool ok = scorer != nullptr;
    *start = now();
    for (size_t call = 0; ok && call < CALLS; call++) {
        const char *tweet = tweets[call % count];
        farrow_prediction prediction;
        ok = farrow_score_text(scorer, tweet, strlen(tweet), &prediction, error);
    }
    farrow_scorer_destroy(scorer);
    return ok;
}

static bool train(const farrow_batch *batch, const char *path, farrow_error *error)
{
    farrow_model *model = farrow_train(&batch, 1, &(farrow_training){.options = "passes=1"}, error);
    bool ok = model && farrow_model_save(model, path, error);
    farrow_model_destroy(model);
    return ok;
}

/* Scores the rows with the model, or if there is none trains one and saves it. */
static bool use_libsvm(const farrow_model *model, const char *model_path, const char *path,
                       farrow_error *error)
{
    farrow_libsvm data;
    if (!farrow_read_libsvm(path, 0, nullptr, &data, error)) {
        return false;
    }
    int32_t *starts = calloc(data.rows + 1, sizeof *starts);
    for (size_t row = 0; starts && row <= data.rows; row++) {
        starts[row] = (int32_t)data.starts[row];
    }
    farrow_batch *batch = starts ? farrow_batch_create(error) : nullptr;
    bool ok = batch &&
              farrow_batch_add_sparse(batch, nullptr, starts, data.indices, data.values, data.rows,
                                      error) &&
              (model ? farrow_predict(model, &(const farrow_batch *){batch}, 1, nullptr, nullptr,
                                      &(farrow_predictions){.scores = data.labels}, error)
                     : farrow_batch_add_numbers(batch, "label", data.labels, data.rows, error) &&
                           train(batch, model_path, error));
    farrow_batch_destroy(batch);
    free(starts);
    farrow_free(data.labels);
    farrow_free(data.starts);
    farrow_free(data.indices);
    farrow_free(data.values);
    return ok;
}

int main(int argc, char **argv)
{
    farrow_error error = {.message = "usage: c_calls train|predict|score-texts MODEL FILE"};
    double start = now();
    bool trains = argc == 4 && strcmp(argv[1], "train") == 0;
    farrow_model *model = argc == 4 && !trains ? farrow_model_load(argv[2], &error) : nullptr;
    bool ok = (trains || model) &&
              (strcmp(argv[1], "score-texts") == 0 ? score_texts(model, argv[3], &start, &error)
                                                   : use_libsvm(model, argv[2], argv[3], &error));
    if (ok) {
        printf("seconds=%f\n", now() - start);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    farrow_model_destroy(model);
    return !ok;
}
