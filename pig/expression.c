#include "pig/expression.h"

#include "core/memory.h"

#include <inttypes.h>

fw_exprs fw_exprs_of(fw_script *script, const fw_expr *const *items, size_t count)
{
    fw_exprs list = {};
    for (size_t i = 0; i < count; i++) {
        FW_ADD(script, list, items[i]);
    }
    return list;
}

void fw_exprs_extend(fw_script *script, fw_exprs *list, fw_exprs more)
{
    for (size_t i = 0; i < more.count; i++) {
        FW_ADD(script, *list, more.items[i]);
    }
}

const fw_expr *fw_expr_make(fw_script *script, fw_expr node)
{
    node.place = node.place.passage ? node.place : script->place;
    node.size = node.depth = 1;
    for (size_t i = 0; i < node.operands.count; i++) {
        node.size += node.operands.items[i]->size;
        node.depth = FW_MAX(node.depth, node.operands.items[i]->depth + 1);
    }
    if (node.depth > FW_DEEPEST_EXPRESSION || node.size > FW_LARGEST_EXPRESSION) {
        fw_reject(script,
                  "this expression is too large, with over %d levels or %d parts; compute some of "
                  "it in an earlier FOREACH",
                  FW_DEEPEST_EXPRESSION, FW_LARGEST_EXPRESSION);
    }
    return FW_NEW(script, fw_expr, node);
}

const fw_expr *fw_expr_form(fw_script *script, fw_form form, const fw_schema *type,
                            fw_exprs operands)
{
    return fw_expr_make(
        script, (fw_expr){.kind = FW_EXPR_FORM, .form = form, .type = type, .operands = operands});
}

const fw_expr *fw_expr_column(fw_script *script, size_t index, fw_field field)
{
    return fw_expr_make(
        script,
        (fw_expr){.kind = FW_EXPR_COLUMN, .index = index, .type = field.type, .name = field.name});
}

const fw_expr *fw_expr_identity(fw_script *script)
{
    return fw_expr_make(script,
                        (fw_expr){.kind = FW_EXPR_IDENTITY, .type = fw_schema_of(FW_KIND_LONG)});
}

const fw_expr *fw_expr_variable(fw_script *script, const fw_schema *type)
{
    return fw_expr_make(
        script, (fw_expr){.kind = FW_EXPR_VARIABLE, .index = ++script->serial, .type = type});
}

const fw_expr *fw_expr_null(fw_script *script, const fw_schema *type)
{
    return fw_expr_form(script, FW_FORM_NULL, type, (fw_exprs){});
}

const fw_expr *fw_expr_constant(fw_script *script, fw_kind kind, const char *text)
{
    return fw_expr_make(
        script,
        (fw_expr){.kind = FW_EXPR_CONSTANT, .type = fw_schema_of(kind), .text = fw_text_of(text)});
}

const fw_expr *fw_expr_long(fw_script *script, int64_t value)
{
    return fw_expr_constant(script, FW_KIND_LONG, fw_format_text(script, "%" PRId64, value));
}

const fw_expr *fw_expr_named(fw_script *script, const fw_expr *value, const char *name)
{
    fw_expr *copy = FW_NEW(script, fw_expr, *value);
    copy->name = name;
    return copy;
}

bool fw_expr_equal(const fw_expr *a, const fw_expr *b)
{
    if (a == b) {
        return true;
    }
    if (a->kind != b->kind || a->form != b->form || a->index != b->index ||
        a->function != b->function || a->relation != b->relation ||
        a->operands.count != b->operands.count || !fw_text_equal(a->text, b->text) ||
        !fw_schema_same(a->type, b->type)) {
        return false;
    }
    for (size_t i = 0; i < a->operands.count; i++) {
        if (!fw_expr_equal(a->operands.items[i], b->operands.items[i])) {
            return false;
        }
    }
    return true;
}

bool fw_expr_contains(const fw_expr *expr, fw_expr_kind kind)
{
    bool found = expr->kind == kind;
    for (size_t i = 0; i < expr->operands.count && !found; i++) {
        found = fw_expr_contains(expr->operands.items[i], kind);
    }
    return found;
}

bool fw_expr_may_fail(const fw_expr *expr)
{
    bool found =
        expr->kind == FW_EXPR_CALL && expr->function->is_volatile &&
        (fw_expr_contains(expr, FW_EXPR_COLUMN) || fw_expr_contains(expr, FW_EXPR_VARIABLE));
    for (size_t i = 0; i < expr->operands.count && !found; i++) {
        found = fw_expr_may_fail(expr->operands.items[i]);
    }
    return found;
}

/* The new node in the old one's role: under its names, which the script goes on using. */
static const fw_expr *in_place_of(fw_script *script, const fw_expr *old, const fw_expr *new)
{
    fw_expr *copy = FW_NEW(script, fw_expr, *new);
    copy->name = old->name;
    copy->type = old->type;
    copy->spread = old->spread;
    return copy;
}

const fw_expr *fw_expr_rewrite(fw_script *script, const fw_expr *expr, fw_replacer *replace,
                               void *context)
{
    const fw_expr *replacement = replace(script, expr, context);
    if (replacement) {
        return in_place_of(script, expr, replacement);
    }
    if (expr->operands.count == 0) {
        return expr;
    }
    fw_expr copy = *expr;
    copy.operands = (fw_exprs){};
    for (size_t i = 0; i < expr->operands.count; i++) {
        FW_ADD(script, copy.operands,
               fw_expr_rewrite(script, expr->operands.items[i], replace, context));
    }
    if (fw_expr_is(expr, FW_FORM_FIELD)) { /* its tuple may now be spelled out */
        return in_place_of(script, expr, fw_expr_field(script, copy.operands.items[0], copy.index));
    }
    return fw_expr_make(script, copy);
}

static const fw_expr *replace_leaf(fw_script *, const fw_expr *node, void *context)
{
    const fw_expr **leaf_and_value = context;
    return fw_expr_equal(node, leaf_and_value[0]) ? leaf_and_value[1] : nullptr;
}

const fw_expr *fw_expr_substitute(fw_script *script, const fw_expr *expr, const fw_expr *leaf,
                                  const fw_expr *value)
{
    return fw_expr_rewrite(script, expr, replace_leaf, (const fw_expr *[]){leaf, value});
}
