/* The FILTERs and FOREACHes that follow a LOAD, as instructions to run on each batch that the
 * loader makes. The rows that they drop never reach an engine, and a STORE or DUMP that needs
 * nothing more starts none. engines/direct/ runs them.
 *
 * Each instruction makes one column out of earlier ones. A FILTER changes which rows there are, so
 * a column from before it is only read after it through a KEEP. */
#pragma once

#include "core/dictionary.h"
#include "udf/function.h"

typedef enum {
    FW_DO_INPUT,    /* the loader's column `index` */
    FW_DO_POSITION, /* of each row in the input */
    FW_DO_CONSTANT, /* `text` as the type, or null where it has no data */
    FW_DO_CALL,     /* `function` of the operands */
    FW_DO_WIDEN,    /* a number as a wider one */
    FW_DO_AND,
    FW_DO_OR,
    FW_DO_NOT,
    FW_DO_IS_NULL,
    FW_DO_COMPARE, /* `index` has the FW_IF_ bits of the outcomes that make it true */
    FW_DO_CHOOSE,  /* condition, if true, if false; null if it is null */
    FW_DO_TUPLE,
    FW_DO_FIELD,  /* `index` of a tuple, or null past its end */
    FW_DO_LOOKUP, /* map, key */
    FW_DO_FILTER, /* condition */
    FW_DO_KEEP,   /* a column, and the FILTER whose rows to keep of it */
} fw_operation;

enum { FW_IF_LESS = 1, FW_IF_EQUAL = 2, FW_IF_GREATER = 4 };

typedef struct {
    fw_operation operation;
    const fw_column *shape;
    struct {
        size_t *items;
        size_t count;
    } operands; /* the numbers of earlier instructions */
    size_t index;
    fw_text text;
    const fw_function *function;
    const char *place; /* of a call: "script.pig:3" */
} fw_instruction;

typedef struct {
    struct {
        fw_instruction *items;
        size_t count;
    } instructions;
    struct {
        size_t *items;
        size_t count;
    } outputs; /* an instruction for each column, or FW_NOT_FOUND for one that nothing reads */
    bool drops_rows;
    /* How many instructions lead up to and include a first FILTER that needs only a row's position,
     * as a SAMPLE does, and so can be run before the row is parsed. 0 if there is none. */
    size_t sieve_length;
} fw_program;
