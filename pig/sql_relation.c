#include "pig/sql.h"

static const char *source_of(fw_query *query, fw_relation *relation);

static const char *new_name(fw_script *script, const char *kind)
{
    return fw_format_text(script, "%s%zu", kind, ++script->serial);
}

static const char *add_clause(fw_query *query, const char *select)
{
    const char *name = new_name(query->script, "r");
    FW_ADD(query->script, query->clauses,
           fw_format_text(query->script, "%s AS (%s)", name, select));
    return name;
}

static const char *with_clauses(fw_query *query, const char *select)
{
    fw_script *script = query->script;
    return query->clauses.count
               ? fw_format_text(script, "WITH %s\n%s", fw_join(script, query->clauses, ",\n     "),
                                select)
               : select;
}

static const char *hash_of(fw_script *script, fw_words values)
{
    return fw_sql_form(script, FW_FORM_HASH, nullptr, values);
}

static fw_words printed(fw_query *query, fw_exprs exprs)
{
    fw_words words = {};
    for (size_t i = 0; i < exprs.count; i++) {
        FW_ADD(query->script, words, fw_sql_expression(query, exprs.items[i]));
    }
    return words;
}

static void add_output(fw_script *script, fw_words *outputs, const char *value, const char *name)
{
    FW_ADD(script, *outputs,
           strcmp(value, name) == 0 ? name : fw_format_text(script, "%s AS %s", value, name));
}

/* "SELECT ... FROM source", with the relation's used columns taken from `values`. */
static const char *select_used(fw_query *query, const fw_relation *relation, fw_exprs values,
                               const char *identity, const char *source)
{
    fw_script *script = query->script;
    fw_words outputs = {};
    for (size_t i = 0; i < values.count; i++) {
        if (relation->usage.columns[i]) {
            add_output(script, &outputs, fw_sql_expression(query, values.items[i]),
                       fw_format_text(script, "c%zu", i));
        }
    }
    if (relation->usage.identity) {
        add_output(script, &outputs, identity, FW_PLAN_IDENTITY);
    }
    return fw_format_text(script, "SELECT %s FROM %s",
                          outputs.count ? fw_join(script, outputs, ", ") : "true AS present",
                          source);
}

static const char *pass_on(fw_query *query, const fw_relation *relation, const char *identity,
                           const char *source)
{
    return select_used(query, relation, fw_relation_columns(query->script, relation), identity,
                       source);
}

static void add_scan(fw_query *query, fw_plan_scan *scan, fw_relation *source)
{
    fw_script *script = query->script;
    scan->name = new_name(script, "load");
    if (source->inputs.count) {
        scan->paths = (fw_words){};
        FW_ADD(script, scan->paths,
               (source->command ? fw_plan_stream : fw_plan_score)(query, source));
        scan->in_scratch = true;
    }
    for (size_t i = 0; scan->program && i < scan->program->instructions.count; i++) {
        const fw_instruction *all = scan->program->instructions.items;
        if (all[i].function && all[i].function->reads_path) {
            FW_ADD(script, query->step.models, all[all[i].operands.items[0]].text.data);
        }
    }
    FW_ADD(script, query->step.scans, scan);
}

/* Reads the relation straight from a scan, or gives nullptr where that cannot compute it. */
static const char *scan(fw_query *query, fw_relation *relation)
{
    fw_script *script = query->script;
    fw_plan_scan *reading = fw_program_scan(script, relation, relation->usage.columns);
    if (!reading && relation->kind != FW_RELATION_SCAN) {
        return nullptr;
    }
    fw_relation *source = reading ? fw_program_source(script, relation) : relation;
    if (!reading) {
        reading = FW_NEW(script, fw_plan_scan, *relation->scan);
        reading->wanted = relation->usage.columns;
    }
    reading->with_identity = relation->usage.identity;
    add_scan(query, reading, source);
    return pass_on(query, relation, FW_PLAN_IDENTITY,
                   fw_sql_form(script, FW_FORM_SCAN, nullptr, FW_WORDS(reading->name)));
}

