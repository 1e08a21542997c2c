/* One pass parses and evaluates. Both sides of && and || are always read, so that checking a
 * condition before a run visits every reference in it. */
#include "flow/expression.h"

#include "core/number.h"

#include <math.h>

enum { DEEPEST_NESTING = 100 };

static const char *const trigger_names[] = {"all_success", "all_done", "all_failed", "one_success",
                                            "one_failed"};

typedef enum { ABSENT, TRUTH, INTEGER, REAL, QUOTED, OUTPUT } value_kind;

typedef struct {
    value_kind kind;
    double number; /* NaN for a text that is no number */
    fw_text text;
} value;

typedef struct {
    const char *at;
    const fw_job_outputs *outputs; /* nullptr in arithmetic */
    fw_trigger trigger;
    size_t trigger_count;
    size_t depth;
    bool failed;
    fw_error *error;
} parser;

static value expression(parser *in, int least_level);

static value reject(parser *in, const char *wanted)
{
    if (!in->failed) {
        fw_error_set(in->error, FW_BAD_INPUT, "expected %s at %s%.40s%s", wanted,
                     *in->at ? "'" : "the end", in->at, *in->at ? "'" : "");
    }
    in->failed = true;
    return (value){};
}

static bool accept(parser *in, const char *word)
{
    while (fw_is_space(*in->at)) {
        in->at++;
    }
    bool found = !in->failed && strncmp(in->at, word, strlen(word)) == 0;
    in->at += found ? strlen(word) : 0;
    return found;
}

static value truth(bool holds) { return (value){.kind = TRUTH, .number = holds}; }

static value text_value(value_kind kind, fw_text text)
{
    value result = {kind, 0, text};
    if (fw_text_is(text, "true") || fw_text_is(text, "false")) {
        result.number = text.data[0] == 't';
    } else if (!fw_parse_double(text, &result.number)) {
        result.number = NAN;
    }
    return result;
}

static bool is_text(value operand) { return operand.kind == QUOTED || operand.kind == OUTPUT; }

static bool is_true(value operand)
{
    return isnan(operand.number) ? operand.text.size > 0 : operand.number != 0;
}

/* reference: "${" job ":" name "}" */
static value reference(parser *in)
{
    fw_text job = {in->at, strcspn(in->at, ":}")};
    const char *end = strchr(in->at, '}');
    if (!end || in->at[job.size] != ':') {
        return reject(in, "JOB:NAME}");
    }
    fw_text name = {in->at + job.size + 1, (size_t)(end - in->at) - job.size - 1};
    const char *found = nullptr;
    in->at = end + 1;
    in->failed = !in->outputs->output(in->outputs->context, job, name, &found, in->error);
    return found ? text_value(OUTPUT, fw_text_of(found)) : (value){};
}

static value quoted(parser *in)
{
    const char *start = in->at;
    const char *end = strchr(start, start[-1]);
    if (!end) {
        return reject(in, "a closing quote");
    }
    in->at = end + 1;
    return text_value(QUOTED, (fw_text){start, (size_t)(end - start)});
}

static value word(parser *in)
{
    for (size_t i = 0; in->outputs && i < FW_COUNT(trigger_names); i++) {
        if (accept(in, trigger_names[i])) {
            in->trigger = (fw_trigger)i;
            in->trigger_count++;
            return truth(true);
        }
    }
    if (in->outputs && accept(in, "true")) {
        return truth(true);
    }
    if (in->outputs && accept(in, "false")) {
        return truth(false);
    }
    fw_text digits = {in->at, strspn(in->at, "0123456789.eE")};
    value number = {.kind = strspn(in->at, "0123456789") == digits.size ? INTEGER : REAL};
    if (!fw_parse_double(digits, &number.number)) {
        return reject(in, "a number, a quoted text, ${JOB:NAME} or a word such as all_done");
    }
    in->at += digits.size;
    return number;
}

/* operand: "!" operand | "-" operand | "(" expression ")" | reference | quoted | word */
static value operand(parser *in)
{
    if (++in->depth > DEEPEST_NESTING) {
        fw_error_set(in->error, FW_BAD_INPUT, "nested more than %d deep", DEEPEST_NESTING);
        in->failed = true;
        return (value){};
    }
    value result;
    if (accept(in, "!")) {
        result = truth(!is_true(operand(in)));
    } else if (accept(in, "-")) {
        result = operand(in);
        result = (value){.kind = is_text(result) ? REAL : result.kind, .number = 0 - result.number};
    } else if (accept(in, "(")) {
        result = expression(in, 0);
        result = accept(in, ")") ? result : reject(in, "')'");
    } else if (in->outputs && accept(in, "${")) {
        result = reference(in);
    } else if (in->outputs && (accept(in, "\"") || accept(in, "'"))) {
        result = quoted(in);
    } else {
        result = word(in);
    }
    in->depth--;
    return result;
}

