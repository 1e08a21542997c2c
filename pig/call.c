/* Calls: finding the row of the function table that fits the arguments best, as Pig's
 * TypeCheckingExpVisitor does, and casting them to it. */
#include "pig/expression.h"

#include "core/hash.h"
#include "core/memory.h"
#include "pig/properties.h"
#include "pig/sql.h"

enum { NO_FIT = 1 << 24, COST_OF_PARSING = 100, COST_OF_WILDCARD = 1 };

/* The table's rows, then those of the plug-ins. Start from `{}`. */
typedef struct {
    fw_function_cursor table;
    bool past_table;
    size_t plugin, row;
} row_cursor;

static const fw_function *next_row(const fw_script *script, row_cursor *cursor)
{
    const fw_function *row = cursor->past_table ? nullptr : fw_function_next(&cursor->table);
    cursor->past_table = !row;
    for (; !row && cursor->plugin < script->registered.count; cursor->plugin++, cursor->row = 0) {
        if (script->registered.items[cursor->plugin][cursor->row].help) {
            return &script->registered.items[cursor->plugin][cursor->row++];
        }
    }
    return row;
}

static const fw_function *next_named(const fw_script *script, row_cursor *cursor, const char *name)
{
    const fw_function *row;
    do {
        row = next_row(script, cursor);
    } while (row && (!row->pig_name || row->aggregate || strcmp(row->pig_name, name) != 0));
    return row;
}

const char *fw_name_without_package(const char *name)
{
    fw_text text = fw_text_of(name);
    if (fw_text_is(text, "com.twitter.elephantbird.pig.load.JsonLoader")) {
        return "LzoJsonLoader"; /* which is not Pig's own JsonLoader */
    }
    bool known = fw_text_starts_with(text, "org.apache.") ||
                 fw_text_starts_with(text, "com.twitter.") ||
                 fw_text_starts_with(text, "parquet.pig.");
    return known ? strrchr(name, '.') + 1 : name;
}

void fw_reject_unknown(fw_script *script, const char *what, const char *name,
                       const fw_suggestion *suggestion)
{
    if (suggestion->best || (!script->unusable_code && !strchr(name, '.'))) {
        fw_reject(script, "there is no %s called %s%s", what, name,
                  suggestion->best ? fw_suggestion_text(script, suggestion)
                                   : "; docs/functions.md lists them");
    }
    fw_reject(script,
              "the %s %s is not built in, and farrow runs no Java or Jython code%s%s; use STREAM, "
              "or REGISTER a SQL macro or a C plug-in",
              what, name, script->unusable_code ? " such as " : "",
              script->unusable_code ? script->unusable_code : "");
}

/* The row's notation for an argument, or nullptr past its last. */
static const char *parameter_at(const fw_function *row, size_t index)
{
    size_t arity = fw_function_arity(row);
    return index < arity   ? row->arguments[index]
           : row->variadic ? row->arguments[arity - 1]
                           : nullptr;
}

static bool takes_count(const fw_function *row, size_t count)
{
    size_t arity = fw_function_arity(row);
    return count == arity || (row->variadic && count + 1 >= arity);
}

/* "tuple", "bag" and "map" take any of their kind as it is. */
static bool is_wildcard(const fw_schema *wanted, const char *notation)
{
    return fw_schema_is_nested(wanted) && !strchr(notation, '<');
}

/* SUM and its like read the first field of each tuple. */
static bool reads_first_field(const fw_schema *wanted, const fw_schema *given)
{
    return wanted->kind == FW_KIND_BAG && wanted->item->fields.count == 1 &&
           given->kind == FW_KIND_BAG;
}

static const fw_schema *first_field(const fw_schema *bag)
{
    return bag->item->fields.count ? bag->item->fields.items[0].type
                                   : fw_schema_of(FW_KIND_BYTEARRAY);
}

