#include "itembank/banks/guesses.h"

#include "itembank/banks/bank_reader.h"

tailor_item_outline tailor_question_outline(const tailor_question *question)
{
    bool keyed = question->key > 0 || question->accepted;
    int categories = keyed ? 2 : question->option_count;
    return (tailor_item_outline){.categories = tailor_question_has_parameters(question)
                                                   ? question->item.categories
                                                   : categories,
                                 .options = question->key > 0 ? question->option_count : 0,
                                 .is_rating_scale = question->kind == TAILOR_KIND_RATING,
                                 .difficulty_rating = question->difficulty_rating};
}

bool tailor_question_lacks_parameters(const tailor_question *question)
{
    return !tailor_question_has_parameters(question) && !(question->said & TAILOR_SAID_PILOT);
}

tailor_status tailor_questions_set_items(tailor_questions **questions, const tailor_item *items,
                                         double scale, tailor_error *err)
{
    g_autoptr(tailor_questions) changed =
        tailor_questions_new(tailor_questions_dimensions(*questions));
    tailor_questions_set_metric(changed, tailor_questions_metric(*questions));
    tailor_questions_set_correlation(changed, tailor_questions_correlation(*questions));
    for (size_t i = 0; i < tailor_questions_count(*questions); i++) {
        tailor_question question = *tailor_questions_at(*questions, i);
        if (items[i].categories > 0) {
            question.item = tailor_item_scaled(&items[i], 1 / scale);
            tailor_item_align(&question.item, 1);
            question.pilot = false;
        }
        tailor_status status = tailor_questions_add(changed, &question, err);
        if (status != TAILOR_OK)
            return status;
    }
    tailor_questions_free(*questions);
    *questions = g_steal_pointer(&changed);
    return TAILOR_OK;
}

/* Whether no question has a key, and the options recur, as those of rating scales do. */
static bool looks_like_questionnaire(const tailor_questions *questions)
{
    size_t count = tailor_questions_count(questions);
    g_autoptr(GHashTable) scales = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        if (question->key > 0 || question->accepted)
            return false;
        GString *options = g_string_new(NULL);
        for (int k = 0; k < question->option_count; k++)
            g_string_append_printf(options, "%s\n", question->options[k]);
        g_hash_table_add(scales, g_string_free(options, FALSE));
    }
    return 2 * (size_t)g_hash_table_size(scales) <= count;
}

static tailor_status check_guessable(const tailor_questions *questions, size_t index,
                                     bool is_questionnaire, tailor_error *err)
{
    const tailor_question *question = tailor_questions_at(questions, index);
    tailor_item_outline outline = tailor_question_outline(question);
    const char *cause = NULL;
    if (tailor_questions_dimensions(questions) > 1)
        cause = "they can be learned only in a bank of one trait; make it a pilot";
    else if (outline.categories < 2)
        cause = "no right answer or options to learn them from; give one or the other";
    else if (outline.categories > TAILOR_MAX_CATEGORIES)
        cause = "too many options for a rating scale; give its right answer, or join some";
    /* A forgotten key would otherwise make the last option the best. */
    else if (outline.is_rating_scale && !is_questionnaire && !(question->said & TAILOR_SAID_KIND))
        cause = "no right answer; give it in a column 'Correct answer' or, if this is a rating "
                "scale, write 'rating' in a column 'kind'";
    return cause ? tailor_fail(err, TAILOR_ERR_DATA, "item '%.60s': it has no parameters, and %s",
                               question->labels.id, cause)
                 : TAILOR_OK;
}

tailor_status tailor_questions_guess(tailor_questions **questions, const tailor_questions *read,
                                     double scale, size_t *guessed, tailor_error *err)
{
    size_t count = tailor_questions_count(*questions);
    g_autofree tailor_item_outline *outlines = g_new(tailor_item_outline, count);
    g_autofree tailor_item *items = g_new(tailor_item, count);
    bool is_questionnaire = looks_like_questionnaire(*questions);
    for (size_t i = 0; i < count; i++)
        outlines[i] = tailor_question_outline(tailor_questions_at(*questions, i));
    tailor_guess_items(outlines, count, tailor_questions_bank_size(*questions) == 0, items);
    *guessed = 0;
    for (size_t i = 0; i < count; i++) {
        const tailor_question *question = tailor_questions_at(*questions, i);
        tailor_item_id index = tailor_questions_find(read, question->labels.id);
        if (tailor_question_has_parameters(question) || index == TAILOR_NO_ITEM ||
            !tailor_question_lacks_parameters(tailor_questions_at(read, index))) {
            items[i].categories = 0;
            continue;
        }
        tailor_status status = check_guessable(*questions, i, is_questionnaire, err);
        if (status != TAILOR_OK)
            return status;
        ++*guessed;
    }
    return *guessed ? tailor_questions_set_items(questions, items, scale > 0 ? scale : 1, err)
                    : TAILOR_OK;
}