/* The tuples of one bag are told apart by their content, and equal ones by counting. */
static const char *identify_exploded(fw_query *query, const fw_relation *relation,
                                     const char *select)
{
    fw_script *script = query->script;
    size_t index = 0;
    while (!fw_expr_is(relation->exprs.items[index], FW_FORM_EXPLODE)) {
        index++;
    }
    const char *content =
        hash_of(script, FW_WORDS(FW_PLAN_IDENTITY, fw_format_text(script, "c%zu", index)));
    const char *repeat =
        fw_sql_form(script, FW_FORM_NUMBER_WITHIN, nullptr, FW_WORDS(content, FW_PLAN_IDENTITY));
    return pass_on(query, relation, hash_of(script, FW_WORDS(content, repeat)),
                   add_clause(query, select));
}

static const char *project(fw_query *query, const fw_relation *relation, const char *source)
{
    const char *select = select_used(query, relation, relation->exprs, FW_PLAN_IDENTITY, source);
    return relation->usage.identity && fw_relation_has_form(relation, FW_FORM_EXPLODE)
               ? identify_exploded(query, relation, select)
               : select;
}

static fw_words keys_of(fw_query *query, const fw_relation *aggregate)
{
    return printed(query, (fw_exprs){aggregate->exprs.items, aggregate->key_count});
}

static const char *aggregate(fw_query *query, const fw_relation *relation, const char *source)
{
    fw_script *script = query->script;
    fw_words keys = keys_of(query, relation);
    if (keys.count == 0) {
        return fw_format_text(script, "%s%s",
                              select_used(query, relation, relation->exprs, "0", source),
                              relation->always_one_row ? "" : " HAVING count(*) > 0");
    }
    fw_words positions = {};
    for (size_t i = 0; i < keys.count; i++) {
        FW_ADD(script, positions, fw_format_text(script, "%zu", i + 1));
    }
    return fw_format_text(
        script, "%s GROUP BY %s",
        select_used(query, relation, relation->exprs, hash_of(script, keys), source),
        fw_join(script, positions, ", "));
}

static const char *join(fw_query *query, const fw_relation *relation, const char *left)
{
    static const char *const kinds[2][2] = {{"", "RIGHT "}, {"LEFT ", "FULL "}};
    fw_script *script = query->script;
    const char *right = source_of(query, relation->inputs.items[1]);
    query->left_width = fw_relation_width(relation->inputs.items[0]);
    const char *source =
        relation->exprs.count
            ? fw_format_text(script, "%s AS l %sJOIN %s AS r ON %s", left,
                             kinds[relation->keeps_left][relation->keeps_right], right,
                             fw_sql_expression(query, relation->exprs.items[0]))
            : fw_format_text(script, "%s AS l CROSS JOIN %s AS r", left, right);
    const char *identity = hash_of(
        script, FW_WORDS(hash_of(script, FW_WORDS("l." FW_PLAN_IDENTITY)), "r." FW_PLAN_IDENTITY));
    const char *select = pass_on(query, relation, identity, source);
    query->left_width = 0;
    return select;
}

static const char *union_all(fw_query *query, const fw_relation *relation, const char *first)
{
    fw_script *script = query->script;
    fw_words selects = {};
    for (size_t i = 0; i < relation->inputs.count; i++) {
        const char *branch = fw_format_text(script, "%zu", i);
        FW_ADD(script, selects,
               pass_on(query, relation, hash_of(script, FW_WORDS(FW_PLAN_IDENTITY, branch)),
                       i ? source_of(query, relation->inputs.items[i]) : first));
    }
    return fw_join(script, selects, " UNION ALL ");
}

