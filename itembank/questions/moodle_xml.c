/* Moodle XML. GMarkup knows no external entities, so a file cannot make it read another. */
#include "itembank/questions/moodle.h"
#include "itembank/text/words.h"

enum { DEEPEST = 64 };

typedef struct {
    GPtrArray *questions;
    tailor_moodle_question *question; /* NULL outside one */
    char *category;
    GString *text; /* of the innermost element */
    size_t line;
    int depth;
    bool is_html, is_true_false;
} xml_reader;

static const char *attribute(const char **names, const char **values, const char *name)
{
    for (; *names; names++, values++)
        if (strcmp(*names, name) == 0)
            return *values;
    return "";
}

static double number_or_error(const char *text, GError **error)
{
    double value = 0;
    if (*text && !tailor_parse_number(text, strlen(text), &value))
        g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
                    "'%.60s' is not a number", text);
    return value;
}

static void open_question(xml_reader *reader, const char *type)
{
    reader->question = NULL;
    if (strcmp(type, "category") == 0)
        return;
    tailor_moodle_question *question =
        tailor_moodle_question_add(reader->questions, reader->line, reader->category);
    reader->question = question;
    reader->is_true_false = strcmp(type, "truefalse") == 0;
    if (strcmp(type, "shortanswer") == 0)
        question->kind = TAILOR_MOODLE_SHORT;
    else if (strcmp(type, "numerical") == 0)
        question->kind = TAILOR_MOODLE_NUMERIC;
    else if (strcmp(type, "multichoice") != 0 && !reader->is_true_false)
        tailor_moodle_refuse(question, *type ? type : "no type");
}

static void open_element(GMarkupParseContext *context, const char *name, const char **names,
                         const char **values, void *data, GError **error)
{
    (void)context;
    xml_reader *reader = data;
    g_string_truncate(reader->text, 0);
    reader->depth++;
    if (reader->depth > DEEPEST || (reader->depth == 1 && strcmp(name, "quiz") != 0)) {
        g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_UNKNOWN_ELEMENT,
                    "<%.60s> does not belong here; export the questions as Moodle XML, or a "
                    "workbook as CSV",
                    name);
    } else if (reader->depth == 2) {
        open_question(reader, strcmp(name, "question") == 0 ? attribute(names, values, "type")
                                                            : "category");
    } else if (reader->depth == 3 && reader->question) {
        const char *format = attribute(names, values, "format");
        reader->is_html = strcmp(format, "plain_text") != 0 && strcmp(format, "markdown") != 0;
        if (strcmp(name, "answer") != 0)
            return;
        tailor_moodle_answer answer = {
            .credit = number_or_error(attribute(names, values, "fraction"), error)};
        g_array_append_val(reader->question->answers, answer);
    }
}

static void replace(char **text, char *fresh)
{
    g_free(*text);
    *text = fresh;
}

static void close_in_answer(xml_reader *reader, const char *name, const char *text, GError **error)
{
    tailor_moodle_question *question = reader->question;
    tailor_moodle_answer *answer =
        &g_array_index(question->answers, tailor_moodle_answer, question->answers->len - 1);
    if (strcmp(name, "tolerance") == 0)
        answer->tolerance = number_or_error(text, error);
    if (strcmp(name, "text") != 0)
        return;
    bool is_html = reader->is_html && question->kind == TAILOR_MOODLE_CHOICE;
    replace(&answer->text, tailor_moodle_plain_text(question, text, is_html));
    if (reader->is_true_false)
        answer->text[0] = g_ascii_toupper(answer->text[0]);
}

/* An element directly inside <question>, or inside its child parent. */
static void close_in_question(xml_reader *reader, const char *parent, const char *name,
                              const char *text, GError **error)
{
    tailor_moodle_question *question = reader->question;
    bool is_text = reader->depth == 4 && strcmp(name, "text") == 0;
    if (reader->depth == 4 && strcmp(parent, "answer") == 0)
        close_in_answer(reader, name, text, error);
    else if (is_text && strcmp(parent, "questiontext") == 0)
        replace(&question->text, tailor_moodle_plain_text(question, text, reader->is_html));
    else if ((is_text && strcmp(parent, "name") == 0 && !question->id) ||
             (strcmp(name, "idnumber") == 0 && *text))
        replace(&question->id, g_strdup(text));
    else if (strcmp(name, "single") == 0 && tailor_word_in(text, strlen(text), "false|0"))
        tailor_moodle_refuse(question, "multiple response");
    else if (strcmp(name, "shuffleanswers") == 0 && !reader->is_true_false)
        question->shuffled = *text && !tailor_word_in(text, strlen(text), "false|0");
    else if (strcmp(name, "usecase") == 0 && tailor_word_in(text, strlen(text), "true|1"))
        tailor_moodle_refuse(question, "a case-sensitive answer");
    else if (strcmp(name, "unit") == 0)
        tailor_moodle_refuse(question, "a number with units");
}

static void close_element(GMarkupParseContext *context, const char *name, void *data,
                          GError **error)
{
    xml_reader *reader = data;
    if (reader->depth == 3 || reader->depth == 4) {
        const char *parent = g_markup_parse_context_get_element_stack(context)->next->data;
        const char *text = g_strstrip(reader->text->str);
        if (reader->question)
            close_in_question(reader, parent, name, text, error);
        else if (strcmp(parent, "category") == 0 && strcmp(name, "text") == 0)
            replace(&reader->category, g_strdup(text));
    }
    g_string_truncate(reader->text, 0);
    reader->depth--;
}

static void add_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                     GError **error)
{
    (void)context;
    (void)error;
    /* Moodle writes the first half of a Windows line ending as &#13;. */
    for (gsize i = 0; i < length; i++)
        if (text[i] != '\r')
            g_string_append_c(((xml_reader *)data)->text, text[i]);
}

tailor_status tailor_moodle_parse_xml(tailor_source *source, GPtrArray *questions,
                                      tailor_error *err)
{
    static const GMarkupParser PARSER = {open_element, close_element, add_text, NULL, NULL};
    xml_reader reader = {.questions = questions, .text = g_string_new(NULL)};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&PARSER, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
    g_autoptr(GError) error = NULL;
    char *line;
    tailor_status status;
    while ((status = tailor_source_line(source, &line, err)) == TAILOR_OK) {
        reader.line = source->line - 1;
        if (!g_markup_parse_context_parse(context, line, -1, &error) ||
            !g_markup_parse_context_parse(context, "\n", 1, &error))
            break;
    }
    if (status == TAILOR_DONE && g_markup_parse_context_end_parse(context, &error))
        status = TAILOR_OK;
    g_free(reader.category);
    g_string_free(reader.text, true);
    if (error)
        return tailor_source_fail(source, reader.line, err, "this is not valid Moodle XML: %s",
                                  error->message);
    return status;
}
