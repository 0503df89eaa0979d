/* Moodle's GIFT. Blank lines separate questions of the form
 *
 *     ::name:: [format]text { answers } more text
 *
 * in which a backslash takes away the meaning of any of ~ = # { } : and \n is a line break.
 * The rules are those of Moodle's question/format/gift/format.php. */
#include "itembank/questions/formats/imported.h"
#include "itembank/questions/questions.h"
#include "itembank/text/words.h"

#include <math.h>

#define SPACES " \t\n"

/* The first of these characters that is not escaped, or the end of the text. */
static char *find(char *text, const char *characters)
{
    while (*text && !strchr(characters, *text))
        text += text[0] == '\\' && text[1] ? 2 : 1;
    return text;
}

static char *find_sequence(char *text, const char *sequence)
{
    const char first[] = {sequence[0], '\0'};
    for (text = find(text, first); *text && strncmp(text, sequence, strlen(sequence)) != 0;)
        text = find(text + 1, first);
    return text;
}

static char *unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool escaped = from[0] == '\\' && from[1] && strchr("~=#{}:\\n", from[1]);
        from += escaped;
        *to++ = *(escaped && *from == 'n' ? "\n" : from);
    }
    *to = '\0';
    return g_strstrip(text);
}

/* Takes a leading [format] off the text. Without one, *markup stays. */
static char *take_format(char *text, tailor_markup *markup)
{
    static const char *const NAMES[] = {[TAILOR_MARKUP_PLAIN] = "[plain]",
                                        [TAILOR_MARKUP_HTML] = "[html]",
                                        [TAILOR_MARKUP_AUTO] = "[moodle]",
                                        [TAILOR_MARKUP_MARKDOWN] = "[markdown]"};
    text += strspn(text, SPACES);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (g_ascii_strncasecmp(text, NAMES[i], strlen(NAMES[i])) == 0) {
            *markup = (tailor_markup)i;
            return text + strlen(NAMES[i]);
        }
    return text;
}

/* Ends the text at this sign, and returns what follows it. */
static char *cut_at(char *text, const char *sign)
{
    char *found = find_sequence(text, sign);
    char *rest = *found ? found + strlen(sign) : found;
    *found = '\0';
    return rest;
}

static void read_feedback(tailor_imported *question, char **into, char *text, tailor_markup markup)
{
    text = unescape(take_format(text, &markup));
    tailor_imported_read_feedback(question, into, text, markup);
}

static tailor_imported_answer *last_answer(const tailor_imported *question)
{
    return &g_array_index(question->answers, tailor_imported_answer, question->answers->len - 1);
}

/* "3", "3:0.5" or "1..5"; nothing, or *, is any other number. */
static void read_number(tailor_imported *question, char *text, double credit)
{
    if (!*g_strstrip(text) || strcmp(text, "*") == 0) {
        tailor_imported_add_answer(question, g_strdup(credit > 0 ? text : "*"), credit);
        return;
    }
    bool is_range = strstr(text, "..") != NULL, has_comma = strchr(text, ',') != NULL;
    const char *after = cut_at(text, is_range ? ".." : ":");
    double first = 0;
    double second = 0;
    if (!tailor_typed_number(text, &first) ||
        ((is_range || *after) && !tailor_typed_number(after, &second)))
        tailor_imported_refuse(question, has_comma ? "an ambiguous comma: write 1000 or 1.000"
                                                   : "a numerical answer that is not a number");
    if (is_range)
        tailor_imported_add_range(question, first, second, credit);
    else
        tailor_imported_add_answer(question, g_strdup(g_strchomp(text)), credit)->tolerance =
            fabs(second);
}

/* The text is what follows the answer's sign: an optional %credit%, the answer, any #feedback. */
static void read_answer(tailor_imported *question, char sign, char *text, tailor_markup markup)
{
    double credit = sign == '=' ? TAILOR_FULL_CREDIT : 0;
    char *feedback = cut_at(text, "#");
    text += strspn(text, SPACES);
    char *percent = *text == '%' ? strchr(text + 1, '%') : NULL;
    double stated;
    if (percent && tailor_parse_number(text + 1, (size_t)(percent - text - 1), &stated)) {
        credit = stated;
        text = percent + 1;
    }
    tailor_markup own = markup;
    text = take_format(text, &own);
    if (question->kind == TAILOR_IMPORTED_NUMERIC)
        read_number(question, text, credit);
    else if (question->kind == TAILOR_IMPORTED_SHORT)
        tailor_imported_add_answer(question, g_strdup(unescape(text)), credit);
    else
        tailor_imported_add_answer(
            question, tailor_markup_convert(unescape(text), own, &question->unsupported), credit);
    read_feedback(question, &last_answer(question)->feedback, feedback, markup);
}

/* {TRUE#feedback if wrong#feedback if right}. In small letters, {t} is a word to type. */
static bool read_true_false(tailor_imported *question, char *body, tailor_markup markup)
{
    static const char *const WORDS[] = {"T", "TRUE", "F", "FALSE", NULL};
    g_autofree char *word = g_strstrip(g_strndup(body, strcspn(body, "#")));
    if (!g_strv_contains(WORDS, word))
        return false;
    char *if_wrong = cut_at(body, "#");
    char *if_right = cut_at(if_wrong, "#");
    for (int i = 0; i < 2; i++) {
        bool is_right = (i == 0) == (*word == 'T');
        tailor_imported_answer *answer = tailor_imported_add_answer(
            question, g_strdup(i == 0 ? "True" : "False"), is_right ? TAILOR_FULL_CREDIT : 0);
        read_feedback(question, &answer->feedback, is_right ? if_right : if_wrong, markup);
    }
    return true;
}

