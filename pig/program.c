/* Compiling a relation to a program. A column is computed when something first needs it, so one
 * that no FILTER reads is only computed for the rows that pass. */
#include "pig/sql.h"

/* Past these the relation is left to the engine. */
enum { DEEPEST_RECURSION = 500, MOST_CHOICES = 16 };

/* An instruction, or FW_NOT_FOUND for what a program cannot compute. */
typedef size_t value;
typedef FW_ARRAY(value) values;

/* One relation of the chain, and those of its columns that have been computed. */
typedef struct chain_link {
    const fw_relation *relation;
    const struct chain_link *input;
    value *columns;
} chain_link;

typedef struct {
    fw_script *script;
    fw_program *program;
    values filters;
    FW_ARRAY(size_t) stages; /* for each instruction, how many FILTERs precede it */
    bool *wanted;
    size_t depth;
} assembler;

static const fw_column boolean = {.type = FW_BOOL};

static value emit(assembler *self, fw_instruction instruction, values operands)
{
    for (size_t i = 0; i < operands.count; i++) {
        if (operands.items[i] == FW_NOT_FOUND) {
            return FW_NOT_FOUND;
        }
        FW_ADD(self->script, instruction.operands, operands.items[i]);
    }
    FW_ADD(self->script, self->program->instructions, instruction);
    FW_ADD(self->script, self->stages, self->filters.count);
    return self->stages.count - 1;
}

#define VALUES(...)                                                                                \
    ((values){(value[]){__VA_ARGS__}, sizeof((value[]){__VA_ARGS__}) / sizeof(value)})

static value apply(assembler *self, fw_operation operation, const fw_column *shape, values operands)
{
    return emit(self, (fw_instruction){operation, .shape = shape}, operands);
}

/* Brings a column past the FILTERs that came after it. */
static value catch_up(assembler *self, value column)
{
    const fw_column *shape = self->program->instructions.items[column].shape;
    for (size_t i = self->stages.items[column]; i < self->filters.count; i++) {
        column = apply(self, FW_DO_KEEP, shape, VALUES(column, self->filters.items[i]));
    }
    return column;
}

static value compute(assembler *self, const chain_link *input, const fw_expr *expr);

static value column_of(assembler *self, const chain_link *chain, size_t index)
{
    const fw_relation *relation = chain->relation;
    value *known = &chain->columns[index];
    if (*known != FW_NOT_FOUND) {
        *known = catch_up(self, *known);
    } else if (relation->kind == FW_RELATION_SCAN) {
        const fw_column *shape = &relation->scan->shape->children[index];
        value loaded = emit(self, (fw_instruction){FW_DO_INPUT, shape, .index = index}, (values){});
        self->stages.items[loaded] = 0;
        self->wanted[index] = true;
        *known = catch_up(self, loaded);
    } else {
        *known = relation->kind == FW_RELATION_PROJECT
                     ? compute(self, chain->input, relation->exprs.items[index])
                     : column_of(self, chain->input, index);
    }
    return *known;
}

/* A program computes both results of a choice for every row, so neither may fail, warn or be slow.
 * What an engine has a template for does none of those. */
static bool is_harmless(const fw_script *script, const fw_expr *expr)
{
    bool harmless =
        expr->kind != FW_EXPR_CALL ||
        (!expr->function->is_volatile && expr->function->templates[script->settings.dialect->id]);
    for (size_t i = 0; harmless && i < expr->operands.count; i++) {
        harmless = is_harmless(script, expr->operands.items[i]);
    }
    return harmless;
}

static value compare(assembler *self, const fw_column *shape, fw_form form, value left, value right)
{
    static const size_t outcomes[] = {
        FW_IF_EQUAL,   FW_IF_LESS | FW_IF_GREATER,  FW_IF_LESS, FW_IF_LESS | FW_IF_EQUAL,
        FW_IF_GREATER, FW_IF_GREATER | FW_IF_EQUAL,
    };
    if (left == FW_NOT_FOUND ||
        fw_type_is_nested(self->program->instructions.items[left].shape->type)) {
        return FW_NOT_FOUND;
    }
    return emit(self,
                (fw_instruction){FW_DO_COMPARE, shape, .index = outcomes[form - FW_FORM_EQUAL]},
                VALUES(left, right));
}

