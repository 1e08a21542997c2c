/* Casts, arithmetic and comparisons, typed as Pig's TypeCheckingExpVisitor does: a bytearray takes
 * the type of the other operand, and numbers widen. */
#include "pig/expression.h"

static const fw_expr *convert_each(fw_script *script, const fw_expr *value, const fw_schema *type)
{
    fw_exprs operands = {};
    for (size_t i = 0; i < value->operands.count; i++) {
        const fw_schema *wanted = type->item ? type->item : type->fields.items[i].type;
        FW_ADD(script, operands, fw_expr_convert(script, value->operands.items[i], wanted));
    }
    return fw_expr_form(script, value->form, type, operands);
}

/* Conversions that need no kernel, so that the engine can see through them; or nullptr. */
static const fw_expr *convert_in_sql(fw_script *script, const fw_expr *value, const fw_schema *type)
{
    fw_kind from = value->type->kind;
    if (fw_expr_is(value, FW_FORM_NULL)) {
        return fw_expr_null(script, type);
    }
    if (from >= FW_KIND_INT && from < type->kind && type->kind <= FW_KIND_DOUBLE) {
        return FW_FORM(script, FW_FORM_CAST, type, value);
    }
    if (value->kind == FW_EXPR_CONSTANT && from == FW_KIND_CHARARRAY &&
        fw_schema_is_untyped(type)) {
        return fw_expr_make(script,
                            (fw_expr){.kind = value->kind, .text = value->text, .type = type});
    }

    bool spelled_out =
        (fw_expr_is(value, FW_FORM_TUPLE) && value->operands.count == type->fields.count) ||
        (fw_expr_is(value, FW_FORM_LIST) && from == FW_KIND_BAG) ||
        fw_expr_is(value, FW_FORM_EMPTY_MAP);
    return spelled_out && from == type->kind ? convert_each(script, value, type) : nullptr;
}

const fw_expr *fw_expr_convert(fw_script *script, const fw_expr *value, const fw_schema *type)
{
    if (value->type == type) {
        return value;
    }
    if (fw_schema_same(value->type, type)) {
        fw_expr *renamed = FW_NEW(script, fw_expr, *value);
        renamed->type = type;
        return renamed;
    }
    const fw_expr *converted = convert_in_sql(script, value, type);
    if (!converted) {
        converted = fw_expr_call_exactly(script, "(cast)", FW_EXPRS(script, value), type);
    }
    return fw_expr_named(script, converted, value->name);
}

const fw_expr *fw_expr_from_engine(fw_script *script, const fw_expr *value, const fw_schema *type)
{
    const fw_expr *converted = FW_FORM(script, FW_FORM_CAST, type, value);
    if (fw_schema_is_nested(type)) {
        converted = fw_expr_call_exactly(script, "(cast)", FW_EXPRS(script, value), type);
    } else if (type->kind == FW_KIND_DATETIME) {
        converted = FW_FORM(script, FW_FORM_MILLISECONDS, type, converted);
    }
    return fw_expr_named(script, converted, value->name);
}

static bool can_cast(const fw_schema *from, const fw_schema *to)
{
    if (fw_schema_is_untyped(from) || fw_schema_is_untyped(to)) {
        return true;
    }
    if (!fw_schema_is_nested(from) || !fw_schema_is_nested(to)) {
        return !fw_schema_is_nested(from) && !fw_schema_is_nested(to);
    }
    if (from->kind != to->kind) {
        return false;
    }
    if (from->item) {
        return can_cast(from->item, to->item);
    }
    if (fw_schema_is_open(from) || fw_schema_is_open(to)) {
        return true;
    }
    bool fits = from->fields.count == to->fields.count;
    for (size_t i = 0; fits && i < to->fields.count; i++) {
        fits = can_cast(from->fields.items[i].type, to->fields.items[i].type);
    }
    return fits;
}

const fw_expr *fw_expr_cast(fw_script *script, const fw_expr *value, const fw_schema *type)
{
    if (!can_cast(value->type, type)) {
        fw_reject(script, "cannot cast %s to %s", fw_schema_text(script, value->type),
                  fw_schema_text(script, type));
    }
    return fw_expr_convert(script, value, fw_schema_declare(script, type, value->type));
}