static size_t conversion_cost(const fw_schema *given, const fw_schema *wanted)
{
    if (fw_schema_same(given, wanted)) {
        return 0;
    }
    if (fw_schema_is_untyped(given)) {
        /* Of several numbers Pig takes the double, which loses least. */
        bool best = wanted->kind == FW_KIND_DOUBLE ||
                    (wanted->kind == FW_KIND_BAG && fw_schema_is_untyped(first_field(wanted)));
        return best ? COST_OF_PARSING : COST_OF_PARSING + 1;
    }
    if (fw_schema_is_number(given) && fw_schema_is_number(wanted)) {
        return given->kind < wanted->kind ? 2 * (wanted->kind - given->kind) : NO_FIT;
    }
    if (reads_first_field(wanted, given)) {
        return conversion_cost(first_field(given), first_field(wanted));
    }
    if (given->kind != wanted->kind) {
        return NO_FIT;
    }
    if (given->item) {
        return COST_OF_WILDCARD + conversion_cost(given->item, wanted->item);
    }
    if (fw_schema_is_open(given) || fw_schema_is_open(wanted)) {
        return COST_OF_PARSING;
    }
    size_t cost = given->fields.count == wanted->fields.count ? 0 : NO_FIT;
    for (size_t i = 0; cost < NO_FIT && i < given->fields.count; i++) {
        cost += conversion_cost(given->fields.items[i].type, wanted->fields.items[i].type);
    }
    return cost;
}

static size_t cost_of_row(fw_script *script, const fw_function *row, fw_exprs arguments)
{
    size_t cost = takes_count(row, arguments.count) ? 0 : NO_FIT;
    for (size_t i = 0; cost < NO_FIT && i < arguments.count; i++) {
        const char *notation = parameter_at(row, i);
        const fw_schema *wanted = fw_schema_from_notation(script, notation, nullptr);
        const fw_schema *given = arguments.items[i]->type;
        bool as_it_is = !wanted || (is_wildcard(wanted, notation) && wanted->kind == given->kind);
        cost += as_it_is ? COST_OF_WILDCARD : conversion_cost(given, wanted);
    }
    return cost;
}

/* Models know their inputs by name, so such a tuple takes Pig's names into SQL. */
static const fw_expr *with_names(fw_script *script, const fw_expr *value)
{
    if (value->type->fields.count == 0) {
        return value;
    }
    fw_expr *tuple = FW_NEW(script, fw_expr, *fw_expr_tuple(script, fw_expr_fields(script, value)));
    tuple->type = fw_schema_with_short_names(script, tuple->type);
    tuple->keeps_names = true;
    return tuple;
}

static const fw_expr *fit_argument(fw_script *script, const fw_function *row, size_t index,
                                   const fw_expr *value)
{
    const char *notation = parameter_at(row, index);
    const fw_schema *wanted = fw_schema_from_notation(script, notation, nullptr);
    if (!wanted) {
        return row->packs_arguments ? with_names(script, value) : value;
    }
    if (is_wildcard(wanted, notation) && wanted->kind == value->type->kind) {
        return wanted->kind == FW_KIND_MAP
                   ? fw_expr_convert(script, value, fw_schema_map(script, value->type->item))
                   : value;
    }
    if (reads_first_field(wanted, value->type) && !fw_schema_same(wanted, value->type)) {
        const fw_expr *tuple = fw_expr_variable(script, value->type->item);
        const fw_expr *first =
            fw_expr_convert(script, fw_expr_field(script, tuple, 0), first_field(wanted));
        return fw_expr_transform(script, value, tuple,
                                 fw_expr_tuple(script, FW_EXPRS(script, first)));
    }
    return fw_schema_same(value->type, wanted) ? value : fw_expr_convert(script, value, wanted);
}

/* A predicted label is untyped, so that it compares with a label of any type. */
static const fw_schema *with_untyped_label(fw_script *script, const fw_schema *type)
{
    fw_fields fields = {};
    for (size_t i = 0; i < type->fields.count; i++) {
        fw_field field = type->fields.items[i];
        bool label = field.name && strcmp(field.name, "label") == 0;
        FW_ADD(script, fields, {field.name, label ? &fw_label_schema : field.type});
    }
    return fields.count ? fw_schema_tuple(script, fields) : type;
}

static const fw_expr *call_of(fw_script *script, const fw_function *row, fw_exprs arguments,
                              const fw_schema *result)
{
    fw_expr call = {.kind = FW_EXPR_CALL, .function = row, .operands = arguments, .type = result};
    return fw_expr_in_default_zone(script, fw_expr_make(script, call));
}

