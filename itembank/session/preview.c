/* Every question gets a stand-in item of difficulty 0. The criterion "nearest" then finds them all
 * equal, and a tie goes to the earlier. */
#include "itembank/session/preview.h"

#include "itembank/exam/records.h"

static tailor_item stand_in(const tailor_question *question)
{
    int categories = question->key || question->accepted ? 2 : question->option_count;
    tailor_item item = {.model = categories > 2 ? TAILOR_GRADED : TAILOR_BINARY,
                        .categories = categories,
                        .slopes = {1},
                        .upper = 1};
    for (int k = 0; k + 1 < categories; k++)
        item.intercepts[k] = (categories - 2 - 2 * k) / 8.0;
    return item;
}

static tailor_status add(tailor_questions *questions, const tailor_question *original,
                         tailor_error *err)
{
    tailor_question question = *original;
    question.passage_text = tailor_question_passage_text(original);
    question.labels = (tailor_labels){.id = original->labels.id};
    question.item = stand_in(original);
    question.pilot = false;
    question.difficulty_rating = 0;
    question.said = 0;
    return tailor_questions_add(questions, &question, err);
}

tailor_status tailor_preview_questions(const tailor_questions *bank, const GPtrArray *ids,
                                       tailor_questions **out, tailor_error *err)
{
    *out = tailor_questions_new(1);
    tailor_status status = TAILOR_OK;
    size_t count = ids->len ? ids->len : tailor_questions_count(bank);
    for (size_t i = 0; i < count && status == TAILOR_OK; i++) {
        size_t index = ids->len ? tailor_questions_find(bank, ids->pdata[i]) : i;
        if (index == TAILOR_NO_ITEM)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "there is no item '%.60s'; `tailor bank show` lists them",
                               (char *)ids->pdata[i]);
        const tailor_question *question = tailor_questions_at(bank, index);
        if (tailor_question_is_worded(question))
            status = add(*out, question, err);
        else if (ids->len)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "item '%.60s' has no text or no options to show",
                               question->labels.id);
    }
    if (status == TAILOR_OK && tailor_questions_count(*out) == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "no item has text and options or a key to show");
    return status;
}

tailor_status tailor_preview_settings(const tailor_settings *design, size_t count,
                                      tailor_settings *settings, tailor_error *err)
{
    static const char *const KEPT[] = {"title", "instructions", "closing", "language",
                                       "shuffle-options"};
    static const char *const FIXED[][2] = {{"select", "nearest"}, {"estimator", "eap"},
                                           {"se", "0"},           {"min-items", "0"},
                                           {"allow-skip", "yes"}, {"show-result", "no"}};
    tailor_status status = tailor_settings_set_number(settings, "max-items", (double)count, err);
    for (size_t i = 0; i < G_N_ELEMENTS(KEPT) && status == TAILOR_OK; i++)
        status = tailor_settings_set(settings, KEPT[i], tailor_settings_text(design, KEPT[i]), err);
    for (size_t i = 0; i < G_N_ELEMENTS(FIXED) && status == TAILOR_OK; i++)
        status = tailor_settings_set(settings, FIXED[i][0], FIXED[i][1], err);
    return status;
}
