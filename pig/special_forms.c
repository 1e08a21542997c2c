/* Built-in functions that the compiler works out by itself, as they depend on what a kernel cannot
 * see: the names and the number of their arguments, or the row's identity. */
#include "pig/relation.h"

#include "udf/pig/java_regex.h"

static const fw_expr *to_tuple(fw_script *script, fw_callee, fw_exprs arguments)
{
    return fw_expr_tuple(script, arguments);
}

static const fw_expr *to_bag(fw_script *script, fw_callee, fw_exprs arguments)
{
    return fw_expr_bag(script, arguments);
}

static const fw_expr *to_map(fw_script *script, fw_callee, fw_exprs arguments)
{
    return fw_expr_map(script, arguments);
}

static const fw_expr *arity(fw_script *script, fw_callee, fw_exprs arguments)
{
    const fw_expr *tuple = fw_expr_tuple(script, arguments);
    const fw_expr *size = fw_schema_is_open(tuple->type)
                              ? FW_FORM(script, FW_FORM_LENGTH, fw_schema_of(FW_KIND_LONG), tuple)
                              : fw_expr_long(script, (int64_t)arguments.count);
    return FW_FORM(script, FW_FORM_CAST, fw_schema_of(FW_KIND_INT), size);
}

static const fw_expr *unique_id(fw_script *script, fw_callee, fw_exprs)
{
    const fw_schema *text = fw_schema_of(FW_KIND_CHARARRAY);
    return FW_CALL(script, "CONCAT", fw_expr_constant(script, FW_KIND_CHARARRAY, "0-"),
                   fw_expr_convert(script, fw_expr_identity(script), text));
}

static const fw_expr *distinct(fw_script *script, fw_callee callee, fw_exprs arguments)
{
    if (arguments.count != 1 || arguments.items[0]->type->kind != FW_KIND_BAG) {
        fw_reject(script, "%s takes one bag", callee.name);
    }
    return FW_CALL(script, "(distinct)", arguments.items[0]);
}

static const fw_expr *subtotals(fw_script *script, fw_callee callee, fw_exprs arguments)
{
    fw_cube_parts parts = {};
    FW_ADD(script, parts, {callee.name[0] == 'R', arguments});
    return fw_expr_named(script, fw_expr_subtotals(script, parts), "dimensions");
}

/* Scripts refer to the result by the name that Pig makes up for it. */
static const fw_expr *tokenize(fw_script *script, fw_callee callee, fw_exprs arguments)
{
    fw_expr *bag = FW_NEW(script, fw_expr, *fw_expr_call(script, callee, arguments));
    const char *name = arguments.items[0]->name;
    bag->name = name ? fw_format_text(script, "bag_of_tokenTuples_from_%s", name) : nullptr;
    bag->type = FW_NEW(script, fw_schema,
                       {FW_KIND_BAG, .item = bag->type->item, .item_name = "tuple_of_tokens"});
    return bag;
}

static bool name_matches(fw_script *script, const char *name, const char *pattern)
{
    fw_regex *regex = nullptr;
    bool ok = fw_regex_use(&regex, fw_text_of(pattern), true, script->error);
    if (ok) {
        fw_regex_start(regex, fw_text_of(name));
    }
    bool matches = ok && fw_regex_find(regex);
    fw_regex_destroy(regex);
    if (!ok) {
        fw_reject_as_reported(script);
    }
    return matches || fw_text_starts_with(fw_text_of(name), pattern);
}

/* PluckTuple(prefix or pattern [, 'false' for the other fields]) */
static const fw_expr *pluck(fw_script *script, fw_callee callee, fw_exprs arguments)
{
    fw_words settings = callee.arguments;
    if (settings.count == 0) {
        fw_reject(script, "PluckTuple is set up with DEFINE name PluckTuple(prefix)");
    }
    bool wanted = settings.count < 2 ||
                  fw_text_equal_folded(fw_text_of(settings.items[1]), FW_TEXT_LITERAL("true"));
    fw_exprs fields = {};
    for (size_t i = 0; i < arguments.count; i++) {
        const char *name = arguments.items[i]->name;
        if (name && name_matches(script, name, settings.items[0]) == wanted) {
            FW_ADD(script, fields, arguments.items[i]);
        }
    }
    return fw_expr_named(script, fw_expr_tuple(script, fields), "plucked");
}

static const struct {
    const char *name;
    const fw_expr *(*build)(fw_script *script, fw_callee callee, fw_exprs arguments);
} special_forms[] = {
    {"TOTUPLE", to_tuple},
    {"TOBAG", to_bag},
    {"TOMAP", to_map},
    {"ARITY", arity},
    {"UniqueID", unique_id},
    {"Distinct", distinct},
    {"CubeDimensions", subtotals},
    {"RollupDimensions", subtotals},
    {"TOKENIZE", tokenize},
    {"PluckTuple", pluck},
};

const fw_expr *fw_expr_invoke(fw_script *script, fw_callee callee, fw_exprs arguments)
{
    for (size_t i = 0; i < FW_COUNT(special_forms); i++) {
        if (strcmp(callee.name, special_forms[i].name) == 0) {
            return special_forms[i].build(script, callee, arguments);
        }
    }
    return fw_expr_call(script, callee, arguments);
}

void fw_suggest_special_forms(fw_suggestion *suggestion)
{
    for (size_t i = 0; i < FW_COUNT(special_forms); i++) {
        fw_suggest(suggestion, special_forms[i].name);
    }
    fw_suggest(suggestion, "RANDOM");
}
