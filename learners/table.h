/* The table of learners. A row is a `--learner`, a Pig store function and a SQL option, and stands
 * for the `fw_learner` called fw_NAME_learner. Help joins the names as "first, next or last". */
#pragma once

#define FW_LEARNERS(FIRST, NEXT, LAST)                                                             \
    FIRST(logistic) /* the default */                                                              \
    NEXT(linear)                                                                                   \
    NEXT(pegasos)                                                                                  \
    NEXT(ftrl)                                                                                     \
    NEXT(lbfgs)                                                                                    \
    NEXT(boosted_trees)                                                                            \
    LAST(random_forest)
