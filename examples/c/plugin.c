/* A plug-in with one function.
 *
 *   cc -shared -fPIC $(pkg-config --cflags farrow) plugin.c -o initials.so
 *
 *   REGISTER 'initials.so';
 *   short = FOREACH people GENERATE Initials(name); */
#include <farrow.h>

#include <stdio.h>

static bool initials(farrow_call *call, farrow_error *error)
{
    farrow_value name = call->arguments[0];
    char *letters = call->reserve(call, name.size);
    if (!letters) {
        snprintf(error->message, sizeof error->message, "out of memory");
        return false;
    }
    bool wanted = true;
    for (size_t i = 0; i < name.size; i++) {
        bool continues_letter = (name.text[i] & 0xc0) == 0x80; /* in UTF-8 */
        if (!continues_letter) {
            wanted = name.text[i] != ' ' && (i == 0 || name.text[i - 1] == ' ');
        }
        if (wanted) {
            letters[call->result.size++] = name.text[i];
        }
    }
    call->result.text = letters;
    return true;
}

const farrow_function farrow_functions_v1[] = {
    {"Initials", {"text"}, "text", "The first letter of each word", .row = initials},
    {0},
};
