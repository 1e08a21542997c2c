/* Enough of SQL's lexical rules to find where a script's statements end, and what they call. */
#pragma once

#include "core/text.h"

/* Removes the next token from `rest`, with the spaces and comments before it: a word, a quoted
 * string or name, or one other character. Its size is 0 at the end. */
fw_text fw_sql_next_token(fw_text *rest);

/* Removes the next statement, which is given from its first token and without its semicolon. */
bool fw_sql_next_statement(fw_text *rest, fw_text *statement);