static value compute_in(assembler *self, const chain_link *input, const fw_expr *in,
                        const fw_column *shape)
{
    fw_exprs choices = in->operands.items[1]->operands;
    value sought = compute(self, input, in->operands.items[0]);
    value any = FW_NOT_FOUND;
    for (size_t i = 0; i < choices.count && choices.count <= MOST_CHOICES; i++) {
        value choice = compute(self, input, choices.items[i]);
        value equal = compare(self, shape, FW_FORM_EQUAL, sought, choice);
        any = i ? apply(self, FW_DO_OR, shape, VALUES(any, equal)) : equal;
    }
    return any;
}

static value compute_choice(assembler *self, const fw_expr *choice, const fw_column *shape,
                            values operands)
{
    for (size_t i = 1; i < choice->operands.count; i++) {
        if (!is_harmless(self->script, choice->operands.items[i])) {
            return FW_NOT_FOUND;
        }
    }
    if (choice->form == FW_FORM_CHOOSE) {
        return apply(self, FW_DO_CHOOSE, shape, operands);
    }
    value absent = apply(self, FW_DO_IS_NULL, &boolean, (values){operands.items, 1});
    return apply(self, FW_DO_CHOOSE, shape, VALUES(absent, operands.items[1], operands.items[0]));
}

static value compute_form(assembler *self, const fw_expr *expr, const fw_column *shape,
                          values operands)
{
    static const struct {
        fw_form form;
        fw_operation operation;
    } plain[] = {
        {FW_FORM_NULL, FW_DO_CONSTANT},   {FW_FORM_AND, FW_DO_AND},
        {FW_FORM_OR, FW_DO_OR},           {FW_FORM_NOT, FW_DO_NOT},
        {FW_FORM_IS_NULL, FW_DO_IS_NULL}, {FW_FORM_TUPLE, FW_DO_TUPLE},
        {FW_FORM_FIELD, FW_DO_FIELD},     {FW_FORM_ELEMENT, FW_DO_FIELD},
        {FW_FORM_LOOKUP, FW_DO_LOOKUP},
    };
    fw_form form = expr->form;
    for (size_t i = 0; i < FW_COUNT(plain); i++) {
        if (plain[i].form == form) {
            return emit(self, (fw_instruction){plain[i].operation, shape, .index = expr->index},
                        operands);
        }
    }
    if (form >= FW_FORM_EQUAL && form <= FW_FORM_GREATER_EQUAL) {
        return compare(self, shape, form, operands.items[0], operands.items[1]);
    }
    if (form == FW_FORM_CHOOSE || (form == FW_FORM_COALESCE && operands.count == 2)) {
        return compute_choice(self, expr, shape, operands);
    }
    return form == FW_FORM_CAST && fw_type_is_number(shape->type)
               ? apply(self, FW_DO_WIDEN, shape, operands)
               : FW_NOT_FOUND;
}

static value compute_node(assembler *self, const chain_link *input, const fw_expr *expr)
{
    fw_script *script = self->script;
    if (expr->kind == FW_EXPR_COLUMN) {
        return column_of(self, input, expr->index);
    }
    const fw_column *shape = fw_expr_shape(script, expr);
    if (fw_expr_is(expr, FW_FORM_IN)) {
        return compute_in(self, input, expr, shape);
    }
    values operands = {};
    for (size_t i = 0; i < expr->operands.count; i++) {
        FW_ADD(script, operands, compute(self, input, expr->operands.items[i]));
        if (operands.items[i] == FW_NOT_FOUND) {
            return FW_NOT_FOUND;
        }
    }
    if (expr->kind == FW_EXPR_FORM) {
        return compute_form(self, expr, shape, operands);
    }
    if (expr->kind == FW_EXPR_CALL && expr->function->kernel) {
        return emit(self,
                    (fw_instruction){FW_DO_CALL, shape, .function = expr->function,
                                     .place = fw_place_name(script, expr->place)},
                    operands);
    }
    if (expr->kind == FW_EXPR_CONSTANT) {
        return emit(self, (fw_instruction){FW_DO_CONSTANT, shape, .text = expr->text}, operands);
    }
    return expr->kind == FW_EXPR_IDENTITY ? apply(self, FW_DO_POSITION, shape, operands)
                                          : FW_NOT_FOUND;
}