const fw_expr *fw_expr_condition(fw_script *script, const fw_expr *value)
{
    if (value->type->kind > FW_KIND_BOOLEAN) {
        script->place = value->place;
        fw_reject(script, "a condition must be a boolean, but this is %s",
                  fw_schema_text(script, value->type));
    }
    return fw_expr_convert(script, value, fw_schema_of(FW_KIND_BOOLEAN));
}

[[noreturn]] static void reject_operands(fw_script *script, const char *symbol, const fw_expr *left,
                                         const fw_expr *right)
{
    fw_reject(script, "%s cannot take %s and %s", symbol, fw_schema_text(script, left->type),
              fw_schema_text(script, right->type));
}

const fw_expr *fw_expr_arithmetic(fw_script *script, const char *symbol, const fw_expr *left,
                                  const fw_expr *right)
{
    const fw_schema *type = fw_schema_unify(script, left->type, right->type);
    bool remainder = *symbol == '%';
    if (type && fw_schema_is_untyped(type)) {
        type = fw_schema_of(remainder ? FW_KIND_INT : FW_KIND_DOUBLE);
    }
    const fw_expr *result = nullptr;
    if (type && fw_schema_is_number(type)) {
        fw_exprs operands = {};
        FW_ADD(script, operands, fw_expr_convert(script, left, type));
        FW_ADD(script, operands, fw_expr_convert(script, right, type));
        result = fw_expr_call_exactly(script, symbol, operands, type);
    }
    if (!result) {
        reject_operands(script, symbol, left, right);
    }
    return result;
}

const fw_expr *fw_expr_negate(fw_script *script, const fw_expr *value)
{
    const fw_schema *type =
        fw_schema_is_untyped(value->type) ? fw_schema_of(FW_KIND_DOUBLE) : value->type;
    const fw_expr *operand = fw_expr_convert(script, value, type);
    const fw_expr *result =
        fw_expr_call_exactly(script, "(negate)", FW_EXPRS(script, operand), type);
    if (!result) {
        fw_reject(script, "- cannot take %s", fw_schema_text(script, type));
    }
    return result;
}

static bool is_text_constant(const fw_expr *expr)
{
    return expr->kind == FW_EXPR_CONSTANT && expr->type->kind == FW_KIND_CHARARRAY;
}

/* The type in which two values are compared, or nullptr. */
static const fw_schema *common_type(fw_script *script, fw_form form, const fw_expr *left,
                                    const fw_expr *right)
{
    bool equality = form == FW_FORM_EQUAL || form == FW_FORM_NOT_EQUAL;
    if (equality && fw_schema_is_untyped(left->type) && is_text_constant(right)) {
        return left->type; /* the same answer, without decoding every row */
    }
    const fw_schema *type = fw_schema_unify(script, left->type, right->type);
    bool ordered = type && type->kind != FW_KIND_BOOLEAN && !fw_schema_is_nested(type);
    return ordered || (type && equality && type->kind != FW_KIND_BAG) ? type : nullptr;
}

static bool is_nonzero_constant(const fw_expr *expr)
{
    double value;
    return expr->kind == FW_EXPR_CONSTANT && fw_parse_double(expr->text, &value) &&
           (float)value != 0;
}

static const char *comparison_symbol(fw_form form)
{
    return (const char *[]){"==", "!=", "<", "<=", ">", ">="}[form - FW_FORM_EQUAL];
}

static const fw_expr *beside(fw_script *script, const fw_expr *value, const fw_expr *other)
{
    fw_kind kind = value->type->kind;
    bool respelled = other->type == &fw_label_schema && value->type != other->type &&
                     (kind == FW_KIND_BYTEARRAY || kind == FW_KIND_CHARARRAY);
    return respelled ? fw_expr_call_exactly(script, "(label)", FW_EXPRS(script, value), other->type)
                     : value;
}

