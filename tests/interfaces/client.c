/* The C side of test_one_answer.py.
 *
 *   client train MODEL < lines of "label<TAB>text"
 *   client score MODEL < the same */
#include <farrow.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 1000 };

static bool train(const char *path, const char **labels, const char **texts, size_t rows,
                  farrow_error *error)
{
    farrow_batch *batch = farrow_batch_create(error);
    bool ok = batch && farrow_batch_add_texts(batch, "label", labels, NULL, rows, error) &&
              farrow_batch_add_texts(batch, NULL, texts, NULL, rows, error);
    farrow_model *model = ok ? farrow_train((const farrow_batch *[]){batch}, 1, NULL, error) : NULL;
    ok = model && farrow_model_save(model, path, error);
    farrow_model_destroy(model);
    farrow_batch_destroy(batch);
    return ok;
}

static bool score(const char *path, const char **texts, size_t rows, farrow_error *error)
{
    farrow_model *model = farrow_model_load(path, error);
    farrow_scorer *scorer = model ? farrow_scorer_create(model, NULL, error) : NULL;
    bool ok = scorer != NULL;
    for (size_t row = 0; ok && row < rows; row++) {
        farrow_prediction made;
        ok = farrow_score_text(scorer, texts[row], strlen(texts[row]), &made, error) &&
             printf("%s\t%.17g\t%.17g\n", made.label, made.confidence, made.score);
    }
    farrow_scorer_destroy(scorer);
    farrow_model_destroy(model);
    return ok;
}

int main(int argc, char **argv)
{
    static char lines[MOST_ROWS][256];
    static const char *labels[MOST_ROWS], *texts[MOST_ROWS];
    size_t rows = 0;
    for (; rows < MOST_ROWS && fgets(lines[rows], sizeof lines[rows], stdin); rows++) {
        labels[rows] = strtok(lines[rows], "\t");
        texts[rows] = strtok(NULL, "\n");
    }
    farrow_error error = {.message = "usage: client train|score MODEL"};
    bool ok =
        argc == 3 && (strcmp(argv[1], "train") == 0 ? train(argv[2], labels, texts, rows, &error)
                                                    : score(argv[2], texts, rows, &error));
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    return !ok;
}
