/* Turns Moodle's questions into Tailor's. */
#include "itembank/questions/moodle.h"

#include "itembank/banks/bank_reader.h"
#include "itembank/text/csv.h"
#include "itembank/text/words.h"

#define FULL_CREDIT 99.99

static void clear_answer(void *answer)
{
    g_free(((tailor_moodle_answer *)answer)->text);
}

static void free_question(void *pointer)
{
    tailor_moodle_question *question = pointer;
    g_free(question->id);
    g_free(question->area);
    g_free(question->text);
    g_free(question->unsupported);
    g_array_unref(question->answers);
    g_free(question);
}

tailor_moodle_question *tailor_moodle_question_add(GPtrArray *questions, size_t line,
                                                   const char *category)
{
    tailor_moodle_question *question = g_new0(tailor_moodle_question, 1);
    question->line = line;
    question->answers = g_array_new(false, true, sizeof(tailor_moodle_answer));
    g_array_set_clear_func(question->answers, clear_answer);
    const char *slash = category ? strrchr(category, '/') : NULL;
    const char *area = slash ? slash + 1 : category;
    if (area && *area && strcmp(area, "top") != 0 && !g_str_has_prefix(area, "Default for "))
        question->area = g_strdup(area);
    g_ptr_array_add(questions, question);
    return question;
}

void tailor_moodle_refuse(tailor_moodle_question *question, const char *reason)
{
    if (!question->unsupported)
        question->unsupported = g_strdup(reason);
}

static const char *first_text(const tailor_source *source)
{
    const char *text = source->data + source->start;
    return text + strspn(text, " \t\r\n");
}

static bool is_xml(const tailor_source *source)
{
    const char *text = first_text(source);
    return g_str_has_prefix(text, "<?xml") || g_str_has_prefix(text, "<quiz") ||
           g_str_has_prefix(text, "<!--");
}

bool tailor_is_moodle(const tailor_source *source)
{
    const char *text = first_text(source);
    while (g_str_has_prefix(text, "//")) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\r\n");
    }
    return is_xml(source) || g_str_has_prefix(text, "::") || g_str_has_prefix(text, "$CATEGORY") ||
           text[strcspn(text, "{\n")] == '{' || g_str_has_suffix(source->name, ".gift");
}

static const tailor_moodle_answer *answer_at(const tailor_moodle_question *question, guint index)
{
    return &g_array_index(question->answers, tailor_moodle_answer, index);
}

static void check_answers(tailor_moodle_question *question)
{
    int right = 0;
    int partly = 0;
    for (guint i = 0; i < question->answers->len; i++) {
        const tailor_moodle_answer *answer = answer_at(question, i);
        bool is_right = answer->credit >= FULL_CREDIT;
        right += is_right;
        partly += answer->credit > 0 && !is_right;
        if (!answer->text || !*answer->text)
            tailor_moodle_refuse(question, "an empty answer");
        else if (is_right && question->kind != TAILOR_MOODLE_CHOICE && strchr(answer->text, '*'))
            tailor_moodle_refuse(question, "a wildcard answer");
    }
    if (question->kind == TAILOR_MOODLE_CHOICE && (right > 1 || (right == 0 && partly > 0)))
        tailor_moodle_refuse(question, "multiple response");
    else if (right == 0)
        tailor_moodle_refuse(question, "no right answer");
    if (question->kind == TAILOR_MOODLE_CHOICE && question->answers->len > TAILOR_MAX_OPTIONS)
        tailor_moodle_refuse(question, "too many options");
}

static void append_accepted(GString *accepted, const tailor_moodle_answer *answer)
{
    if (accepted->len > 0)
        g_string_append(accepted, accepted->str[accepted->len - 1] == '\\' ? " |" : "|");
    for (const char *at = answer->text; *at; at++) {
        if (*at == '|')
            g_string_append_c(accepted, '\\');
        g_string_append_c(accepted, *at);
    }
    if (answer->tolerance > 0)
        tailor_csv_number(g_string_append(accepted, " +- "), answer->tolerance);
}

