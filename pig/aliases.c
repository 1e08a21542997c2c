/* The names of relations. Each assignment stays, and hides earlier ones of its name and scope. */
#include "pig/parser.h"

#include "core/hash.h"

typedef struct fw_assignment {
    fw_alias alias;
    const struct fw_assignment *earlier; /* in its bucket */
} fw_assignment;

static size_t bucket_of(fw_text name, size_t scope)
{
    return fw_hash_text(name, scope) % FW_ALIAS_BUCKETS;
}

const fw_alias *fw_alias_in_scope(const fw_script *script, fw_text name, size_t scope)
{
    const fw_assignment *found = script->names.buckets[bucket_of(name, scope)];
    while (found && !(found->alias.scope == scope && fw_text_is(name, found->alias.name))) {
        found = found->earlier;
    }
    return found ? &found->alias : nullptr;
}

const fw_alias *fw_find_alias(const fw_reader *reader)
{
    const fw_alias *own =
        fw_alias_in_scope(reader->script, reader->token.text, fw_token_scope(reader));
    return own ? own : fw_alias_in_scope(reader->script, reader->token.text, 0);
}

void fw_assign_alias(fw_script *script, fw_alias alias)
{
    const fw_assignment **bucket =
        &script->names.buckets[bucket_of(fw_text_of(alias.name), alias.scope)];
    *bucket = FW_NEW(script, fw_assignment, {alias, *bucket});
    script->names.latest = &(*bucket)->alias;
    FW_ADD(script, script->names.aliases, script->names.latest);
}

void fw_reject_alias(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_suggestion suggestion = {.wanted = fw_take_word(reader, "an alias")};
    for (size_t i = 0; i < script->names.aliases.count; i++) {
        fw_suggest(&suggestion, script->names.aliases.items[i]->name);
    }
    fw_reject(script, "there is no alias %s%s", suggestion.wanted,
              fw_suggestion_text(script, &suggestion));
}
