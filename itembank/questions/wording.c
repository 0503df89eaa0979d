/* A question's texts beyond its key: passages, feedback, and what must hold of them. */
#include "itembank/questions/markdown.h"
#include "itembank/questions/questions_draft.h"

const char *const tailor_part_names[TAILOR_PARTS] = {"text", "options", "passage_text",
                                                     "explanation", "feedback"};
const char *const tailor_match_names[TAILOR_MATCHES] = {"", "value", "text", "case"};

/* A label names a passage in a few words; a sentence or more is the passage itself. */
static bool is_prose(const char *label)
{
    enum { FEWEST_WORDS = 5, MOST_WORDS_OF_A_TITLE = 15, LONGEST_TITLE = 120 };
    int words = 1;
    for (const char *at = label; *at; at++)
        words += *at == ' ';
    const char *end = label + strlen(label);
    while (end > label && strchr("\"')", end[-1]))
        end--;
    bool ends_sentence = (end > label && strchr(".!?", end[-1])) || strstr(label, ".”");
    return (words >= FEWEST_WORDS && ends_sentence) || words > MOST_WORDS_OF_A_TITLE ||
           strlen(label) > LONGEST_TITLE || strstr(label, "。");
}

const char *tailor_question_passage_text(const tailor_question *question)
{
    const char *label = question->labels.passage;
    if (question->passage_text)
        return question->passage_text;
    return label && is_prose(label) ? label : NULL;
}

bool tailor_question_equal_options(const tailor_question *question, int *first, int *second)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);
    bool is_markdown = question->markdown & TAILOR_PART_OPTIONS;
    const char *texts[TAILOR_MAX_OPTIONS];
    for (int i = 0; i < question->option_count; i++) {
        texts[i] = question->options[i];
        if (is_markdown) {
            g_ptr_array_add(shown, tailor_wording_lines(texts[i], true, NULL));
            texts[i] = shown->pdata[i];
        }
        for (int earlier = 0; earlier < i; earlier++)
            if (g_strcmp0(texts[earlier], texts[i]) == 0) {
                *first = earlier + 1;
                *second = i + 1;
                return true;
            }
    }
    return false;
}

static tailor_status check_part(const tailor_question *question, int part, tailor_error *err)
{
    const char *const *texts[TAILOR_PARTS] = {&question->text, question->options,
                                              &question->passage_text, &question->explanation,
                                              question->feedback};
    const int counts[TAILOR_PARTS] = {1, question->option_count, 1, 1, question->feedback_count};
    for (int i = 0; i < counts[part]; i++) {
        const char *cause = texts[part][i] ? tailor_markdown_unshowable(texts[part][i]) : NULL;
        if (cause)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "the Markdown of its %s has %s, which a terminal cannot show",
                               tailor_part_names[part], cause);
    }
    return TAILOR_OK;
}

tailor_status tailor_question_check_wording(const tailor_question *question, tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    for (int part = 0; part < TAILOR_PARTS && status == TAILOR_OK; part++)
        if (question->markdown & 1U << part)
            status = check_part(question, part, err);
    return status;
}

/* Questions with one text and no label make a passage, named after the first of them. */
static void label_passages(tailor_questions *questions)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        tailor_question *question = tailor_questions_edit(questions, i);
        if (!question->passage_text || question->labels.passage)
            continue;
        if (!g_hash_table_contains(labels, question->passage_text))
            g_hash_table_insert(labels, (void *)question->passage_text,
                                (void *)question->labels.id);
        question->labels.passage = g_hash_table_lookup(labels, question->passage_text);
    }
}

tailor_status tailor_questions_share_passages(tailor_questions *questions,
                                              const tailor_questions *updates, tailor_error *err)
{
    label_passages(questions);
    g_autoptr(GHashTable) holders = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count = tailor_questions_count(questions);
    for (size_t i = 0; i < count; i++) {
        tailor_question *question = tailor_questions_edit(questions, i);
        if (!question->passage_text)
            continue;
        const tailor_question *holder = g_hash_table_lookup(holders, question->labels.passage);
        if (holder && !updates && strcmp(holder->passage_text, question->passage_text) != 0)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "items '%.60s' and '%.60s' give the passage '%.60s' different "
                               "texts; keep one",
                               holder->labels.id, question->labels.id, question->labels.passage);
        g_hash_table_insert(holders, (void *)question->labels.passage, question);
    }
    for (size_t i = 0; updates && i < tailor_questions_count(updates); i++) {
        const tailor_question *update = tailor_questions_at(updates, i);
        if (update->passage_text && update->labels.passage)
            g_hash_table_insert(holders, (void *)update->labels.passage, (void *)update);
    }
    for (size_t i = 0; i < count && g_hash_table_size(holders) > 0; i++) {
        tailor_question *question = tailor_questions_edit(questions, i);
        const char *label = question->labels.passage;
        const tailor_question *holder = label ? g_hash_table_lookup(holders, label) : NULL;
        if (!holder)
            continue;
        tailor_question part = {.passage_text = holder->passage_text, .markdown = holder->markdown};
        tailor_questions_copy_wording(questions, &part, question);
    }
    return TAILOR_OK;
}

void tailor_question_copy_format(const tailor_question *from, unsigned parts, tailor_question *into)
{
    into->markdown = (into->markdown & ~parts) | (from->markdown & parts);
}

unsigned tailor_question_parts(const tailor_question *question)
{
    return (question->text ? TAILOR_PART_TEXT : 0U) |
           (question->option_count ? TAILOR_PART_OPTIONS : 0U) |
           (question->passage_text ? TAILOR_PART_PASSAGE : 0U) |
           (question->explanation ? TAILOR_PART_EXPLANATION : 0U) |
           (question->feedback_count ? TAILOR_PART_FEEDBACK : 0U);
}