const fw_expr *fw_expr_compare(fw_script *script, fw_form form, const fw_expr *left,
                               const fw_expr *right)
{
    left = beside(script, left, right);
    right = beside(script, right, left);
    const fw_schema *type = common_type(script, form, left, right);
    if (!type) {
        reject_operands(script, comparison_symbol(form), left, right);
    }
    const fw_schema *boolean = fw_schema_of(FW_KIND_BOOLEAN);
    fw_exprs operands = {};
    FW_ADD(script, operands, fw_expr_convert(script, left, type));
    FW_ADD(script, operands, fw_expr_convert(script, right, type));
    for (size_t i = 0; type->kind == FW_KIND_MAP && i < operands.count; i++) {
        fw_sort_keys by_key = {fw_new(script, 1, sizeof(fw_sort_key)),
                               1}; /* the order of entries does not count */
        operands.items[i] =
            fw_expr_order(script, fw_expr_entries(script, operands.items[i]), by_key);
    }
    /* Pig's reals differ from SQL's only about zero, and SQL's comparisons reach into files. */
    bool plain = (type->kind == FW_KIND_FLOAT || type->kind == FW_KIND_DOUBLE) &&
                 (is_nonzero_constant(left) || is_nonzero_constant(right));
    const fw_expr *special =
        plain ? nullptr : fw_expr_call_exactly(script, comparison_symbol(form), operands, boolean);
    if (!special && fw_schema_is_number(type) && type->kind > FW_KIND_DOUBLE) {
        reject_operands(script, comparison_symbol(form), left, right);
    }
    return special ? special : fw_expr_form(script, form, boolean, operands);
}

const fw_expr *fw_expr_connect(fw_script *script, fw_form form, fw_exprs conditions)
{
    if (conditions.count == 1) {
        return fw_expr_condition(script, conditions.items[0]);
    }
    size_t half = conditions.count / 2; /* a balanced tree, so that a long list is not deep */
    const fw_expr *left = fw_expr_connect(script, form, (fw_exprs){conditions.items, half});
    const fw_expr *right =
        fw_expr_connect(script, form, (fw_exprs){conditions.items + half, conditions.count - half});
    if (fw_expr_may_fail(right)) { /* as in Pig, it is not reached once the left has decided */
        const fw_expr *open = form == FW_FORM_AND ? left : FW_TEST(script, FW_FORM_NOT, left);
        open = FW_TEST(script, FW_FORM_COALESCE, open,
                       fw_expr_constant(script, FW_KIND_BOOLEAN, "true"));
        right = FW_TEST(script, FW_FORM_WHEN, open, right);
    }
    return FW_TEST(script, form, left, right);
}

const fw_expr *fw_expr_in(fw_script *script, const fw_expr *value, fw_exprs choices)
{
    fw_exprs tests = {};
    fw_exprs converted = {};
    bool alike = true;
    for (size_t i = 0; i < choices.count; i++) {
        const fw_expr *test = fw_expr_compare(script, FW_FORM_EQUAL, value, choices.items[i]);
        FW_ADD(script, tests, test);
        FW_ADD(script, converted, test->operands.items[1]);
        alike &= fw_expr_is(test, FW_FORM_EQUAL) &&
                 fw_schema_same(converted.items[0]->type, converted.items[i]->type);
    }
    if (!alike || tests.count == 0) {
        return fw_expr_connect(script, FW_FORM_OR, tests);
    }
    return FW_TEST(script, FW_FORM_IN, tests.items[0]->operands.items[0],
                   fw_expr_form(script, FW_FORM_SEQUENCE, value->type, converted));
}

static bool is_empty_constant(const fw_expr *expr)
{
    return fw_expr_is(expr, FW_FORM_LIST) && expr->operands.count == 0;
}

const fw_expr *fw_expr_choose(fw_script *script, const fw_expr *condition, const fw_expr *if_true,
                              const fw_expr *if_false)
{
    const fw_schema *type = fw_schema_unify(script, if_true->type, if_false->type);
    if (!type) {
        fw_reject(script, "the two results must have one type, but they are %s and %s",
                  fw_schema_text(script, if_true->type), fw_schema_text(script, if_false->type));
    }
    if (if_true->type->kind == FW_KIND_BAG && if_false->type->kind == FW_KIND_BAG) {
        type = is_empty_constant(if_true)    ? if_false->type
               : is_empty_constant(if_false) ? if_true->type
                                             : type;
    }
    fw_exprs operands = {};
    FW_ADD(script, operands, fw_expr_condition(script, condition));
    FW_ADD(script, operands, fw_expr_convert(script, if_true, type));
    FW_ADD(script, operands, fw_expr_convert(script, if_false, type));
    return fw_expr_named(script, fw_expr_form(script, FW_FORM_CHOOSE, type, operands),
                         (if_true->type->kind == FW_KIND_NULL ? if_false : if_true)->name);
}
