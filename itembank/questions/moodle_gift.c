/* Moodle's GIFT. Blank lines separate questions of the form
 *
 *     ::name:: [format]text { answers } more text
 *
 * in which a backslash takes away the meaning of any of ~ = # { } : and \n is a line break. */
#include "itembank/questions/moodle.h"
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

/* Takes a leading [format] off the text, and notes whether it is HTML. */
static char *take_format(char *text, bool *is_html)
{
    text += strspn(text, SPACES);
    size_t length = strcspn(text, "]");
    if (*text != '[' || !text[length] ||
        !tailor_word_in(text + 1, length - 1, "html|moodle|plain|markdown"))
        return text;
    *is_html = g_ascii_tolower(text[1]) == 'h';
    return text + length + 1;
}

static bool parse_part(const char *text, size_t length, double *out)
{
    g_autofree char *part = g_strstrip(g_strndup(text, length));
    return tailor_parse_number(part, strlen(part), out);
}

/* "3", "3:0.5" or "1..5". */
static void read_number(tailor_moodle_question *question, const char *text,
                        tailor_moodle_answer *answer)
{
    const char *dots = strstr(text, "..");
    const char *mark = dots ? dots : text + strcspn(text, ":");
    const char *after = *mark ? mark + (dots ? 2 : 1) : "0";
    double first = 0;
    double second = 0;
    g_autofree char *before = g_strndup(text, (size_t)(mark - text));
    if (!tailor_typed_number(before, &first) || !tailor_typed_number(after, &second))
        tailor_moodle_refuse(question, strchr(text, ',')
                                           ? "an ambiguous comma: write 1000 or 1.000"
                                           : "a numerical answer that is not a number");
    answer->tolerance = fabs(dots ? second / 2 - first / 2 : second);
    char middle[G_ASCII_DTOSTR_BUF_SIZE];
    answer->text =
        g_strdup(dots ? g_ascii_formatd(middle, sizeof middle, "%.15g", first / 2 + second / 2)
                      : g_strstrip(before));
}

/* The text is what follows the answer's sign: an optional %credit%, the answer, any #feedback. */
static void read_answer(tailor_moodle_question *question, char sign, char *text, bool is_html)
{
    tailor_moodle_answer answer = {.credit = sign == '=' ? 100 : 0};
    *find(text, "#") = '\0';
    text += strspn(text, SPACES);
    char *percent = *text == '%' ? strchr(text + 1, '%') : NULL;
    double credit;
    if (percent && parse_part(text + 1, (size_t)(percent - text - 1), &credit)) {
        answer.credit = credit;
        text = percent + 1;
    }
    if (question->kind == TAILOR_MOODLE_NUMERIC) {
        if (answer.credit <= 0)
            return;
        read_number(question, text, &answer);
    } else {
        text = unescape(take_format(text, &is_html));
        answer.text = tailor_moodle_plain_text(question, text,
                                               is_html && question->kind == TAILOR_MOODLE_CHOICE);
    }
    g_array_append_val(question->answers, answer);
}

static bool read_true_false(tailor_moodle_question *question, const char *body)
{
    g_autofree char *word = g_strstrip(g_strndup(body, strcspn(body, "#")));
    if (!tailor_word_in(word, strlen(word), "T|TRUE|F|FALSE"))
        return false;
    bool truth = tailor_parse_truth(word) == 1;
    const tailor_moodle_answer answers[] = {{g_strdup("True"), truth ? 100 : 0, 0},
                                            {g_strdup("False"), truth ? 0 : 100, 0}};
    g_array_append_vals(question->answers, answers, G_N_ELEMENTS(answers));
    return true;
}

static void read_answers(tailor_moodle_question *question, char *body, bool is_html)
{
    *find_sequence(body, "####") = '\0';
    g_strstrip(body);
    if (!*body) {
        tailor_moodle_refuse(question, "essay");
        return;
    }
    if (*body == '#') {
        question->kind = TAILOR_MOODLE_NUMERIC;
        body += 1 + strspn(body + 1, SPACES);
    } else if (read_true_false(question, body)) {
        return;
    } else if (!*find(body, "~")) {
        question->kind = TAILOR_MOODLE_SHORT;
        if (strstr(body, "->"))
            tailor_moodle_refuse(question, "matching");
    }
    /* GIFT cannot say, so Moodle takes its setting quiz/shuffleanswers, which is on by default. */
    question->shuffled = true;
    char sign = '=';
    if (*body == '=' || *body == '~')
        sign = *body++;
    while (sign) {
        char *end = find(body, "=~");
        char next = *end;
        *end = '\0';
        read_answer(question, sign, body, is_html);
        sign = next;
        body = end + 1;
    }
}

/* False if the braces do not match. */
static bool read_question(tailor_moodle_question *question, char *text)
{
    char *name_end = g_str_has_prefix(text, "::") ? find_sequence(text + 2, "::") : NULL;
    if (name_end && *name_end) {
        *name_end = '\0';
        if (!question->id)
            question->id = g_strdup(unescape(text + 2));
        text = name_end + 2;
    }
    bool is_html = false;
    text = take_format(text, &is_html);
    char *open = find(text, "{}");
    if (!*open) {
        tailor_moodle_refuse(question, "description");
        return true;
    }
    char *close = find(open + 1, "{}");
    if (*open != '{' || *close != '}')
        return false;
    *open = *close = '\0';
    const char *after = g_strchomp(close + 1);
    if (*find(close + 1, "{"))
        tailor_moodle_refuse(question, "several gaps");
    g_autofree char *whole = g_strconcat(text, *after ? "_____" : "", after, NULL);
    question->text = tailor_moodle_plain_text(question, unescape(whole), is_html);
    read_answers(question, open + 1, is_html);
    return true;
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
    tailor_moodle_question *question =
        tailor_moodle_question_add(reader->questions, reader->line, reader->category);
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

tailor_status tailor_moodle_parse_gift(tailor_source *source, GPtrArray *questions,
                                       tailor_error *err)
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
