/* The CBLAS routines that farrow uses, loaded on demand and held to the calling thread.
 *
 * A BLAS's thread count is a setting of the whole process, which belongs to the host. So it is left
 * alone, and no call is given more than FW_BLAS_BLOCK items: OpenBLAS shares out a level-1 routine
 * only above 10,000. */
#pragma once

#include "core/error.h"

enum { FW_BLAS_BLOCK = 2048 };

typedef struct {
    double (*cblas_ddot)(int size, const double *x, int x_step, const double *y, int y_step);
    void (*cblas_daxpy)(int size, double factor, const double *x, int x_step, double *y,
                        int y_step);
    void (*cblas_dscal)(int size, double factor, double *x, int x_step);
} fw_blas;

[[nodiscard]] bool fw_blas_load(fw_blas *blas, fw_error *error);
