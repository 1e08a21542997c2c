/* Short texts with a sentiment. Each row has a true class; a share of its words come from that
 * class's own list, and a smaller share from another's, so the signal lies in whole words. The
 * commonest words are English, and the rest are made of syllables. */
#include "core/hash.h"
#include "core/memory.h"
#include "datasets/drawing.h"

enum { TSV, JSON };
enum { ENGLISH, SPANISH, JAPANESE, CHINESE, LANGUAGE_COUNT };
enum { NEUTRAL_WORDS = 60000, CLASS_WORDS = 8000, USUAL_WORDS = 11, USERS = 10000000 };

static constexpr double own_word_chance = 0.2;
static constexpr double other_word_chance = 0.04;
static constexpr double label_noise = 0.16;

static const char *const language_codes[] = {"en", "es", "ja", "zh"};

static const char common_words[] =
    "i to the a my and you it is in for of on me so have that but just with be at was not this "
    "now up day all out like get go no today do your too work going got back from time one what "
    "know we will about really can am had see some its if still night home want new think how as "
    "there oh when here more much off they last need morning tomorrow then has been again or her "
    "he haha sleep twitter why only right tonight would make very did getting though";

/* Negative and positive by turns. */
static const char sentiment_words[] =
    "sad good miss love sorry thanks bad great hate happy sick fun tired nice wish awesome sucks "
    "cool ugh best hurts yay poor glad lost amazing bored excited headache beautiful";

static const char *const syllables[][32] = {
    [ENGLISH] = {"th",  "er", "on", "an",  "re", "st", "en",  "at", "ed", "ing", "or",
                 "ou",  "ea", "ly", "is",  "it", "al", "sh",  "ch", "ow", "ay",  "wi",
                 "ble", "pr", "ck", "ght", "un", "mo", "ver", "be", "fi", "du"},
    [SPANISH] = {"de", "la",  "que", "el", "os", "es",  "ra", "ci", "ón", "do", "ta",
                 "co", "ña",  "mi",  "se", "po", "ar",  "ue", "lo", "ía", "na", "to",
                 "va", "lle", "mu",  "ca", "ro", "jar", "si", "te", "pa", "ez"},
    [JAPANESE] = {"の", "に", "は", "を", "た", "が", "で", "て", "と", "し", "れ",
                  "さ", "い", "る", "も", "す", "な", "か", "ま", "よ", "ね", "う",
                  "ん", "だ", "ら", "く", "き", "こ", "り", "っ", "あ", "お"},
};

static const char *const emoticons[2][4] = {{" :(", " :-(", " :(", " :'("},
                                            {" :)", " :-)", " :D", " ;)"}};

typedef struct {
    char bytes[15];
    unsigned char size;
} word;

/* Each language has its neutral words, then those of the classes, dealt out by turns. */
typedef struct {
    word words[LANGUAGE_COUNT][NEUTRAL_WORDS + CLASS_WORDS];
    fw_zipf neutral, users;
} vocabulary;

static void add_to_word(word *made, fw_text piece)
{
    if (made->size + piece.size <= sizeof made->bytes) {
        memcpy(made->bytes + made->size, piece.data, piece.size);
        made->size = (unsigned char)(made->size + piece.size);
    }
}

static word invent_word(size_t language, size_t rank)
{
    enum { FIRST_IDEOGRAPH = 0x4e00, IDEOGRAPHS = 3500 };
    fw_random random = fw_random_seeded(fw_hash_pair(language, rank), 0);
    word made = {};
    uint32_t count = (language == CHINESE ? 1 : 2) + (rank >= 500) + fw_random_below(&random, 2);
    for (uint32_t i = 0; i < count; i++) {
        if (language != CHINESE) {
            add_to_word(&made, fw_text_of(syllables[language][fw_random_below(&random, 32)]));
            continue;
        }
        uint32_t code = FIRST_IDEOGRAPH + fw_draw_rank(&random, fw_zipf_over(IDEOGRAPHS, 100));
        const char bytes[] = {(char)(0xe0 | code >> 12), (char)(0x80 | (code >> 6 & 63)),
                              (char)(0x80 | (code & 63))};
        add_to_word(&made, (fw_text){bytes, sizeof bytes});
    }
    return made;
}

static void use_real_words(word *words, const char *list)
{
    fw_text rest = fw_text_of(list);
    for (fw_text item; fw_text_next_item(&rest, ' ', &item); words++) {
        *words = (word){};
        add_to_word(words, item);
    }
}

static void *prepare(fw_error *error)
{
    vocabulary *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    for (size_t language = 0; language < LANGUAGE_COUNT; language++) {
        for (size_t rank = 0; rank < FW_COUNT(self->words[0]); rank++) {
            self->words[language][rank] = invent_word(language, rank);
        }
    }
    use_real_words(self->words[ENGLISH], common_words);
    use_real_words(self->words[ENGLISH] + NEUTRAL_WORDS, sentiment_words);
    self->neutral = fw_zipf_over(NEUTRAL_WORDS, 1.5F);
    self->users = fw_zipf_over(USERS, 1000);
    return self;
}

