/* Prints docs/functions.md from the tables of functions, loaders and store functions. */
#include "learners/recipe.h"
#include "loaders/loader.h"
#include "storefuncs/storefunc.h"
#include "udf/function.h"

#include <stdio.h>

static const char introduction[] =
    "# Function reference\n\n"
    "<!-- Generated: ./dev exec build/tools/function_reference > docs/functions.md -->\n\n"
    "Types are written `int`, `long`, `ulong`, `float`, `double`, `bool`, `timestamp`, `text`,\n"
    "`bytes`, `list<T>`, `map<K,V>` and `struct<name:T,...>`; `$2` is the second argument's. In "
    "Pig,\n"
    "text is a chararray, bytes a bytearray, a struct a tuple, and a list of structs a bag.\n";

/* A bar would end a table's cell, even within backquotes. */
static void print_cell(const char *text)
{
    for (const char *at = text ? text : ""; *at; at++) {
        printf(*at == '|' ? "\\%c" : "%c", *at);
    }
}

static void print_code_cell(const char *text)
{
    const char *quote = text && *text ? "`" : "";
    printf(" %s", quote);
    print_cell(text);
    printf("%s |", quote);
}

static void end_row(const char *help)
{
    printf(" ");
    print_cell(help);
    printf(" |\n");
}

static void print_call(const fw_function *function, const char *name)
{
    size_t parameters = 0;
    printf("| `%s(", name);
    for (; parameters < FW_MAX_PARAMETERS && function->parameters[parameters]; parameters++) {
        printf("%s'%s'", parameters ? ", " : "", function->parameters[parameters]);
    }
    printf("%s", parameters ? ")(" : "");
    print_cell(function->usage);
    for (size_t i = parameters; !function->usage && i < fw_function_arity(function); i++) {
        printf("%s%s", i > parameters ? ", " : "", function->arguments[i]);
    }
    printf("%s)` |", function->variadic && !function->usage ? ", ..." : "");
}

static void print_functions(bool in_sql)
{
    printf("\n| Function | Result | Meaning |\n|---|---|---|\n");
    fw_function_cursor cursor = {};
    for (const fw_function *row; (row = fw_function_next(&cursor));) {
        const char *name = in_sql ? row->sql_name : row->pig_name;
        if (name && fw_is_letter(*name) && *row->help) {
            print_call(row, name);
            print_code_cell(row->result);
            printf("%s", row->aggregate ? " Aggregate." : row->is_table ? " Also a table." : "");
            end_row(row->help);
        }
    }
}

static void print_loaders(void)
{
    printf("\n| SQL | Pig | Pig's arguments | Options | Reads |\n|---|---|---|---|---|\n");
    for (const fw_loader *const *loader = fw_loaders; *loader; loader++) {
        printf("|");
        print_code_cell((*loader)->sql_name);
        print_code_cell((*loader)->pig_names);
        print_code_cell((*loader)->pig_arguments);
        print_code_cell((*loader)->options);
        end_row((*loader)->help);
    }
}

static void print_storefuncs(void)
{
    printf("\n| Store function | Writes |\n|---|---|\n");
    const fw_storefunc *row;
    for (size_t i = 0; (row = fw_storefunc_at(i)); i++) {
        printf("| `%s(", row->pig_name);
        print_cell(row->usage);
        printf(")` |%s", row->builds_model ? " A model:" : "");
        end_row(row->help);
    }
}

static void print_options(const fw_option *first, const fw_option *second)
{
    printf("\n| Option | Meaning |\n|---|---|\n");
    for (const fw_option *const *table = (const fw_option *[]){first, second, nullptr}; *table;
         table++) {
        for (const fw_option *option = *table; option->name; option++) {
            printf("| `%s%s", option->name, option->placeholder ? "=" : "");
            print_cell(option->placeholder);
            printf("` |");
            end_row(option->help);
        }
    }
}

int main(void)
{
    printf("%s\n## SQL functions\n\n"
           "A `model` is a path, a BLOB or a handle; see [SQL](sql.md).\n",
           introduction);
    print_functions(true);
    printf("\n## Pig functions\n\n"
           "`Name('a', 'b=1')(x)` stands for `DEFINE f Name('a', 'b');` and then `f(x)`. A "
           "parameter with `=` may\nbe left out.\n");
    print_functions(false);
    printf("\n## Loaders\n\n"
           "In SQL: `FROM read_libsvm(path or [paths], option := value, ...)`.\n");
    print_loaders();
    print_options(fw_input_options, fw_script_input_options);
    printf("\n## Store functions\n\n"
           "A builder takes the first column as the label. If the next is a feature map or a bag, "
           "or the builder\nis for text, that is the input, and later columns count only where an "
           "option names them. Otherwise\nevery other column is an input, by its name, but for one "
           "called `random`.\n");
    print_storefuncs();
    printf("\n## Training options\n\n"
           "For builders and `farrow_train`: `'passes=3 ngrams=4 no_keep_names'`.\n");
    print_options(fw_train_options, fw_recipe_options);
    return fflush(stdout) != 0;
}