static const fw_expr *call_row(fw_script *script, const fw_function *row, fw_exprs arguments)
{
    fw_exprs fitted = {};
    FW_ARRAY(const fw_schema *) types = {};
    for (size_t i = 0; i < arguments.count; i++) {
        FW_ADD(script, fitted, fit_argument(script, row, i, arguments.items[i]));
        FW_ADD(script, types, fitted.items[i]->type);
    }
    const fw_schema *result = fw_schema_from_notation(script, row->result, types.items);
    return call_of(script, row, fitted,
                   row->reads_path ? with_untyped_label(script, result) : result);
}

const fw_expr *fw_expr_call_exactly(fw_script *script, const char *name, fw_exprs arguments,
                                    const fw_schema *result)
{
    const fw_function *best = nullptr;
    size_t least = COST_OF_WILDCARD + 1;
    row_cursor cursor = {};
    for (const fw_function *row; least > 0 && (row = next_named(script, &cursor, name));) {
        const fw_schema *yields = fw_schema_from_notation(script, row->result, nullptr);
        size_t cost = cost_of_row(script, row, arguments);
        if (cost < least && (!yields || fw_schema_same(yields, result))) {
            best = row;
            least = cost;
        }
    }
    return best ? call_of(script, best, arguments, result) : nullptr;
}

/* The DEFINE's texts, with defaults, and then the call's. False if they cannot be this row's. */
static bool arguments_for(fw_script *script, const fw_function *row, fw_callee callee,
                          fw_exprs given, fw_exprs *arguments)
{
    size_t count = 0;
    for (; count < FW_MAX_PARAMETERS && row->parameters[count]; count++) {
        if (strstr(row->parameters[count], "...") && count < callee.arguments.count) {
            fw_words rest = {callee.arguments.items + count, callee.arguments.count - count};
            const char *joined = fw_join(script, rest, ",");
            FW_ADD(script, *arguments, fw_expr_constant(script, FW_KIND_CHARARRAY, joined));
            callee.arguments.count = count;
            continue;
        }
        const char *equals = strchr(row->parameters[count], '=');
        if (count >= callee.arguments.count && !equals) {
            return false;
        }
        const char *text =
            count < callee.arguments.count ? callee.arguments.items[count] : equals + 1;
        text = count == 0 && row->reads_path ? fw_resolve_path(script, text) : text;
        FW_ADD(script, *arguments, fw_expr_constant(script, FW_KIND_CHARARRAY, text));
    }
    if (row->packs_arguments && given.count > 1) {
        given = FW_EXPRS(script, fw_expr_tuple(script, given));
    }
    fw_exprs_extend(script, arguments, given);
    return callee.arguments.count <= count;
}

[[noreturn]] static void reject_arguments(fw_script *script, const fw_function *row,
                                          fw_callee callee, fw_exprs arguments)
{
    if (!arguments_for(script, row, callee, arguments, &(fw_exprs){})) {
        fw_words parameters = {(const char **)row->parameters, 0};
        while (parameters.count < FW_MAX_PARAMETERS && row->parameters[parameters.count]) {
            parameters.count++;
        }
        fw_reject(script, "%s is set up with DEFINE name %s(%s)", row->pig_name, row->pig_name,
                  fw_join(script, parameters, ", "));
    }
    fw_words types = {};
    for (size_t i = 0; i < arguments.count; i++) {
        FW_ADD(script, types, fw_schema_text(script, arguments.items[i]->type));
    }
    bool wants_bag =
        row->arguments[0] && (strcmp(row->arguments[0], "bag") == 0 ||
                              fw_text_starts_with(fw_text_of(row->arguments[0]), "list<s"));
    fw_reject(script, "%s cannot take (%s); %s", row->pig_name, fw_join(script, types, ", "),
              wants_bag && arguments.count == 1 && arguments.items[0]->type->kind != FW_KIND_BAG
                  ? "it needs a bag, such as a GROUP makes"
                  : "check the arguments, or cast them");
}

