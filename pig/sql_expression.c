#include "pig/sql.h"

static const char *type_text(fw_script *script, const fw_column *shape);

static const char *fill(fw_script *script, const char *template, const fw_schema *type,
                        size_t index, fw_words operands)
{
    fw_words pieces = {};
    for (const char *dollar; (dollar = strchr(template, '$')); template = dollar + 2) {
        FW_ADD(script, pieces, fw_keep(script, (fw_text){template, dollar - template}));
        size_t operand = (size_t)(dollar[1] - '1');
        const char *piece;
        if (dollar[1] == '*') {
            piece = fw_join(script, operands, ", ");
        } else if (dollar[1] == '#') {
            piece = fw_format_text(script, "%zu", index);
        } else if (dollar[1] == 'T') {
            piece = type_text(script, fw_schema_shape(script, type, FW_NAMES_OF_SQL));
        } else if (fw_is_digit(dollar[1]) && operand < operands.count) {
            piece = operands.items[operand];
        } else {
            piece = "$";
            dollar--;
        }
        FW_ADD(script, pieces, piece);
    }
    FW_ADD(script, pieces, template);
    return fw_join(script, pieces, "");
}

const char *fw_sql_form(fw_script *script, fw_form form, const fw_schema *type, fw_words operands)
{
    return fill(script, script->settings.dialect->forms[form], type, 0, operands);
}

static const char *type_text(fw_script *script, const fw_column *shape)
{
    if (!fw_type_is_nested(shape->type)) {
        return script->settings.dialect->types[shape->type];
    }
    fw_words parts = {};
    for (size_t i = 0; i < shape->child_count; i++) {
        const char *part = type_text(script, &shape->children[i]);
        if (shape->type == FW_STRUCT) {
            part = fw_sql_form(script, FW_FORM_MEMBER_TYPE, nullptr,
                               FW_WORDS(shape->children[i].name, part));
        }
        FW_ADD(script, parts, part);
    }
    fw_form form = shape->type == FW_STRUCT ? FW_FORM_STRUCT_TYPE
                   : shape->type == FW_LIST ? FW_FORM_LIST_TYPE
                                            : FW_FORM_MAP_TYPE;
    return fw_sql_form(script, form, nullptr, parts);
}

static const char *quoted(fw_script *script, void (*quote)(fw_buffer *, fw_dialect, fw_text),
                          fw_text text)
{
    size_t start = script->scratch.size;
    quote(&script->scratch, script->settings.dialect->id, text);
    return fw_keep_scratch(script, start).data;
}

static const char *constant(fw_script *script, const fw_expr *expr)
{
    fw_kind kind = expr->type->kind;
    if (fw_schema_is_untyped(expr->type)) {
        return quoted(script, fw_sql_append_bytes, expr->text);
    }
    if (kind == FW_KIND_BOOLEAN || (kind == FW_KIND_INT && expr->text.data[0] != '-')) {
        return expr->text.data;
    }
    const char *text = quoted(script, fw_sql_append_literal, expr->text);
    return kind == FW_KIND_CHARARRAY
               ? text
               : fw_sql_form(script, FW_FORM_CAST, expr->type, FW_WORDS(text));
}

static const char *member(fw_script *script, const fw_expr *tuple, size_t index, const char *value)
{
    const char *name = tuple->keeps_names ? tuple->type->fields.items[index].name : nullptr;
    fw_text text = fw_text_of(name ? name : fw_format_text(script, "f%zu", index));
    return fw_sql_form(script, FW_FORM_MEMBER, nullptr,
                       FW_WORDS(name ? quoted(script, fw_sql_append_name, text) : text.data,
                                quoted(script, fw_sql_append_literal, text), value));
}

static bool same_shape(const fw_column *a, const fw_column *b)
{
    bool same = a->type == b->type && a->child_count == b->child_count &&
                strcmp(fw_column_name(a), fw_column_name(b)) == 0;
    for (size_t i = 0; same && i < a->child_count; i++) {
        same = same_shape(&a->children[i], &b->children[i]);
    }
    return same;
}

