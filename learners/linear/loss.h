/* Losses of rows, as functions of their margins. */
#pragma once

#include <stddef.h>

enum { FW_LOSS_BLOCK = 8 };

/* One row with any number of margins, or up to FW_LOSS_BLOCK rows with one each. One margin stands
 * for two classes, and speaks for the second. */
typedef struct {
    size_t rows;
    size_t outputs;
    float *margins;
    float *gradients;             /* of the loss, by each margin */
    float targets[FW_LOSS_BLOCK]; /* a class's number, or the value to regress on */
    float losses[FW_LOSS_BLOCK];
} fw_loss_block;

/* Sets the gradients and the losses. */
typedef void fw_loss_function(fw_loss_block *block);

fw_loss_function fw_logistic_loss;    /* with many classes, softmax cross-entropy */
fw_loss_function fw_one_vs_rest_loss; /* a logistic loss for each class, summed */
fw_loss_function fw_hinge_loss;       /* with many classes, Crammer and Singer's */
fw_loss_function fw_squared_loss;     /* half the squared error */
