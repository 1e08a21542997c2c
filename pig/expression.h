/* Typed expressions. The parser builds them directly, and each builder checks its operands and
 * inserts Pig's implicit casts. They never change once made. */
#pragma once

#include "pig/dialect.h"

typedef enum {
    FW_EXPR_COLUMN,   /* column `index` of the input */
    FW_EXPR_IDENTITY, /* what tells the input's row from all others */
    FW_EXPR_VARIABLE, /* the tuple that a nested operator is at; `index` numbers it */
    FW_EXPR_CONSTANT, /* `text` */
    FW_EXPR_SCALAR,   /* the one value of `relation` */
    FW_EXPR_FORM,     /* `form` of `operands`, and perhaps `index` */
    FW_EXPR_CALL,     /* `function` of `operands` */
} fw_expr_kind;

typedef struct fw_expr fw_expr;
typedef FW_ARRAY(const fw_expr *) fw_exprs;

typedef struct {
    size_t field;
    bool with_rest; /* and all that follow it in an open tuple */
    bool descending;
} fw_sort_key;
typedef FW_ARRAY(fw_sort_key) fw_sort_keys;

struct fw_expr {
    fw_expr_kind kind;
    const fw_schema *type;
    const char *name; /* of the field that it would make, or nullptr */
    fw_place place;
    size_t size, depth;

    fw_exprs operands;
    fw_form form;
    size_t index;
    fw_text text;
    const fw_function *function;
    struct fw_relation *relation;
    fw_sort_keys sort_keys; /* of a nested ORDER */
    bool spread;            /* an open tuple that stands for its fields, as * and $1.. do */
    bool keeps_names;       /* a tuple whose names reach SQL, for a model that goes by them */
};

#define FW_EXPRS(script, ...)                                                                      \
    fw_exprs_of(script, (const fw_expr *[]){__VA_ARGS__},                                          \
                sizeof((const fw_expr *[]){__VA_ARGS__}) / sizeof(const fw_expr *))

/* ---- Plain nodes (expression.c) ---- */

fw_exprs fw_exprs_of(fw_script *script, const fw_expr *const *items, size_t count);
void fw_exprs_extend(fw_script *script, fw_exprs *list, fw_exprs more);

const fw_expr *fw_expr_make(fw_script *script, fw_expr node);
const fw_expr *fw_expr_form(fw_script *script, fw_form form, const fw_schema *type,
                            fw_exprs operands);
#define FW_FORM(script, form, type, ...)                                                           \
    fw_expr_form(script, form, type, FW_EXPRS(script, __VA_ARGS__))
#define FW_TEST(script, form, ...) FW_FORM(script, form, fw_schema_of(FW_KIND_BOOLEAN), __VA_ARGS__)

const fw_expr *fw_expr_column(fw_script *script, size_t index, fw_field field);
const fw_expr *fw_expr_identity(fw_script *script);
const fw_expr *fw_expr_variable(fw_script *script, const fw_schema *type);
const fw_expr *fw_expr_null(fw_script *script, const fw_schema *type);
const fw_expr *fw_expr_constant(fw_script *script, fw_kind kind, const char *text);
const fw_expr *fw_expr_long(fw_script *script, int64_t value);
const fw_expr *fw_expr_named(fw_script *script, const fw_expr *value, const char *name);

static inline bool fw_expr_is(const fw_expr *expr, fw_form form)
{
    return expr->kind == FW_EXPR_FORM && expr->form == form;
}

static inline bool fw_expr_is_window(const fw_expr *expr)
{
    return expr->kind == FW_EXPR_FORM && expr->form >= FW_FORM_ROW_NUMBER &&
           expr->form <= FW_FORM_NUMBER_WITHIN;
}

/* The column that holds its value, as a kernel is given it. */
static inline const fw_column *fw_expr_shape(fw_script *script, const fw_expr *expr)
{
    return fw_schema_shape(script, expr->type,
                           expr->keeps_names ? FW_NAMES_OF_PIG : FW_NAMES_OF_SQL);
}

static inline bool fw_expr_calls(const fw_expr *expr, const char *pig_name)
{
    return expr->kind == FW_EXPR_CALL && expr->function->pig_name &&
           strcmp(expr->function->pig_name, pig_name) == 0;
}

bool fw_expr_equal(const fw_expr *a, const fw_expr *b);
bool fw_expr_contains(const fw_expr *expr, fw_expr_kind kind);

/* Whether it calls a function that some rows make fail, so that it matters which rows it sees. */
bool fw_expr_may_fail(const fw_expr *expr);

