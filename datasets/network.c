/* A social network with skewed degrees, as four tables with no headers:
 *
 *   members.tsv      id, name, address, industry, private, subscribed
 *   connections.tsv  id, a bag of ids in Pig's notation; every connection is mutual
 *   views.tsv        viewer, viewed
 *   searches.tsv     the member who was found, the search term
 *
 * Each member has a pull, drawn from a Pareto law, to which connections and views are
 * proportional. Every draw is a hash, so no graph is ever held in memory. */
#include "core/hash.h"
#include "core/memory.h"
#include "datasets/drawing.h"

#include <math.h>

enum { MOST_CONNECTIONS = 500, VIEWS_PER_PULL = 3 };

static const char *const industries[] = {
    "software", "retail", "education", "finance", "health", "logistics", "energy", "farming",
};

static uint64_t hash_of(const fw_draft *draft, uint64_t first, uint64_t second)
{
    return fw_hash_pair(fw_hash_pair((uint64_t)draft->settings->seed, first), second);
}

static double pull_of(const fw_draft *draft, uint64_t member)
{
    double unit = 1 - fw_hash_to_unit(hash_of(draft, member, member));
    return FW_MIN(1 / unit, MOST_CONNECTIONS);
}

static uint64_t draw_member(fw_draft *draft)
{
    return fw_hash_integer(fw_random_next(&draft->random)) % (uint64_t)draft->settings->rows;
}

static const char *draw_industry(fw_draft *draft)
{
    return industries[fw_draw_rank(&draft->random, fw_zipf_over(FW_COUNT(industries), 2))];
}

static void put_id(fw_draft *draft, uint64_t member, const char *then)
{
    fw_put_integer(draft->out, (int64_t)member + 1);
    fw_buffer_append_string(draft->out, then);
}

static void write_member(fw_draft *draft)
{
    put_id(draft, draft->number, "\tMember ");
    put_id(draft, draft->number, "\tmember");
    put_id(draft, draft->number, "@example.com\t");
    fw_buffer_append_string(draft->out, draw_industry(draft));
    fw_buffer_append_string(draft->out,
                            fw_draw_chance(&draft->random, 0.15) ? "\ttrue" : "\tfalse");
    fw_buffer_append_string(draft->out, fw_draw_chance(&draft->random, 0.9) ? "\ttrue" : "\tfalse");
}

/* Each round pairs up the members whose numbers have one sum, so both of a pair find each other,
 * and both work out the same chance of being connected. */
static void write_connections(fw_draft *draft)
{
    uint64_t members = (uint64_t)draft->settings->rows;
    uint64_t rounds = FW_MIN(members, MOST_CONNECTIONS);
    uint64_t self = draft->number;
    double pull = pull_of(draft, self);
    const char *opening = "(";
    put_id(draft, self, "\t{");
    for (uint64_t round = 0; round < rounds; round++) {
        uint64_t other = (round * (members / rounds) + members - self) % members;
        double draw = fw_hash_to_unit(hash_of(draft, FW_MIN(self, other), FW_MAX(self, other)));
        if (other != self && draw * (double)rounds < pull + pull_of(draft, other)) {
            fw_buffer_append_string(draft->out, opening);
            put_id(draft, other, ")");
            opening = ",(";
        }
    }
    fw_buffer_append_char(draft->out, '}');
}

/* The views of one profile, of which the first is its owner's. */
static void write_views(fw_draft *draft)
{
    double expected = VIEWS_PER_PULL * pull_of(draft, draft->number);
    long count = lround(2 * expected * fw_random_unit(&draft->random));
    for (long i = 0; i <= count; i++) {
        put_id(draft, i ? draw_member(draft) : draft->number, "\t");
        put_id(draft, draft->number, i < count ? "\n" : "");
    }
}

static void write_search(fw_draft *draft)
{
    put_id(draft, draw_member(draft), "\t");
    fw_buffer_append_string(draft->out, draw_industry(draft));
}

const fw_generator fw_network_generator = {
    .name = "network",
    .help = "a folder of members, their connections, profile views and searches",
    .formats = {"tsv"},
    .files =
        (const fw_generator[]){
            {.name = "members.tsv", .formats = {"tsv"}, .write_row = write_member},
            {.name = "connections.tsv", .formats = {"tsv"}, .write_row = write_connections},
            {.name = "views.tsv", .formats = {"tsv"}, .write_row = write_views},
            {.name = "searches.tsv", .formats = {"tsv"}, .write_row = write_search},
            {},
        },
};