static const char *distinct(fw_query *query, const fw_relation *relation, const char *source)
{
    fw_script *script = query->script;
    fw_words columns = printed(query, fw_relation_columns(script, relation));
    const char *select = fw_format_text(script, "SELECT DISTINCT %s FROM %s",
                                        fw_join(script, columns, ", "), source);
    return pass_on(query, relation, hash_of(script, columns), add_clause(query, select));
}

static const char *with_suffix(fw_query *query, const fw_relation *relation, const char *source,
                               const char *keyword)
{
    fw_script *script = query->script;
    return fw_format_text(script, "%s %s %s", pass_on(query, relation, FW_PLAN_IDENTITY, source),
                          keyword, fw_join(script, printed(query, relation->exprs), ", "));
}

static const char *select_of(fw_query *query, fw_relation *relation)
{
    const char *scanned = scan(query, relation);
    if (scanned) {
        return scanned;
    }
    const char *source = source_of(query, relation->inputs.items[0]);
    switch (relation->kind) {
    case FW_RELATION_PROJECT:
        return project(query, relation, source);
    case FW_RELATION_FILTER:
        return with_suffix(query, relation, source, "WHERE");
    case FW_RELATION_AGGREGATE:
        return aggregate(query, relation, source);
    case FW_RELATION_JOIN:
        return join(query, relation, source);
    case FW_RELATION_UNION:
        return union_all(query, relation, source);
    case FW_RELATION_DISTINCT:
        return distinct(query, relation, source);
    case FW_RELATION_LIMIT:
        return fw_sql_form(query->script, FW_FORM_LIMIT, nullptr,
                           FW_WORDS(pass_on(query, relation, FW_PLAN_IDENTITY, source),
                                    fw_sql_expression(query, relation->exprs.items[0])));
    case FW_RELATION_SCAN:
    case FW_RELATION_ORDER:
        break;
    }
    return fw_relation_is_left_out(relation) ? pass_on(query, relation, FW_PLAN_IDENTITY, source)
                                             : with_suffix(query, relation, source, "ORDER BY");
}

static const char *statement(fw_query *query, fw_form form, const char *name, const char *select)
{
    return fw_sql_form(query->script, form, nullptr, FW_WORDS(name, with_clauses(query, select)));
}

/* The operator, which builds bags or sorts, over the rows of `source` that pass `condition`. */
static const char *holding(fw_query *query, const fw_relation *relation, const char *source,
                           const char *condition)
{
    source = condition ? fw_format_text(query->script, "%s WHERE %s", source, condition) : source;
    return relation->kind == FW_RELATION_ORDER ? with_suffix(query, relation, source, "ORDER BY")
                                               : aggregate(query, relation, source);
}

/* The statements that make the relation's table: at once, or else a partition at a time. */
static void plan_partitions(fw_query *query, fw_relation *relation, const char *table)
{
    fw_script *script = query->script;
    const char *source = source_of(query, relation->inputs.items[0]);
    const char *rows = fw_format_text(script, "%s_rows", table);
    fw_query alone = {.script = script};
    fw_words spill = {};
    FW_ADD(script, script->tables, rows);
    FW_ADD(script, spill,
           statement(query, FW_FORM_CREATE_TABLE, rows,
                     fw_format_text(script, "SELECT * FROM %s", source)));
    FW_ADD(script, spill,
           statement(&alone, FW_FORM_CREATE_TABLE, table, holding(query, relation, rows, "false")));
    const char *in_partition;
    if (relation->kind == FW_RELATION_ORDER) {
        const char *slices = fw_format_text(script, "%s_slices", table);
        const char *keys = fw_join(script, printed(query, relation->exprs), ", ");
        FW_ADD(script, script->tables, slices);
        FW_ADD(
            script, spill,
            statement(&alone, FW_FORM_CREATE_TABLE, slices,
                      fw_sql_form(script, FW_FORM_SORTED_SLICES, nullptr, FW_WORDS(rows, keys))));
        const char *places =
            fw_format_text(script, "SELECT place FROM %s WHERE %s", slices,
                           fw_sql_form(script, FW_FORM_IN_PARTITION, nullptr, FW_WORDS("slice")));
        in_partition = fw_sql_form(script, FW_FORM_AT_PLACES, nullptr, FW_WORDS(places));
    } else {
        const char *slice =
            fw_sql_form(script, FW_FORM_SLICE_BY_HASH, nullptr, keys_of(query, relation));
        in_partition = fw_sql_form(script, FW_FORM_IN_PARTITION, nullptr, FW_WORDS(slice));
    }
    query->step.sql =
        statement(query, FW_FORM_CREATE_TABLE, table, holding(query, relation, source, nullptr));
    query->step.spill_sql = fw_join(script, spill, ";\n");
    query->step.partition_sql =
        statement(&alone, FW_FORM_INSERT, table, holding(query, relation, rows, in_partition));
}

