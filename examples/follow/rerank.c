/* Re-ranks one member's list at request time, after they have followed an account.
 *
 *   rerank trees.model one_list.tsv
 *
 * The file stands for a feature store: a header, then a row of numbers for each candidate. */
#include <farrow.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_COLUMNS = 32, MOST_ROWS = 1000, SHOWN = 10, TRIALS = 1001 };

typedef struct {
    size_t column_count, row_count;
    char names[MOST_COLUMNS][64];
    double values[MOST_COLUMNS][MOST_ROWS];
} table;

typedef struct {
    double entity, score;
} offer;

static bool read_table(FILE *file, table *list)
{
    char line[4096];
    char *name = fgets(line, sizeof line, file) ? strtok(line, "\t\n") : NULL;
    for (; name && list->column_count < MOST_COLUMNS; name = strtok(NULL, "\t\n")) {
        snprintf(list->names[list->column_count++], sizeof list->names[0], "%s", name);
    }
    for (; list->row_count < MOST_ROWS && fgets(line, sizeof line, file); list->row_count++) {
        char *rest = line;
        for (size_t column = 0; column < list->column_count; column++) {
            list->values[column][list->row_count] = strtod(rest, &rest);
        }
    }
    return list->row_count > 0 && feof(file);
}

static double *column_of(table *list, const char *name)
{
    for (size_t column = 0; column < list->column_count; column++) {
        if (strcmp(list->names[column], name) == 0) {
            return list->values[column];
        }
    }
    fprintf(stderr, "the list has no column %s\n", name);
    exit(EXIT_FAILURE);
}

/* The fresh context: what features.sql would compute if it knew of the new follow. */
static void add_new_follow(table *list)
{
    const double *cosine = column_of(list, "cosine_with_new_follow");
    double *similarity = column_of(list, "similarity"), *closest = column_of(list, "closest");
    double *follows = column_of(list, "follows"), *log_follows = column_of(list, "log_follows");
    for (size_t row = 0; row < list->row_count; row++) {
        similarity[row] += cosine[row];
        closest[row] = fmax(closest[row], cosine[row]);
        log_follows[row] = log(1 + ++follows[row]);
    }
}

static int best_first(const void *first, const void *second)
{
    const offer *a = first, *b = second;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score)
                                : (a->entity > b->entity) - (a->entity < b->entity);
}

/* One request. Columns that the model does not read are ignored. */
static bool rerank(const farrow_model *model, table *list, offer *offers, farrow_error *error)
{
    add_new_follow(list);
    farrow_batch *batch = farrow_batch_create(error);
    bool ok = batch != NULL;
    for (size_t i = 0; ok && i < list->column_count; i++) {
        ok = farrow_batch_add_numbers(batch, list->names[i], list->values[i], list->row_count,
                                      error);
    }
    double scores[MOST_ROWS];
    ok = ok && farrow_predict(model, (const farrow_batch *[]){batch}, 1, "threads=1", NULL,
                              &(farrow_predictions){.scores = scores}, error);
    farrow_batch_destroy(batch);
    const double *entities = column_of(list, "entity");
    for (size_t row = 0; ok && row < list->row_count; row++) {
        offers[row] = (offer){entities[row], scores[row]};
    }
    qsort(offers, list->row_count, sizeof *offers, best_first);
    return ok;
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static int least_first(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    static table stored, list;
    static offer offers[MOST_ROWS];
    static double times[TRIALS];
    FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
    bool has_list = file && read_table(file, &stored);
    if (file) {
        fclose(file);
    }
    if (!has_list) {
        fprintf(stderr, "usage: rerank MODEL LIST.tsv, with 1 to %d candidates\n", MOST_ROWS - 1);
        return EXIT_FAILURE;
    }
    farrow_error error;
    farrow_model *model = farrow_model_load(argv[1], &error);
    bool ok = model != NULL;
    for (size_t trial = 0; ok && trial < TRIALS; trial++) {
        list = stored;
        double start = microseconds();
        ok = rerank(model, &list, offers, &error);
        times[trial] = microseconds() - start;
    }
    farrow_model_destroy(model);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    for (size_t rank = 0; rank < SHOWN && rank < list.row_count; rank++) {
        printf("%.0f\t%.6f\n", offers[rank].entity, offers[rank].score);
    }
    qsort(times, TRIALS, sizeof *times, least_first);
    printf("%zu candidates, median seconds=%.6f and 99th percentile %.6f\n", list.row_count,
           1e-6 * times[TRIALS / 2], 1e-6 * times[TRIALS * 99 / 100]);
    return EXIT_SUCCESS;
}
