/* Losses of one row, as functions of its margins. */
#pragma once

#include <stddef.h>

/* Returns the loss, and writes its derivative by each margin. `target` is a class's number, or the
 * value to regress on. One margin stands for two classes, and speaks for the second. */
typedef float fw_loss_function(const float *margins, size_t count, float target, float *gradient);

fw_loss_function fw_logistic_loss;    /* with many classes, softmax cross-entropy */
fw_loss_function fw_one_vs_rest_loss; /* a logistic loss for each class, summed */
fw_loss_function fw_hinge_loss;       /* with many classes, Crammer and Singer's */
fw_loss_function fw_squared_loss;     /* half the squared error */
