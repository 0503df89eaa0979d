/* Aiken: a question, its options on lines such as "A. text" or "B) text", and then "ANSWER: B".
 * Every text is plain. */
#include "itembank/questions/formats/imported.h"

/* The option's number from 1, or 0 if the line is no option. */
static guint option_of(const char *line)
{
    bool is_option = g_ascii_isalpha(line[0]) && (line[1] == '.' || line[1] == ')') &&
                     (line[2] == ' ' || line[2] == '\t' || g_str_has_prefix(line + 2, "\u00A0"));
    return is_option ? (guint)(g_ascii_toupper(line[0]) - 'A') + 1 : 0;
}

/* What follows "ANSWER:", or NULL. */
static const char *key_of(const char *line)
{
    if (g_ascii_strncasecmp(line, "answer", strlen("answer")) != 0)
        return NULL;
    line += strlen("answer");
    line += strspn(line, " ");
    return *line == ':' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

/* A table's cell may hold such lines too, but then its header comes first and a quote is open. */
bool tailor_is_aiken(const char *text)
{
    bool has_options = false, is_quoted = false;
    for (const char *line = text; *line; line += strspn(line, " \t\r\n")) {
        has_options |= option_of(line) == 2 && !is_quoted;
        if (has_options && key_of(line))
            return true;
        for (; *line && *line != '\n'; line++)
            is_quoted =
                *line == '"' ? !is_quoted && line > text && strchr(",;\t\"", line[-1]) : is_quoted;
    }
    return false;
}

static char *markdown_of(const char *text)
{
    return tailor_markup_convert(text, TAILOR_MARKUP_PLAIN, NULL);
}

typedef struct {
    tailor_source *source;
    GPtrArray *questions;
    tailor_imported *question; /* NULL between questions */
    GString *text;
} aiken_reader;

static tailor_status read_key(aiken_reader *self, const char *key, tailor_error *err)
{
    GArray *answers = self->question ? self->question->answers : NULL;
    bool is_letter = g_ascii_isalpha(key[0]) && !key[1 + strspn(key + 1, ".)")];
    guint number = is_letter ? (guint)(g_ascii_toupper(key[0]) - 'A') + 1 : 0;
    if (!answers || number < 1 || number > answers->len)
        return tailor_source_fail(self->source, self->source->line - 1, err,
                                  "'%.60s' is not the letter of one option above it; write each "
                                  "option as 'A. text', and one letter after ANSWER:",
                                  key);
    g_array_index(answers, tailor_imported_answer, number - 1).credit = TAILOR_FULL_CREDIT;
    self->question->text = markdown_of(self->text->str);
    self->question = NULL;
    g_string_truncate(self->text, 0);
    return TAILOR_OK;
}

static tailor_status read_line(aiken_reader *self, const char *line, tailor_error *err)
{
    const char *start = line + strspn(line, " \t");
    if (!*start)
        return TAILOR_OK;
    const char *key = key_of(start);
    if (key)
        return read_key(self, key, err);
    if (!self->question) {
        self->question = tailor_imported_add(self->questions, self->source->line - 1, NULL);
        /* Aiken cannot say, and Moodle's default is to shuffle. */
        self->question->shuffled = true;
    }
    guint count = self->question->answers->len;
    if (self->text->len > 0 && option_of(start) == count + 1)
        tailor_imported_add_answer(self->question,
                                   markdown_of(start + (g_ascii_isspace(start[2]) ? 3 : 4)), 0);
    else if (count == 0)
        g_string_append_c(g_string_append(self->text, line), '\n');
    else
        return tailor_source_fail(self->source, self->source->line - 1, err,
                                  "in Aiken, option %c or a line such as 'ANSWER: A' must come "
                                  "here; keep each option on one line",
                                  'A' + MIN(count, TAILOR_MAX_OPTIONS - 1));
    return TAILOR_OK;
}

tailor_status tailor_read_aiken(tailor_source *source, GPtrArray *questions, tailor_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    aiken_reader self = {source, questions, NULL, text};
    char *line;
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && (status = tailor_source_line(source, &line, err)) == TAILOR_OK)
        status = read_line(&self, g_strchomp(line), err);
    if (status == TAILOR_DONE && self.question)
        return tailor_source_fail(source, self.question->line, err,
                                  "the question has no line such as 'ANSWER: A'; add one");
    return status == TAILOR_DONE ? TAILOR_OK : status;
}