static const char *kernel_name(fw_script *script, const fw_function *function)
{
    const char *name = function->pig_name;
    fw_text letters = {name + (*name == '('), 0};
    while (fw_is_letter(letters.data[letters.size]) || letters.data[letters.size] == '_') {
        letters.size++;
    }
    letters = letters.size ? letters : FW_TEXT_LITERAL("operator");
    return fw_format_text(script, "pig_%.*s_%zu", FW_SHOW(letters), script->plan.kernels.count);
}

/* Calls on one line share a kernel, so that the engine can see that they are the same. */
static const char *kernel_for(fw_script *script, const fw_expr *call)
{
    fw_column *arguments =
        FW_NEW(script, fw_column, {.type = FW_STRUCT, .child_count = call->operands.count});
    arguments->children = fw_new(script, call->operands.count, sizeof(fw_column));
    for (size_t i = 0; i < call->operands.count; i++) {
        arguments->children[i] = *fw_expr_shape(script, call->operands.items[i]);
    }
    fw_plan_kernel kernel = {kernel_name(script, call->function),
                             fw_place_name(script, call->place), call->function, arguments,
                             fw_schema_shape(script, call->type, FW_NAMES_OF_SQL)};
    for (size_t i = 0; i < script->plan.kernels.count; i++) {
        const fw_plan_kernel *other = script->plan.kernels.items[i];
        if (other->function == kernel.function && strcmp(other->place, kernel.place) == 0 &&
            same_shape(other->result, kernel.result) && same_shape(other->arguments, arguments)) {
            return other->name;
        }
    }
    FW_ADD(script, script->plan.kernels, FW_NEW(script, fw_plan_kernel, kernel));
    return kernel.name;
}

static bool is_lambda(const fw_expr *expr)
{
    return fw_expr_is(expr, FW_FORM_TRANSFORM) || fw_expr_is(expr, FW_FORM_SELECT);
}

static fw_words operands_of(fw_query *query, const fw_expr *expr)
{
    bool conditional = fw_expr_is(expr, FW_FORM_CHOOSE) || fw_expr_is(expr, FW_FORM_WHEN) ||
                       fw_expr_is(expr, FW_FORM_AND) || fw_expr_is(expr, FW_FORM_OR) ||
                       fw_expr_is(expr, FW_FORM_COALESCE);
    fw_words operands = {};
    for (size_t i = 0; i < expr->operands.count; i++) {
        query->lambdas += is_lambda(expr) && i > 0;
        query->conditions += conditional && i > 0;
        const char *operand = fw_sql_expression(query, expr->operands.items[i]);
        query->conditions -= conditional && i > 0;
        query->lambdas -= is_lambda(expr) && i > 0;
        FW_ADD(query->script, operands,
               fw_expr_is(expr, FW_FORM_TUPLE) ? member(query->script, expr, i, operand) : operand);
    }
    return operands;
}

/* Has the value computed before the lambda, and gives its name within. */
static const char *move_out(fw_query *query, const char *value)
{
    fw_script *script = query->script;
    FW_ADD(script, query->hoisted, value);
    return fill(script, script->settings.dialect->forms[FW_FORM_HOISTED], nullptr,
                query->hoisted.count, (fw_words){});
}

/* Calls the kernel outside the lambda, on all of the bag at once, and picks this item's value. */
static const char *hoist(fw_query *query, const fw_expr *call)
{
    fw_script *script = query->script;
    const fw_expr *bag = query->lambda->operands.items[0];
    const fw_expr *variable = query->lambda->operands.items[1];
    const fw_expr *arguments = fw_expr_tuple(script, call->operands);
    query->lambdas--;
    const char *list = fw_sql_expression(query, FW_FORM(script, FW_FORM_TRANSFORM,
                                                        fw_schema_bag(script, arguments->type), bag,
                                                        variable, arguments));
    query->lambdas++;
    const char *outcomes = move_out(query, fw_sql_form(script, FW_FORM_TRY_ALL, nullptr,
                                                       FW_WORDS(kernel_for(script, call), list)));
    return fw_sql_form(script, FW_FORM_BESIDE, nullptr,
                       FW_WORDS(outcomes, fw_sql_expression(query, variable)));
}

