/* Updates stored questions from an import. */
#include "itembank/exam/exam.h"

#include <glib.h>

typedef struct {
    tailor_questions *merged;
    /* Not NULL where some incoming question has the label: a blank one is then meant to be blank.
     */
    tailor_labels given;
    bool only_incoming;
} merger;

static const char *either(const char *incoming, const char *stored)
{
    return incoming ? incoming : stored;
}

static tailor_labels labels_given(const tailor_questions *incoming)
{
    tailor_labels given = {0};
    for (size_t i = 0; i < tailor_questions_count(incoming); i++) {
        const tailor_labels *labels = &tailor_questions_at(incoming, i)->labels;
        given.area = either(given.area, labels->area);
        given.passage = either(given.passage, labels->passage);
        given.enemies = either(given.enemies, labels->enemies);
    }
    return given;
}

static void keep_labels(const merger *work, const tailor_labels *stored, tailor_question *question)
{
    if (work->only_incoming && question->text && tailor_question_has_parameters(question))
        return;
    if (!work->given.area)
        question->labels.area = stored->area;
    if (!work->given.passage)
        question->labels.passage = stored->passage;
    if (!work->given.enemies)
        question->labels.enemies = stored->enemies;
}

static tailor_status keep_wording(const tailor_question *stored, tailor_question *question,
                                  tailor_error *err)
{
    /* Without options a key reads as a typed answer, but without text either it is a new key for
     * the stored question. */
    const char *key = question->accepted;
    bool has_own_answers = question->option_count > 0 || (key && question->text);
    question->text = either(question->text, stored->text);
    if (has_own_answers)
        return TAILOR_OK;
    question->options = stored->options;
    question->option_count = stored->option_count;
    question->accepted = stored->accepted;
    question->key = stored->key;
    question->reversed |= stored->reversed;
    return key ? tailor_question_set_key(question, key, err) : TAILOR_OK;
}

/* Either may be NULL, but not both. */
static tailor_status add(const merger *work, const tailor_question *stored,
                         const tailor_question *incoming, tailor_error *err)
{
    tailor_question question = incoming ? *incoming : *stored;
    tailor_status status = TAILOR_OK;
    if (stored && incoming) {
        keep_labels(work, &stored->labels, &question);
        status = keep_wording(stored, &question, err);
        if (!tailor_question_has_parameters(incoming) && tailor_question_has_parameters(stored)) {
            question.item = stored->item;
            question.pilot = stored->pilot;
        }
    }
    if (status == TAILOR_OK)
        status = tailor_questions_add(work->merged, &question, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "item '%s', joined with its stored version", question.labels.id);
    return status;
}

static const tailor_question *namesake(const tailor_questions *questions,
                                       const tailor_question *question)
{
    tailor_item_id index = tailor_questions_find(questions, question->labels.id);
    return index == TAILOR_NO_ITEM ? NULL : tailor_questions_at(questions, index);
}

static bool any_parameters(const tailor_questions *questions)
{
    for (size_t i = 0; i < tailor_questions_count(questions); i++)
        if (tailor_question_has_parameters(tailor_questions_at(questions, i)))
            return true;
    return false;
}

/* Whether any stored parameters would be carried over. */
static bool keeps_parameters(const tailor_questions *stored, const tailor_questions *incoming,
                             bool only_incoming)
{
    for (size_t i = 0; i < tailor_questions_count(stored); i++) {
        const tailor_question *old = tailor_questions_at(stored, i);
        const tailor_question *update = namesake(incoming, old);
        if (tailor_question_has_parameters(old) &&
            (update ? !tailor_question_has_parameters(update) : !only_incoming))
            return true;
    }
    return false;
}

tailor_status tailor_questions_merge(const tailor_questions *stored,
                                     const tailor_questions *incoming, bool only_incoming,
                                     tailor_questions **out, tailor_error *err)
{
    *out = NULL;
    int dimensions = tailor_questions_dimensions(any_parameters(incoming) ? incoming : stored);
    if (dimensions != tailor_questions_dimensions(stored) &&
        keeps_parameters(stored, incoming, only_incoming))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the new items have %d dimensions and the stored ones %d; import "
                           "parameters for every item, or use --replace",
                           dimensions, tailor_questions_dimensions(stored));
    tailor_questions *merged = tailor_questions_new(dimensions);
    merger work = {merged, labels_given(incoming), only_incoming};
    tailor_status status = TAILOR_OK;
    size_t kept = only_incoming ? 0 : tailor_questions_count(stored);
    for (size_t i = 0; i < kept && status == TAILOR_OK; i++) {
        const tailor_question *old = tailor_questions_at(stored, i);
        status = add(&work, old, namesake(incoming, old), err);
    }
    for (size_t i = 0; i < tailor_questions_count(incoming) && status == TAILOR_OK; i++) {
        const tailor_question *update = tailor_questions_at(incoming, i);
        if (!namesake(merged, update))
            status = add(&work, namesake(stored, update), update, err);
    }
    if (status != TAILOR_OK)
        g_clear_pointer(&merged, tailor_questions_free);
    *out = merged;
    return status;
}
