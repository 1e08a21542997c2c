/* A trained model: its classes, the columns that it reads, and one or more parts that turn those
 * columns into margins. It never changes once built, so threads may share it. */
#pragma once

#include "core/column.h"
#include "core/dictionary.h"
#include "core/wire.h"

/* How an ensemble's members make one prediction. */
typedef enum {
    FW_COMBINE_DEFAULT,     /* in training, by probability; in scoring, the model's own rule */
    FW_COMBINE_VOTE,        /* ties go to the higher mean probability */
    FW_COMBINE_PROBABILITY, /* the mean, with members weighted by the rows that they learned from */
    FW_COMBINE_AVERAGE,     /* the mean margin; training folds the members into one */
} fw_combine;

extern const char *const fw_combine_names[]; /* by fw_combine, then nullptr */

/* A rule by its name; "" is FW_COMBINE_DEFAULT. */
[[nodiscard]] bool fw_parse_combine(fw_text name, fw_combine *combine, fw_error *error);

enum { FW_MAX_MEMBERS = 4096 };

/* The weight of a member that saw no rows. Weights are divided by their sum, so none is 0. */
static constexpr double FW_IDLE_WEIGHT = 1e-30;

typedef enum {
    FW_LINK_LOGISTIC,    /* two classes: a sigmoid of one margin; more: a softmax */
    FW_LINK_ONE_VS_REST, /* a sigmoid a class, divided by their sum */
    FW_LINK_MARGIN,      /* the greatest margin wins, and there are no probabilities */
    FW_LINK_IDENTITY,    /* regression */
} fw_link;

/* Rows to score: one column for each of the model's `inputs`, in that order. */
typedef struct {
    const fw_column *const *columns;
    size_t first;
    size_t count;
} fw_inputs;

typedef struct fw_model fw_model;
typedef struct fw_part fw_part;

/* A kind of predictor: linear weights, or trees. learners/model_file.c lists them. */
typedef struct {
    const char *name;
    /* Writes margins[row][member][output]. *scratch is the calling thread's, at first nullptr. */
    bool (*margins)(const fw_part *part, fw_inputs inputs, void **scratch, float *margins,
                    fw_error *error);
    void (*free_scratch)(void *scratch);
    void (*encode)(const fw_part *part, fw_buffer *out);
    /* Sets part->body, trusting nothing in `in`. The part's other fields are set already. */
    bool (*decode)(fw_part *part, fw_decoder *in, fw_error *error);
    void (*free_body)(void *body);
    /* Bytes in memory; nullptr where that is about the size of the encoding. */
    size_t (*footprint)(const fw_part *part);
} fw_family;

/* Members that were trained together, and share their features and classes. */
struct fw_part {
    const fw_family *family;
    void *body;
    fw_link link;
    size_t member_count;
    double *member_weights;
    size_t class_count; /* 0 for regression */
    uint32_t *classes;  /* the model's number for each class of this part */
    size_t input_count;
    uint32_t *inputs; /* the model's number for each column that this part reads */
};

/* Margins a member: one for regression, one for two classes (the second's), else one a class. */
static inline size_t fw_output_count(size_t class_count)
{
    return class_count > 2 ? class_count : 1;
}

struct fw_model {
    fw_dictionary classes; /* empty for regression; with two, the second is the positive one */
    bool positive_named;   /* by the user, or by labels that are numbers or booleans */
    fw_dictionary inputs;  /* column names; the name of an unnamed input is "" */
    char *label_name;
    fw_combine combine;
    size_t part_count;
    fw_part *parts;
    fw_buffer notes; /* what training saw and chose, as "name\tvalue\n" lines */
};

/* An empty model, for a learner or an importer to fill. */
[[nodiscard]] fw_model *fw_model_create(fw_error *error);

/* Adds a part of equal members, over all the model's present classes and inputs. The model owns
 * `body` from here on, even if this fails. */
[[nodiscard]] fw_part *fw_model_add_part(fw_model *model, const fw_family *family, void *body,
                                         fw_link link, size_t member_count, fw_error *error);

void fw_model_drop_last_part(fw_model *model);
void fw_model_add_note(fw_model *model, const char *name, const char *format, ...) FW_PRINTF(3);

/* The value of the first note of this name; its `data` is nullptr if there is none. */
fw_text fw_model_note(const fw_model *model, const char *name);

size_t fw_model_member_count(const fw_model *model);
double fw_model_total_weight(const fw_model *model); /* of all its members */
size_t fw_model_footprint(const fw_model *model);    /* about the bytes that it holds */
void fw_model_destroy(fw_model *model);

/* The file is described in docs/model-format.md. Decoding also takes the formats that farrow
 * imports. */
[[nodiscard]] bool fw_model_encode(const fw_model *model, fw_buffer *out, fw_error *error);
[[nodiscard]] fw_model *fw_model_decode(fw_text bytes, fw_error *error);

/* `path` is a model file, or a folder of them, which are merged in the order of their names. */
[[nodiscard]] fw_model *fw_model_load(const char *path, fw_error *error);
[[nodiscard]] bool fw_model_save(const fw_model *model, const char *path, fw_error *error);

/* An ensemble of copies of the models, which may differ in features, classes and family. With
 * FW_COMBINE_AVERAGE, linear models that have the same features and classes fold into one. */
[[nodiscard]] fw_model *fw_model_merge(const fw_model *const *models, size_t count,
                                       fw_combine combine, fw_error *error);
