/* Usage: one_row MODEL TWEETS.tsv
 * Times a million calls of farrow_score_text, going round the file's tweets. */
#include <farrow.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { CALLS = 1000000, MOST_TWEETS = 50000, LONGEST_TWEET = 512 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int argc, char **argv)
{
    static char tweets[MOST_TWEETS][LONGEST_TWEET];
    size_t count = 0;
    FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
    while (file && count < MOST_TWEETS && fscanf(file, "%*s %511[^\n]", tweets[count]) == 1) {
        count++;
    }
    farrow_error error = {.message = "usage: one_row MODEL TWEETS.tsv"};
    farrow_model *model =
        file && fclose(file) == 0 && count ? farrow_model_load(argv[1], &error) : NULL;
    farrow_scorer *scorer = model ? farrow_scorer_create(model, NULL, &error) : NULL;
    bool ok = scorer != NULL;
    double start = now();
    for (size_t call = 0; ok && call < CALLS; call++) {
        const char *tweet = tweets[call % count];
        farrow_prediction prediction;
        ok = farrow_score_text(scorer, tweet, strlen(tweet), &prediction, &error);
    }
    if (ok) {
        printf("seconds=%f\n", now() - start);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    farrow_scorer_destroy(scorer);
    farrow_model_destroy(model);
    return !ok;
}