/* A SQL macro has no declared types, so the engine says what this call would give. */
static const fw_expr *call_macro(fw_script *script, const char *name, fw_exprs arguments)
{
    const fw_script_host *host = &script->settings.host;
    if (!host->describe_macro || strchr(name, '.')) {
        return nullptr;
    }
    fw_function *row = FW_NEW(script, fw_function, {.pig_name = name, .help = ""});
    row->templates[script->settings.dialect->id] = fw_format_text(script, "%s($*)", name);
    fw_exprs nulls = {};
    fw_exprs typed = {};
    for (size_t i = 0; i < arguments.count; i++) {
        const fw_schema *type = arguments.items[i]->type;
        type = fw_schema_is_untyped(type) ? fw_schema_of(FW_KIND_CHARARRAY) : type;
        FW_ADD(script, typed, fw_expr_convert(script, arguments.items[i], type));
        FW_ADD(script, nulls, fw_expr_null(script, type));
    }
    const char *sample = fw_sql_expression(&(fw_query){.script = script},
                                           call_of(script, row, nulls, fw_schema_of(FW_KIND_NULL)));
    bool found = false;
    if (!host->describe_macro(host->context, sample, &found, &script->shape, script->error)) {
        fw_reject_as_reported(script);
    }
    if (!found) {
        return nullptr;
    }
    const fw_schema *type = fw_schema_from_shape(script, fw_keep_shape(script), &(bool){true});
    return fw_expr_from_engine(script, call_of(script, row, typed, type), type);
}

[[noreturn]] static void reject_function(fw_script *script, const char *name)
{
    fw_suggestion suggestion = {.wanted = name};
    row_cursor cursor = {};
    for (const fw_function *row; (row = next_row(script, &cursor));) {
        if (row->pig_name && fw_is_letter(*row->pig_name)) {
            fw_suggest(&suggestion, row->pig_name);
        }
    }
    fw_suggest_special_forms(&suggestion);
    fw_reject_unknown(script, "function", name, &suggestion);
}

/* Pig has a class for each type of a function, such as IntSum, and scripts may name it. */
static const char *general_name(const char *name)
{
    static const char *const types[] = {"Int",    "Long",     "Float",      "Double",
                                        "String", "DateTime", "BigInteger", "BigDecimal",
                                        "Bag",    "Tuple",    "Map"};
    static const char *const functions[] = {"SUM", "AVG",   "MIN",  "MAX",
                                            "ABS", "ROUND", "SIZE", "CONCAT"};
    for (size_t i = 0; i < FW_COUNT(types); i++) {
        for (size_t j = 0;
             fw_text_starts_with(fw_text_of(name), types[i]) && j < FW_COUNT(functions); j++) {
            if (fw_text_equal_folded(fw_text_of(name + strlen(types[i])),
                                     fw_text_of(functions[j]))) {
                return functions[j];
            }
        }
    }
    return name;
}

const fw_expr *fw_expr_call(fw_script *script, fw_callee callee, fw_exprs arguments)
{
    callee.name = general_name(callee.name);
    const fw_function *first = nullptr;
    const fw_function *best = nullptr;
    fw_exprs best_arguments = {};
    size_t least = NO_FIT;
    row_cursor cursor = {};
    for (const fw_function *row; (row = next_named(script, &cursor, callee.name));) {
        fw_exprs all = {};
        size_t cost = arguments_for(script, row, callee, arguments, &all)
                          ? cost_of_row(script, row, all)
                          : NO_FIT;
        first = first ? first : row;
        if (cost < least) {
            best = row;
            best_arguments = all;
            least = cost;
        }
    }
    if (best) {
        return call_row(script, best, best_arguments);
    }
    if (first) {
        reject_arguments(script, first, callee, arguments);
    }
    const fw_expr *macro = call_macro(script, callee.name, arguments);
    if (!macro) {
        reject_function(script, callee.name);
    }
    return macro;
}

const fw_expr *fw_expr_random(fw_script *script, const fw_expr *variable)
{
    uint64_t seed = fw_hash_pair((uint64_t)script->settings.seed, ++script->draws);
    fw_exprs keys =
        FW_EXPRS(script, fw_expr_identity(script), fw_expr_long(script, (int64_t)(seed >> 1)));
    if (variable) {
        keys.items[0] = FW_FORM(script, FW_FORM_HASH, keys.items[0]->type, keys.items[0], variable);
    }
    return fw_expr_call_exactly(script, "(random)", keys, fw_schema_of(FW_KIND_DOUBLE));
}