/* Adds the step that makes the relation's table or variable, unless there is one. */
static const char *save(fw_query *reader, fw_relation *relation, fw_form form)
{
    fw_script *script = reader->script;
    fw_usage *usage = &relation->usage;
    if (!usage->saved) {
        fw_query query = {.script = script, .step.kind = FW_STEP_SQL};
        query.step.any_order = usage->order == FW_ORDER_IGNORED;
        usage->saved = new_name(script, form == FW_FORM_CREATE_TABLE ? "shared" : "scalar");
        if (fw_relation_needs_partitions(script, relation)) {
            plan_partitions(&query, relation, usage->saved);
        } else {
            const char *select = with_clauses(&query, select_of(&query, relation));
            const fw_schema *type = fw_relation_columns(script, relation).items[0]->type;
            query.step.sql = fw_sql_form(script, form, type, FW_WORDS(usage->saved, select));
        }
        if (form == FW_FORM_CREATE_TABLE) {
            FW_ADD(script, script->tables, usage->saved);
        }
        usage->saved_by = fw_plan_add(script, query.step, relation->place);
    }
    FW_ADD(script, reader->step.needs, usage->saved_by);
    return usage->saved;
}

/* Whether the operator would only hand on its input's columns. */
static bool changes_nothing(const fw_relation *relation)
{
    bool same = relation->kind == FW_RELATION_PROJECT;
    for (size_t i = 0; same && i < relation->exprs.count; i++) {
        const fw_expr *column = relation->exprs.items[i];
        same =
            !relation->usage.columns[i] || (column->kind == FW_EXPR_COLUMN && column->index == i);
    }
    return same || fw_relation_is_left_out(relation);
}

static const char *source_of(fw_query *query, fw_relation *relation)
{
    if (relation->usage.as_table) {
        return save(query, relation, FW_FORM_CREATE_TABLE);
    }
    return changes_nothing(relation) ? source_of(query, relation->inputs.items[0])
                                     : add_clause(query, select_of(query, relation));
}

const char *fw_sql_scalar(fw_query *query, fw_relation *relation)
{
    return save(query, relation, FW_FORM_SET_VARIABLE);
}

static const char *select_all(fw_query *query, fw_relation *relation)
{
    fw_script *script = query->script;
    const char *source = source_of(query, relation);
    fw_words columns = printed(query, fw_relation_columns(script, relation));
    return with_clauses(
        query, fw_format_text(script, "SELECT %s FROM %s", fw_join(script, columns, ", "), source));
}

void fw_query_rows(fw_query *query, fw_relation *relation)
{
    fw_script *script = query->script;
    bool engine_writes = query->step.kind == FW_STEP_STORE && !query->step.store;
    fw_plan_scan *reading = script->settings.direct && !engine_writes && !relation->usage.as_table
                                ? fw_program_scan(script, relation, nullptr)
                                : nullptr;
    if (reading) {
        add_scan(query, reading, fw_program_source(script, relation));
    } else {
        query->step.sql = select_all(query, relation);
    }
}