static void read_answers(tailor_imported *question, char *body, tailor_markup markup)
{
    read_feedback(question, &question->explanation, cut_at(body, "####"), markup);
    g_strstrip(body);
    if (!*body) {
        tailor_imported_refuse(question, "essay");
        return;
    }
    if (*body == '#') {
        question->kind = TAILOR_IMPORTED_NUMERIC;
        body += 1 + strspn(body + 1, SPACES);
    } else if (read_true_false(question, body, markup)) {
        return;
    } else if (!*find(body, "~")) {
        question->kind = TAILOR_IMPORTED_SHORT;
        if (*find(body, "=") && strstr(body, "->"))
            tailor_imported_refuse(question, "matching");
    }
    /* GIFT cannot say, so Moodle takes its setting quiz/shuffleanswers, which is on by default. */
    question->shuffled = true;
    bool has_one_key = *find(body, "=") != '\0';
    int credited = 0;
    char sign = question->kind == TAILOR_IMPORTED_CHOICE ? '~' : '=';
    if (*body == '=' || *body == '~')
        sign = *body++;
    while (sign) {
        char *end = find(body, "=~");
        char next = *end;
        *end = '\0';
        read_answer(question, sign, body, markup);
        credited += last_answer(question)->credit > 0;
        sign = next;
        body = end + 1;
    }
    question->multiple = !has_one_key && credited > 1;
}

/* False if the braces do not match. */
static bool read_question(tailor_imported *question, char *text)
{
    char *name_end = g_str_has_prefix(text, "::") ? find_sequence(text + 2, "::") : NULL;
    if (name_end && *name_end) {
        *name_end = '\0';
        if (!question->id)
            question->id = g_strdup(unescape(text + 2));
        text = name_end + 2;
    }
    tailor_markup markup = TAILOR_MARKUP_AUTO;
    text = take_format(text, &markup);
    char *open = find(text, "{}");
    if (!*open) {
        tailor_imported_refuse(question, "description");
        return true;
    }
    char *close = find(open + 1, "{}");
    if (*open != '{' || *close != '}')
        return false;
    *open = *close = '\0';
    const char *after = g_strchomp(close + 1);
    if (*find(close + 1, "{"))
        tailor_imported_refuse(question, "several gaps");
    g_autofree char *whole = g_strconcat(text, *after ? "_____" : "", after, NULL);
    question->text = tailor_markup_convert(unescape(whole), markup, &question->unsupported);
    read_answers(question, open + 1, markup);
    return true;
}

/* A question without a name is told by the answers in braces of its first paragraph. */
bool tailor_is_gift(const char *text)
{
    while (g_str_has_prefix(text, "//")) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\r\n");
    }
    if (g_str_has_prefix(text, "::") || g_str_has_prefix(text, "$CATEGORY") ||
        text[strcspn(text, "{\n")] == '{')
        return true;
    /* A table has its separator in the first line too, but no line that opens or closes answers. */
    for (const char *open = strchr(text, '{'); open; open = strchr(open + 1, '{')) {
        const char *first = open + 1 + strspn(open + 1, " \t\r\n");
        const char *close = open + 1 + strcspn(open + 1, "{}");
        const char *end = close + (*close ? 1 + strspn(close + 1, " \t\r") : 0);
        if (*close == '}' && strchr("=~#TF", *first) && (!*end || *end == '\n') &&
            (strchr("=~", *first) || !strchr(",;\t", text[strcspn(text, ",;\t\n")])))
            return true;
    }
    return false;
}

typedef struct {
    GPtrArray *questions;
    GString *text; /* of the question so far */
    size_t line;   /* where it began */
    char *category, *id;
} gift_reader;

static tailor_status end_question(gift_reader *reader, const tailor_source *source,
                                  tailor_error *err)
{
    g_autofree char *id = g_steal_pointer(&reader->id);
    if (reader->text->len == 0)
        return TAILOR_OK;
    tailor_imported *question =
        tailor_imported_add(reader->questions, reader->line, reader->category);
    question->id = g_steal_pointer(&id);
    bool matched = read_question(question, reader->text->str);
    g_string_truncate(reader->text, 0);
    if (matched)
        return TAILOR_OK;
    return tailor_source_fail(
        source, reader->line, err,
        "the question's braces do not match; close its answers with }, put no "
        "blank line inside it, and write \\{ or \\} for a brace in the text");
}

static tailor_status read_line(gift_reader *reader, const tailor_source *source, char *line,
                               tailor_error *err)
{
    g_strstrip(g_strdelimit(line, "\r", ' '));
    if (!*line)
        return end_question(reader, source, err);
    if (g_str_has_prefix(line, "//")) {
        /* Moodle exports a question's ID number in a comment, as [id:...]. */
        const char *id = strstr(line, "[id:");
        if (id && !reader->id)
            reader->id = g_strstrip(g_strndup(id + 4, strcspn(id + 4, "]")));
    } else if (g_str_has_prefix(line, "$CATEGORY:")) {
        g_free(reader->category);
        reader->category = g_strdup(g_strchug(line + strlen("$CATEGORY:")));
    } else {
        if (reader->text->len == 0)
            reader->line = source->line - 1;
        g_string_append_c(g_string_append(reader->text, line), '\n');
    }
    return TAILOR_OK;
}

tailor_status tailor_read_gift(tailor_source *source, GPtrArray *questions, tailor_error *err)
{
    gift_reader reader = {.questions = questions, .text = g_string_new(NULL)};
    char *line;
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && (status = tailor_source_line(source, &line, err)) == TAILOR_OK)
        status = read_line(&reader, source, line, err);
    if (status == TAILOR_DONE)
        status = end_question(&reader, source, err);
    g_string_free(reader.text, true);
    g_free(reader.category);
    g_free(reader.id);
    return status;
}