static void put_word(fw_buffer *out, const word *chosen, bool capital)
{
    char *room = fw_buffer_extend(out, chosen->size);
    if (room) {
        memcpy(room, chosen, sizeof *chosen); /* into the padding, at the most */
        *room = (char)(capital && fw_is_letter(*room) ? *room & ~0x20 : *room);
    }
}

static void put_words(fw_draft *draft, size_t language, uint32_t truth)
{
    const vocabulary *tables = draft->tables;
    fw_random *random = &draft->random;
    uint32_t classes = fw_class_count(draft);
    fw_zipf class_words = fw_zipf_over(CLASS_WORDS / classes, 4);
    double usual = draft->settings->length ? (double)draft->settings->length : USUAL_WORDS;
    uint32_t count = fw_draw_length(random, usual, 0.45F);
    for (uint32_t i = 0; i < count; i++) {
        double kind = fw_random_unit(random);
        uint32_t rank = 0;
        if (kind < own_word_chance + other_word_chance) {
            uint32_t other = (truth + 1 + fw_random_below(random, classes - 1)) % classes;
            rank = NEUTRAL_WORDS + fw_draw_rank(random, class_words) * classes +
                   (kind < own_word_chance ? truth : other);
        } else {
            rank = fw_draw_rank(random, tables->neutral);
        }
        if (i && language < JAPANESE) {
            fw_buffer_append_string(draft->out, kind > 0.96 ? ", " : " ");
        }
        put_word(draft->out, &tables->words[language][rank], i == 0 && fw_draw_chance(random, 0.5));
    }
}

static void put_text(fw_draft *draft, size_t language, uint32_t truth)
{
    static const char *const endings[] = {"", "", "", "", ".", ".", "!", "?", "...", "!!"};
    const vocabulary *tables = draft->tables;
    fw_random *random = &draft->random;
    if (fw_draw_chance(random, 0.3)) {
        fw_buffer_append_char(draft->out, '@');
        put_word(draft->out, &tables->words[ENGLISH][fw_random_below(random, NEUTRAL_WORDS)],
                 false);
        fw_put_integer(draft->out, fw_random_below(random, 100));
        fw_buffer_append_char(draft->out, ' ');
    }
    put_words(draft, language, truth);
    fw_buffer_append_string(draft->out, endings[fw_random_below(random, FW_COUNT(endings))]);
    if (fw_draw_chance(random, 0.05)) {
        fw_buffer_append_string(draft->out, " http://example.com/");
        fw_put_integer(draft->out, fw_random_below(random, 1000000));
    }
}

/* As tweets are logged: no label, several languages, and often an emoticon that gives one. */
static void put_status(fw_draft *draft, uint32_t truth, uint32_t label)
{
    fw_random *random = &draft->random;
    fw_buffer *out = draft->out;
    size_t language = fw_draw_chance(random, 0.8) ? ENGLISH : SPANISH + fw_random_below(random, 3);
    language = draft->settings->chinese ? CHINESE : language;
    fw_buffer_append_string(out, "{\"id\":");
    fw_put_integer(out, (draft->settings->seed % 1000 + 100) * 1000000000000000 +
                            (int64_t)draft->number);
    fw_buffer_append_string(out, ",\"uid\":");
    fw_put_integer(out, 1 + fw_draw_rank(random, ((const vocabulary *)draft->tables)->users));
    fw_buffer_append_string(out, ",\"lang\":\"");
    fw_buffer_append_string(out, language_codes[language]);
    fw_buffer_append_string(out, "\",\"text\":\"");
    put_text(draft, language, truth);
    double kind = fw_random_unit(random);
    if (kind < 0.6) {
        fw_buffer_append_string(out, emoticons[label % 2][fw_random_below(random, 4)]);
    }
    if (kind < 0.01) {
        fw_buffer_append_string(out, emoticons[1 - label % 2][0]);
    }
    fw_buffer_append_string(out, "\"}");
}

static void write_row(fw_draft *draft)
{
    uint32_t truth = fw_random_below(&draft->random, fw_class_count(draft));
    uint32_t label = fw_draw_label(draft, truth, label_noise);
    if (draft->format == JSON) {
        put_status(draft, truth, label);
        return;
    }
    fw_put_class(draft, label);
    fw_buffer_append_char(draft->out, '\t');
    put_text(draft, draft->settings->chinese ? CHINESE : ENGLISH, truth);
}

const fw_generator fw_tweets_generator = {
    .name = "tweets",
    .help = "short texts with a sentiment: label and text, or id, uid, lang and text",
    .formats = {[TSV] = "tsv", [JSON] = "json"},
    .headers = {[TSV] = "label\ttext\n"},
    .prepare = prepare,
    .write_row = write_row,
};
