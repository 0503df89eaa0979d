/* Which options keep their place when a question is shuffled. */
#include "itembank/questions/questions.h"

#include "itembank/text/words.h"

/* In lower case, as tailor_fold_text leaves them. */
#define QUANTIFIERS "all|none|both|neither|either|any|each|some|one|two|three|not|no"
#define NOUNS "option|options|answer|answers|choice|choices|alternative|alternatives"
#define PLACES "above|below|preceding|previous|foregoing|former|latter|these|those|them|others"
#define FOREIGN_PLACES                                                                             \
    "anteriores|précédentes|précédents|dessus|precedenti|genannten|obigen|bovenstaande|acima"
#define CONNECTIVES "and|or|nor|but|only|y|et|ou|und|oder|&|+"
#define FILLERS                                                                                    \
    "of|the|is|are|correct|true|false|right|wrong|incorrect|apply|applies|listed|given|"           \
    "mentioned|more|than|statements|reasons"

/* What the words of an option amount to. */
typedef struct {
    int letters, numbers; /* that name another option */
    uint32_t named;       /* a bit for each such option */
    bool quantifies, has_noun, points, points_in_translation;
    int other_words;
} reading;

static bool is_among(const char *word, const char *words)
{
    return tailor_word_in(word, strlen(word), words);
}

static void read_word(const tailor_question *question, const char *word, reading *out)
{
    int option = tailor_question_option_at(question, word);
    if (option > 0) {
        out->named |= 1U << (option - 1);
        *(g_ascii_isalpha(*word) ? &out->letters : &out->numbers) += 1;
    } else if (is_among(word, QUANTIFIERS)) {
        out->quantifies = true;
    } else if (is_among(word, NOUNS)) {
        out->has_noun = true;
    } else if (is_among(word, PLACES)) {
        out->points = true;
    } else if (is_among(word, FOREIGN_PLACES)) {
        out->points_in_translation = true;
    } else if (*word && !is_among(word, CONNECTIVES "|" FILLERS)) {
        out->other_words++;
    }
}

static reading read_option(const tailor_question *question, int index)
{
    g_autofree char *folded = tailor_fold_text(question->options[index], "");
    g_auto(GStrv) words = g_strsplit_set(folded, " .,;:!()", -1);
    reading found = {0};
    for (char **word = words; *word; word++)
        read_word(question, g_str_has_prefix(*word, "ci-") ? *word + 3 : *word, &found);
    return found;
}

/* "Both A and B" or "Options 1 and 2", but not the value "1 and 2", nor an "A and B" beside "A
 * only" and "B only", whose letters must come from the question's text. */
static bool names_others(const reading *options, int count, int index)
{
    const reading *option = &options[index];
    bool lists = option->letters > 1 || (option->numbers > 1 && option->quantifies) ||
                 (option->named && option->has_noun);
    for (int other = 0; lists && other < count; other++)
        if (option->named >> other & 1U && options[other].letters && !options[other].other_words)
            return false;
    return lists && option->other_words == 0;
}

/* "None of the above", "All of these are true", "No answer is right". A noun may follow: "All of
 * the above animals". */
static bool sums_up_others(const reading *option)
{
    if (option->points_in_translation)
        return true;
    if (option->points)
        return option->other_words <= (option->quantifies ? 2 : 0);
    return option->quantifies && !option->named && option->other_words == 0 && option->has_noun;
}

void tailor_question_fixed_options(const tailor_question *question, bool fixed[TAILOR_MAX_OPTIONS])
{
    int count = question->option_count;
    reading options[TAILOR_MAX_OPTIONS] = {0};
    for (int i = 0; i < count; i++)
        options[i] = read_option(question, i);
    bool all = question->kind == TAILOR_KIND_RATING || question->shuffle == TAILOR_SHUFFLE_NO;
    for (int i = 0; i < count; i++)
        all |= names_others(options, count, i);
    for (int i = 0; i < count; i++)
        fixed[i] = all || sums_up_others(&options[i]) ||
                   (i > 1 && is_among(question->options[i], "both|neither|either|all|none|other"));
}