static value compute(assembler *self, const chain_link *input, const fw_expr *expr)
{
    value result =
        self->depth++ < DEEPEST_RECURSION ? compute_node(self, input, expr) : FW_NOT_FOUND;
    self->depth--;
    return result;
}

/* Emits the FILTERs up to the relation, or gives nullptr. */
static const chain_link *follow(assembler *self, const fw_relation *relation)
{
    size_t width = fw_relation_width(relation);
    chain_link *chain = FW_NEW(self->script, chain_link, {relation, .columns = nullptr});
    chain->columns = fw_new(self->script, width, sizeof(value));
    for (size_t i = 0; i < width; i++) {
        chain->columns[i] = FW_NOT_FOUND;
    }
    if (relation->kind == FW_RELATION_SCAN) {
        return chain;
    }
    chain->input = follow(self, relation->inputs.items[0]);
    if (chain->input && relation->kind == FW_RELATION_FILTER) {
        value condition = compute(self, chain->input, relation->exprs.items[0]);
        value filter = apply(self, FW_DO_FILTER, &boolean, VALUES(condition));
        if (filter == FW_NOT_FOUND) {
            return nullptr;
        }
        FW_ADD(self->script, self->filters, filter);
    }
    return chain->input ? chain : nullptr;
}

/* Whether the loader's columns are held as Pig's types are, and not only near enough for SQL. */
static bool is_exact(fw_script *script, const fw_relation *scan)
{
    bool exact = true;
    fw_schema_from_shape(script, scan->scan->shape, &exact);
    return exact;
}

fw_relation *fw_program_source(fw_script *script, fw_relation *relation)
{
    fw_relation *at = relation;
    for (size_t length = 0; at->kind != FW_RELATION_SCAN; length++) {
        bool passes = at->kind == FW_RELATION_ORDER ? fw_relation_is_left_out(at)
                                                    : fw_relation_is_row_wise(at);
        if (!script->settings.direct || !passes || at->inputs.items[0]->usage.as_table ||
            length == DEEPEST_RECURSION) {
            return nullptr;
        }
        at = at->inputs.items[0];
    }
    return at->scan->format == FW_SCAN_LOADER && (at == relation || is_exact(script, at)) ? at
                                                                                          : nullptr;
}

static size_t sieve_length(const assembler *self)
{
    size_t length = self->filters.count ? self->filters.items[0] + 1 : 0;
    for (size_t i = 0; i < length; i++) {
        const fw_instruction *instruction = &self->program->instructions.items[i];
        if (instruction->operation == FW_DO_INPUT ||
            (instruction->function && instruction->function->is_volatile)) {
            return 0;
        }
    }
    return length;
}

fw_plan_scan *fw_program_scan(fw_script *script, fw_relation *relation, const bool *columns)
{
    const fw_relation *source = fw_program_source(script, relation);
    if (!source) {
        return nullptr;
    }
    assembler self = {script, fw_new(script, 1, sizeof(fw_program)),
                      .wanted = fw_new(script, fw_relation_width(source), sizeof(bool))};
    const chain_link *chain = follow(&self, relation);
    for (size_t i = 0; chain && i < fw_relation_width(relation); i++) {
        bool is_read = !columns || columns[i];
        value output = is_read ? column_of(&self, chain, i) : FW_NOT_FOUND;
        FW_ADD(script, self.program->outputs, output);
        chain = is_read && output == FW_NOT_FOUND ? nullptr : chain;
    }
    if (!chain) {
        return nullptr;
    }
    self.program->drops_rows = self.filters.count > 0;
    self.program->sieve_length = sieve_length(&self);
    fw_plan_scan *scan = FW_NEW(script, fw_plan_scan, *source->scan);
    scan->wanted = self.wanted;
    scan->program = self.program;
    return scan;
}
