#include "itembank/questions/option_set.h"

#include "itembank/questions/markdown.h"

bool tailor_question_is_multiple(const tailor_question *question)
{
    return question->accepted && question->option_count > 0;
}

tailor_option_set tailor_question_right_options(const tailor_question *question)
{
    return tailor_option_bit(question->key) | tailor_option_set_read(question, question->accepted);
}

static bool has_numeric_option(const tailor_question *question)
{
    double number;
    for (int i = 0; i < question->option_count; i++)
        if (question->options[i] && tailor_typed_number(question->options[i], &number))
            return true;
    return false;
}

/* In brackets a letter or a number is always a place. Outside them, beside options that are
 * numbers, "1,3" could be two places, two values or one decimal. */
static int option_named(const tailor_question *question, const char *word, bool bracketed)
{
    int place = tailor_question_option_at(question, word);
    if (place && bracketed)
        return place;
    int spelt = tailor_question_option_spelt(question, word);
    if (!place)
        return MAX(spelt, 0);
    bool doubtful =
        (spelt && spelt != place) || (!g_ascii_isalpha(*word) && has_numeric_option(question));
    return doubtful ? 0 : place;
}

static tailor_option_set read_list(const tailor_question *question, const char *list,
                                   const char *separators, bool bracketed)
{
    g_auto(GStrv) words = g_strsplit_set(list, separators, -1);
    tailor_option_set set = 0;
    for (char **word = words; *word; word++) {
        if (!*g_strstrip(*word) || strcmp(*word, "and") == 0)
            continue;
        tailor_option_set member = tailor_option_bit(option_named(question, *word, bracketed));
        if (!member)
            return 0;
        set |= member;
    }
    return set;
}

tailor_option_set tailor_option_set_read(const tailor_question *question, const char *text)
{
    static const char *const SEPARATORS[] = {";", ",", ";,+& "};
    if (!text)
        return 0;
    bool bracketed = *text == '[' && g_str_has_suffix(text, "]");
    g_autofree char *list = bracketed ? g_strndup(text + 1, strlen(text) - 2) : g_strdup(text);
    tailor_option_set set = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SEPARATORS) && !set; i++)
        set = read_list(question, list, SEPARATORS[i], bracketed);
    return set;
}

const char *tailor_option_set_text(tailor_option_set set)
{
    g_autoptr(GString) text = g_string_new("[");
    for (int option = 1; option <= TAILOR_MAX_OPTIONS; option++)
        if (set & tailor_option_bit(option))
            g_string_append_printf(text, "%s%c", text->len > 1 ? "," : "", 'A' + option - 1);
    return g_intern_string(g_string_append_c(text, ']')->str);
}

tailor_option_set tailor_option_set_move(tailor_option_set set, const int *places)
{
    tailor_option_set moved = 0;
    for (int option = 1; option <= TAILOR_MAX_OPTIONS; option++) {
        if (!(set & tailor_option_bit(option)))
            continue;
        if (!places[option - 1])
            return 0;
        moved |= tailor_option_bit(places[option - 1]);
    }
    return moved;
}

char *tailor_option_set_wording(const tailor_question *question, tailor_option_set set)
{
    GString *words = g_string_new(NULL);
    for (int option = 1; option <= question->option_count; option++) {
        if (!(set & tailor_option_bit(option)))
            continue;
        g_autofree char *lines = tailor_wording_lines(
            question->options[option - 1], question->markdown & TAILOR_PART_OPTIONS, NULL);
        g_string_append_printf(words, "%s%s", words->len ? "; " : "", lines);
    }
    return g_string_free(words, FALSE);
}