static tailor_status add_question(tailor_bank_reader *reader,
                                  const tailor_moodle_question *question, GString *partial,
                                  tailor_error *err)
{
    const char *options[TAILOR_MAX_OPTIONS];
    tailor_question part = {.labels.id = question->id, .text = question->text, .options = options};
    /* A column of areas outranks the folder in which Moodle kept the question. */
    tailor_item_id known = tailor_questions_find(reader->questions, question->id);
    if (known == TAILOR_NO_ITEM || !tailor_questions_at(reader->questions, known)->labels.area) {
        part.labels.area = question->area;
        part.said = question->area ? TAILOR_SAID_CATEGORY : 0;
    }
    /* A column 'shuffle' outranks Moodle likewise. */
    if (question->kind == TAILOR_MOODLE_CHOICE &&
        (known == TAILOR_NO_ITEM || !tailor_questions_at(reader->questions, known)->shuffle))
        part.shuffle = question->shuffled ? TAILOR_SHUFFLE_YES : TAILOR_SHUFFLE_NO;
    g_autoptr(GString) accepted = g_string_new(NULL);
    bool has_partial = false;
    for (guint i = 0; i < question->answers->len; i++) {
        const tailor_moodle_answer *answer = answer_at(question, i);
        if (question->kind == TAILOR_MOODLE_CHOICE)
            options[part.option_count++] = answer->text;
        if (answer->credit < FULL_CREDIT)
            has_partial |= answer->credit > 0;
        else if (question->kind == TAILOR_MOODLE_CHOICE)
            part.key = part.option_count;
        else
            append_accepted(accepted, answer);
    }
    if (has_partial)
        tailor_mention(partial, question->id);
    part.accepted = accepted->len ? accepted->str : NULL;
    return tailor_bank_reader_add(reader, &part, 1, question->line, err);
}

static size_t list_unsupported(GPtrArray *questions, GString *list)
{
    size_t count = 0;
    for (guint i = 0; i < questions->len; i++) {
        tailor_moodle_question *question = questions->pdata[i];
        check_answers(question);
        if (!question->unsupported)
            continue;
        g_autofree char *mention =
            g_strdup_printf("'%.60s' on line %zu (%.60s)", question->id ? question->id : "",
                            question->line, question->unsupported);
        tailor_mention(list, mention);
        count++;
    }
    return count;
}

static tailor_status add_questions(tailor_bank_reader *reader, const tailor_source *source,
                                   GPtrArray *questions, const char *format, tailor_error *err)
{
    g_autoptr(GString) unsupported = g_string_new(NULL);
    g_autoptr(GString) partial = g_string_new(NULL);
    size_t skipped = list_unsupported(questions, unsupported);
    if (skipped > 0 && !tailor_read_option_is(reader->options->unsupported, "skip"))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s has questions that Tailor cannot give: %s. Remove them, or leave "
                           "them out with `unsupported = skip`",
                           source->name, unsupported->str);
    for (guint i = 0; i < questions->len; i++) {
        const tailor_moodle_question *question = questions->pdata[i];
        if (question->unsupported)
            continue;
        if (!question->id || !*question->id)
            return tailor_source_fail(source, question->line, err,
                                      "the question has no name, by which to join it to its "
                                      "parameters; give it one");
        tailor_status status = add_question(reader, question, partial, err);
        if (status != TAILOR_OK)
            return status;
    }
    tailor_read_note(reader->options, "%s: %zu questions in %s%s%s%s%s", source->name,
                     questions->len - skipped, format, skipped ? "; left out: " : "",
                     unsupported->str, partial->len ? "; partial credit counts as wrong in: " : "",
                     partial->str);
    return TAILOR_OK;
}

tailor_status tailor_read_moodle(tailor_bank_reader *reader, tailor_source *source,
                                 tailor_error *err)
{
    g_autoptr(GPtrArray) questions = g_ptr_array_new_with_free_func(free_question);
    bool xml = is_xml(source);
    tailor_status status = xml ? tailor_moodle_parse_xml(source, questions, err)
                               : tailor_moodle_parse_gift(source, questions, err);
    if (status != TAILOR_OK)
        return status;
    return add_questions(reader, source, questions, xml ? "Moodle XML" : "GIFT", err);
}