/* A copy in which each node for which `replace` gives another is that other. */
typedef const fw_expr *fw_replacer(fw_script *script, const fw_expr *node, void *context);
const fw_expr *fw_expr_rewrite(fw_script *script, const fw_expr *expr, fw_replacer *replace,
                               void *context);

/* A copy with `value` wherever `leaf` was. */
const fw_expr *fw_expr_substitute(fw_script *script, const fw_expr *expr, const fw_expr *leaf,
                                  const fw_expr *value);

/* ---- Casts and operators (operators.c) ---- */

/* Converts without asking whether Pig would allow it. */
const fw_expr *fw_expr_convert(fw_script *script, const fw_expr *value, const fw_schema *type);

/* A value that the engine holds in a way of its own, brought to Pig's way of holding `type`. */
const fw_expr *fw_expr_from_engine(fw_script *script, const fw_expr *value, const fw_schema *type);

/* A cast that the script writes or declares. */
const fw_expr *fw_expr_cast(fw_script *script, const fw_expr *value, const fw_schema *type);

const fw_expr *fw_expr_condition(fw_script *script, const fw_expr *value);
const fw_expr *fw_expr_arithmetic(fw_script *script, const char *symbol, const fw_expr *left,
                                  const fw_expr *right);
const fw_expr *fw_expr_negate(fw_script *script, const fw_expr *value);
const fw_expr *fw_expr_compare(fw_script *script, fw_form form, const fw_expr *left,
                               const fw_expr *right);
const fw_expr *fw_expr_in(fw_script *script, const fw_expr *value, fw_exprs choices);
const fw_expr *fw_expr_choose(fw_script *script, const fw_expr *condition, const fw_expr *if_true,
                              const fw_expr *if_false);

/* AND or OR of one or more conditions. */
const fw_expr *fw_expr_connect(fw_script *script, fw_form form, fw_exprs conditions);

/* ---- Tuples, bags and maps (containers.c) ---- */

const fw_expr *fw_expr_tuple(fw_script *script, fw_exprs fields);
const fw_expr *fw_expr_bag(fw_script *script, fw_exprs items);
const fw_expr *fw_expr_map(fw_script *script, fw_exprs keys_and_values);
const fw_expr *fw_expr_field(fw_script *script, const fw_expr *tuple, size_t index);

/* The fields first .. last of a tuple; `last` is FW_NOT_FOUND for all that follow. */
fw_exprs fw_expr_range(fw_script *script, const fw_expr *tuple, size_t first, size_t last);
fw_exprs fw_expr_fields(fw_script *script, const fw_expr *tuple);

const fw_expr *fw_expr_lookup(fw_script *script, const fw_expr *map, const fw_expr *key);

/* A map as a bag of (key, value). */
const fw_expr *fw_expr_entries(fw_script *script, const fw_expr *map);

/* The bag of what `tuple` is for each value of `variable` in `bag`. */
const fw_expr *fw_expr_transform(fw_script *script, const fw_expr *bag, const fw_expr *variable,
                                 const fw_expr *tuple);
const fw_expr *fw_expr_order(fw_script *script, const fw_expr *bag, fw_sort_keys keys);

/* The keys as SQL sorts by them, for rows that are `tuple`. */
fw_exprs fw_expr_sort_keys(fw_script *script, const fw_expr *tuple, fw_sort_keys keys);

/* ---- Functions (call.c) ---- */

/* A function with the texts of its DEFINE, or with none. */
typedef struct {
    const char *name;
    fw_words arguments;
} fw_callee;

/* `name` without its Java package, if that is one whose classes farrow stands in for. */
const char *fw_name_without_package(const char *name);

const fw_expr *fw_expr_call(fw_script *script, fw_callee callee, fw_exprs arguments);

/* A call to the row with exactly the types of `arguments`, or nullptr. */
const fw_expr *fw_expr_call_exactly(fw_script *script, const char *name, fw_exprs arguments,
                                    const fw_schema *result);

#define FW_CALL(script, pig_name, ...)                                                             \
    fw_expr_call(script, (fw_callee){.name = (pig_name)}, FW_EXPRS(script, __VA_ARGS__))

/* A draw in [0, 1) for the row, and for `variable` unless that is nullptr. */
const fw_expr *fw_expr_random(fw_script *script, const fw_expr *variable);

/* special_forms.c: a call as a script writes it, which may be to a function in no table. */
const fw_expr *fw_expr_invoke(fw_script *script, fw_callee callee, fw_exprs arguments);
void fw_suggest_special_forms(fw_suggestion *suggestion);

/* Refuses a name that no table has, and says what to do instead. */
[[noreturn]] void fw_reject_unknown(fw_script *script, const char *what, const char *name,
                                    const fw_suggestion *suggestion);
