/* Trains on four sentences, then scores its arguments.
 *   cc sentiment.c $(pkg-config --cflags --libs farrow) -o sentiment && ./sentiment "great fun" */
#include <farrow.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *texts[] = {"great film", "great fun", "awful plot", "awful and dull"};
    const char *labels[] = {"good", "good", "bad", "bad"};
    farrow_error error;
    farrow_batch *batch = farrow_batch_create(&error);
    bool ok = batch && farrow_batch_add_texts(batch, "label", labels, NULL, 4, &error) &&
              farrow_batch_add_texts(batch, NULL, texts, NULL, 4, &error);
    const farrow_batch *batches[] = {batch};
    farrow_model *model = ok ? farrow_train(batches, 1, NULL, &error) : NULL;
    farrow_scorer *scorer = model ? farrow_scorer_create(model, NULL, &error) : NULL;
    ok = scorer != NULL;
    for (int i = 1; ok && i < argc; i++) {
        farrow_prediction prediction;
        ok = farrow_score_text(scorer, argv[i], strlen(argv[i]), &prediction, &error) &&
             printf("%s\t%.3f\n", prediction.label, prediction.confidence);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    farrow_scorer_destroy(scorer);
    farrow_model_destroy(model);
    farrow_batch_destroy(batch);
    return !ok;
}