static const char *call(fw_query *query, const fw_expr *expr)
{
    fw_script *script = query->script;
    const fw_sql_dialect *dialect = script->settings.dialect;
    const char *template = expr->function->templates[dialect->id];
    if (expr->function->reads_path && expr->operands.items[0]->kind == FW_EXPR_CONSTANT) {
        FW_ADD(script, query->step.models, expr->operands.items[0]->text.data);
    }
    if (template) {
        return fw_format_text(script, "(%s)",
                              fill(script, template, expr->type, 0, operands_of(query, expr)));
    }
    bool eager = dialect->forms[FW_FORM_TRY];
    if (!expr->function->kernel || (eager && query->lambdas > 1)) {
        script->place = expr->place;
        fw_reject(
            script, "%s cannot run here: %s", expr->function->pig_name,
            expr->function->kernel
                ? "on Spark it cannot be applied within a bag of bags; FLATTEN the outer one first"
                : "it is not written for this engine");
    }
    if (eager && query->lambdas) {
        return hoist(query, expr);
    }
    const char *arguments = fw_join(script, operands_of(query, expr), ", ");
    const char *kernel = kernel_for(script, expr);
    if (eager && query->conditions) {
        const char *outcome =
            fw_sql_form(script, FW_FORM_TRY, nullptr, FW_WORDS(kernel, arguments));
        return fw_sql_form(script, FW_FORM_OUTCOME, nullptr, FW_WORDS(outcome));
    }
    return fw_format_text(script, "%s(%s)", kernel, arguments);
}

static const char *form(fw_query *query, const fw_expr *expr)
{
    fw_script *script = query->script;
    const char *template = script->settings.dialect->forms[expr->form];
    if (!is_lambda(expr) || query->lambdas) {
        return fill(script, template, expr->type, expr->index, operands_of(query, expr));
    }
    const fw_query outer = *query;
    query->lambda = expr;
    query->hoisted = (fw_words){};
    fw_words operands = operands_of(query, expr);
    if (query->hoisted.count && operands.count) { /* the bag itself may come from a kernel */
        operands.items[0] = move_out(query, operands.items[0]);
    }
    const char *text = fill(script, template, expr->type, expr->index, operands);
    if (query->hoisted.count) {
        text = fw_sql_form(script, FW_FORM_HOIST, nullptr,
                           FW_WORDS(fw_join(script, query->hoisted, ", "), text));
    }
    query->lambda = outer.lambda;
    query->hoisted = outer.hoisted;
    return text;
}

const char *fw_sql_expression(fw_query *query, const fw_expr *expr)
{
    fw_script *script = query->script;
    switch (expr->kind) {
    case FW_EXPR_COLUMN:
        if (query->left_width && expr->index >= query->left_width) {
            return fw_format_text(script, "r.c%zu", expr->index - query->left_width);
        }
        return fw_format_text(script, "%sc%zu", query->left_width ? "l." : "", expr->index);
    case FW_EXPR_IDENTITY:
        return FW_PLAN_IDENTITY;
    case FW_EXPR_VARIABLE:
        return fw_format_text(script, "t%zu", expr->index);
    case FW_EXPR_CONSTANT:
        return constant(script, expr);
    case FW_EXPR_SCALAR:
        return fw_sql_form(script, FW_FORM_VARIABLE, expr->type,
                           FW_WORDS(fw_sql_scalar(query, expr->relation)));
    case FW_EXPR_FORM:
        return form(query, expr);
    case FW_EXPR_CALL:
        break;
    }
    return call(query, expr);
}
