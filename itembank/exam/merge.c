/* Updates stored questions from an import. */
#include "itembank/exam/exam.h"

#include <glib.h>

static const char *either(const char *incoming, const char *stored)
{
    return incoming ? incoming : stored;
}

static tailor_question updated(const tailor_question *stored, const tailor_question *incoming)
{
    tailor_question result = *incoming;
    result.labels.area = either(incoming->labels.area, stored->labels.area);
    result.labels.passage = either(incoming->labels.passage, stored->labels.passage);
    result.labels.enemies = either(incoming->labels.enemies, stored->labels.enemies);
    result.text = either(incoming->text, stored->text);
    if (incoming->option_count == 0 && !incoming->accepted) {
        result.options = stored->options;
        result.option_count = stored->option_count;
        result.accepted = stored->accepted;
        result.key = incoming->key ? incoming->key : stored->key;
        result.reversed = incoming->reversed || stored->reversed;
    }
    if (!tailor_question_has_parameters(incoming) && tailor_question_has_parameters(stored)) {
        result.item = stored->item;
        result.pilot = stored->pilot;
    }
    return result;
}

/* Either may be NULL, but not both. */
static tailor_status add(tailor_questions *merged, const tailor_question *stored,
                         const tailor_question *incoming, tailor_error *err)
{
    tailor_question question = !stored     ? *incoming
                               : !incoming ? *stored
                                           : updated(stored, incoming);
    tailor_status status = tailor_questions_add(merged, &question, err);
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
    tailor_status status = TAILOR_OK;
    size_t kept = only_incoming ? 0 : tailor_questions_count(stored);
    for (size_t i = 0; i < kept && status == TAILOR_OK; i++) {
        const tailor_question *old = tailor_questions_at(stored, i);
        status = add(merged, old, namesake(incoming, old), err);
    }
    for (size_t i = 0; i < tailor_questions_count(incoming) && status == TAILOR_OK; i++) {
        const tailor_question *update = tailor_questions_at(incoming, i);
        if (!namesake(merged, update))
            status = add(merged, namesake(stored, update), update, err);
    }
    if (status != TAILOR_OK)
        g_clear_pointer(&merged, tailor_questions_free);
    *out = merged;
    return status;
}