typedef enum {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    MORE,
    ADD,
    SUBTRACT,
    TIMES,
    OVER,
    MODULO
} operation;

/* By operation. A spelling comes before any that it starts with. */
static const struct {
    const char *spelling;
    int level;
} operators[] = {{"||", 0}, {"&&", 1}, {"==", 2}, {"!=", 2}, {"<=", 2}, {">=", 2}, {"<", 2},
                 {">", 2},  {"+", 3},  {"-", 3},  {"*", 4},  {"/", 4},  {"%", 4}};

/* Negative, zero or positive; NaN where the two have no order. */
static double compare(value left, value right, bool for_equality)
{
    bool are_numbers = !isnan(left.number) && !isnan(right.number);
    bool literally = for_equality && (left.kind == QUOTED || right.kind == QUOTED);
    if (is_text(left) && is_text(right) && (literally || !are_numbers)) {
        return fw_text_compare(left.text, right.text);
    }
    return left.number - right.number;
}

static value apply(operation applied, value left, value right)
{
    if (applied > AND && (left.kind == ABSENT || right.kind == ABSENT)) {
        return (value){};
    }
    double order = compare(left, right, applied == EQUAL || applied == UNEQUAL);
    double a = left.number, b = right.number;
    value result = {.kind = left.kind == INTEGER && right.kind == INTEGER ? INTEGER : REAL};
    switch (applied) {
    case OR:
        return truth(is_true(left) || is_true(right));
    case AND:
        return truth(is_true(left) && is_true(right));
    case EQUAL:
        return truth(order == 0);
    case UNEQUAL:
        return truth(order != 0);
    case AT_MOST:
        return truth(order <= 0);
    case AT_LEAST:
        return truth(order >= 0);
    case LESS:
        return truth(order < 0);
    case MORE:
        return truth(order > 0);
    case ADD:
        result.number = a + b;
        break;
    case SUBTRACT:
        result.number = a - b;
        break;
    case TIMES:
        result.number = a * b;
        break;
    case OVER:
        result.number = result.kind == INTEGER ? trunc(a / b) : a / b;
        break;
    case MODULO:
        result.number = fmod(a, b);
        break;
    }
    return result;
}

/* expression: operand (operator operand)*, of the operators at `least_level` or above */
static value expression(parser *in, int least_level)
{
    value left = operand(in);
    for (size_t i = 0; i < FW_COUNT(operators); i++) {
        if (operators[i].level >= least_level && accept(in, operators[i].spelling)) {
            left = apply((operation)i, left, expression(in, operators[i].level + 1));
            i = SIZE_MAX; /* look for the next operator from the top */
        }
    }
    return left;
}

bool fw_condition_evaluate(const char *text, fw_job_outputs outputs, fw_condition *condition,
                           fw_error *error)
{
    parser in = {.at = text, .outputs = &outputs, .error = error};
    bool holds = is_true(expression(&in, 0));
    if (*in.at) {
        reject(&in, "an operator");
    }
    *condition = (fw_condition){in.trigger, holds};
    bool ok =
        !in.failed && (in.trigger_count <= 1 || fw_fail(error, FW_BAD_INPUT,
                                                        "use only one of all_success, all_done, "
                                                        "all_failed, one_success and one_failed"));
    return ok || fw_fail_within(error, "condition");
}

bool fw_fill_in_arithmetic(const char *text, fw_buffer *out, fw_error *error)
{
    for (const char *start; (start = strstr(text, "$("));) {
        fw_error ignored;
        parser in = {.at = start + 1, .error = &ignored};
        value result = operand(&in);
        bool is_number = !in.failed && isfinite(result.number);
        if (strncmp(start, "$(new(", 6) == 0) {
            return fw_fail(error, FW_BAD_INPUT,
                           "$(new(...)) needs Java; for dates, make the flow "
                           "recur and use ${period.date}");
        }
        fw_buffer_append(out, text, (size_t)(start - text) + (is_number ? 0 : 2));
        if (is_number && result.kind == TRUTH) {
            fw_buffer_append_string(out, is_true(result) ? "true" : "false");
        } else if (is_number) {
            fw_buffer_printf(out, result.kind == INTEGER ? "%.0f" : "%.15g", result.number + 0.0);
        }
        text = is_number ? in.at : start + 2;
    }
    fw_buffer_append_string(out, text);
    return true;
}
