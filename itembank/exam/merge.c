/* Updates stored questions from an import. */
#include "itembank/banks/attributes.h"
#include "itembank/exam/versions.h"
#include "itembank/questions/option_set.h"
#include "itembank/questions/questions_draft.h"

typedef struct {
    tailor_questions *merged;
    bool only_incoming;
    double rescaling; /* puts incoming parameters under the merged scale constant */
} merger;

static const char *either(const char *incoming, const char *stored)
{
    return incoming ? incoming : stored;
}

/* Whether the row is a whole item, as an export writes it. */
static bool is_complete(const tailor_question *question)
{
    return question->text &&
           (tailor_question_has_parameters(question) || question->said & TAILOR_SAID_PILOT);
}

static void keep_labels(const tailor_labels *stored, tailor_question *question)
{
    tailor_labels *labels = &question->labels;
    labels->area = question->said & TAILOR_SAID_CATEGORY ? either(stored->area, labels->area)
                                                         : either(labels->area, stored->area);
    /* Most items have no passage or enemies, and a blank cell is how an export says so. */
    unsigned columns = is_complete(question) ? question->said : 0;
    if (!(columns & TAILOR_SAID_PASSAGE))
        labels->passage = either(labels->passage, stored->passage);
    if (!(columns & TAILOR_SAID_ENEMIES))
        labels->enemies = either(labels->enemies, stored->enemies);
}

/* For new options that came without a key. */
static tailor_status keep_key(const tailor_question *stored, tailor_question *question,
                              tailor_error *err)
{
    bool becomes_rating =
        (tailor_question_has_parameters(question) && question->item.categories > 2 &&
         !tailor_question_is_nominal(question)) ||
        (question->said & TAILOR_SAID_KIND && question->kind == TAILOR_KIND_RATING &&
         stored->kind != TAILOR_KIND_RATING);
    if (!exam_question_is_keyed(stored) || becomes_rating)
        return TAILOR_OK;
    if (question->option_count != stored->option_count)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the file gives %d options and no key, but the stored key is for %d; "
                           "give every option and the key",
                           question->option_count, stored->option_count);
    int choices[TAILOR_MAX_OPTIONS];
    exam_match_options(stored, question, choices);
    if (tailor_question_is_multiple(stored))
        question->accepted = tailor_option_set_text(
            tailor_option_set_move(tailor_question_right_options(stored), choices));
    else
        question->key = choices[stored->key - 1];
    return TAILOR_OK;
}

static tailor_status keep_answers(const tailor_question *stored, tailor_question *question,
                                  tailor_error *err)
{
    if (question->option_count > 0)
        return exam_question_is_keyed(question) ? TAILOR_OK : keep_key(stored, question, err);
    /* The reader took a key without options for a typed answer. */
    const char *key = question->accepted;
    question->options = stored->options;
    question->option_count = stored->option_count;
    question->accepted = stored->accepted;
    question->key = stored->key;
    return key ? tailor_question_set_key(question, key, err) : TAILOR_OK;
}

static tailor_status keep_parameters(const tailor_question *stored, tailor_question *question,
                                     tailor_error *err)
{
    if (tailor_question_has_parameters(question))
        return TAILOR_OK;
    question->item = stored->item;
    question->pilot = question->said & TAILOR_SAID_PILOT ||
                      (stored->pilot && !(question->said & TAILOR_SAID_NOT_PILOT));
    if (question->pilot || tailor_question_has_parameters(stored))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "it has no parameters, so it must stay a pilot; give them with it");
}

/* The stored kind stands unless the file states one, or changes how the question is answered. */
static void keep_kind(const tailor_question *stored, tailor_question *question)
{
    if (question->said & TAILOR_SAID_KIND)
        return;
    tailor_question_kind worded = tailor_question_kind_by_wording(question);
    bool changes =
        worded != TAILOR_KIND_UNSTATED && worded != tailor_question_kind_by_wording(stored);
    bool was_unknown = worded == TAILOR_KIND_UNSTATED && !tailor_question_has_parameters(stored);
    if (!was_unknown)
        question->kind = changes ? worded : stored->kind;
}

/* Feedback follows its option to a new place. Typed answers keep theirs while the key stands. */
static void keep_feedback(const tailor_question *stored, tailor_question *question,
                          const char **feedback)
{
    bool is_typed = stored->option_count == 0 || question->option_count == 0;
    if (question->feedback_count > 0 ||
        (is_typed && g_strcmp0(question->accepted, stored->accepted) != 0))
        return;
    int choices[TAILOR_MAX_OPTIONS];
    exam_match_options(stored, question, choices);
    question->feedback = feedback;
    for (int i = 0; i < stored->feedback_count; i++) {
        int place = is_typed ? i + 1 : choices[i];
        if (place == 0 || !stored->feedback[i])
            continue;
        feedback[place - 1] = stored->feedback[i];
        question->feedback_count = MAX(question->feedback_count, place);
    }
}

/* given is the parts that the file had; the others keep their stored format. */
static void keep_texts(const tailor_question *stored, unsigned given, tailor_question *question)
{
    question->text = either(question->text, stored->text);
    question->explanation = either(question->explanation, stored->explanation);
    if (g_strcmp0(question->labels.passage, stored->labels.passage) == 0)
        question->passage_text = either(question->passage_text, stored->passage_text);
    if (question->match == TAILOR_MATCH_UNSTATED && question->accepted)
        question->match = stored->match;
    tailor_question_copy_format(stored, ~given, question);
}

static tailor_status keep_the_rest(const merger *work, const tailor_question *stored,
                                   tailor_question *question, const char **feedback,
                                   tailor_error *err)
{
    bool replaces = work->only_incoming && is_complete(question);
    if (replaces && tailor_question_is_worded(question))
        return TAILOR_OK;
    if (!replaces)
        keep_labels(&stored->labels, question);
    unsigned given = tailor_question_parts(question);
    tailor_status status = keep_answers(stored, question, err);
    keep_texts(stored, given, question);
    keep_feedback(stored, question, feedback);
    if (!(question->said & TAILOR_SAID_NOT_REVERSED) && !exam_question_is_keyed(question))
        question->reversed |= stored->reversed;
    keep_kind(stored, question);
    if (question->shuffle == TAILOR_SHUFFLE_UNSTATED)
        question->shuffle = stored->shuffle;
    if (!question->coding.known)
        question->coding = stored->coding;
    if (!question->difficulty_rating)
        question->difficulty_rating = stored->difficulty_rating;
    return status == TAILOR_OK ? keep_parameters(stored, question, err) : status;
}

/* Only a question that would newly be given so is refused. A rating scale may well leave its middle
 * points without words of their own. */
static tailor_status check_options_differ(const tailor_question *stored,
                                          const tailor_question *question, tailor_error *err)
{
    int first, second;
    if (!exam_question_is_keyed(question) ||
        (stored && tailor_question_equal_options(stored, &first, &second)) ||
        !tailor_question_equal_options(question, &first, &second))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "item '%.60s': options %d and %d both read '%.60s'; change or remove one",
                       question->labels.id, first, second, question->options[first - 1]);
}

/* Either may be NULL, but not both. */
static tailor_status add(const merger *work, const tailor_question *stored,
                         const tailor_question *incoming, tailor_error *err)
{
    const char *feedback[TAILOR_MAX_OPTIONS] = {0};
    tailor_question question = incoming ? *incoming : *stored;
    if (incoming && work->rescaling != 1)
        question.item = tailor_item_scaled(&incoming->item, work->rescaling);
    tailor_status status =
        stored && incoming ? keep_the_rest(work, stored, &question, feedback, err) : TAILOR_OK;
    g_autofree char *attributes = NULL;
    if (stored && incoming && !(work->only_incoming && is_complete(incoming))) {
        attributes = tailor_attributes_update(&stored->labels, &question.labels);
        question.labels.attributes = attributes;
    }
    if (status == TAILOR_OK)
        status = tailor_questions_add(work->merged, &question, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "item '%s', joined with its stored version", question.labels.id);
    return status == TAILOR_OK && incoming ? check_options_differ(stored, &question, err) : status;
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

/* While any stored parameters remain, so does what their bank said of them. */
static tailor_metric merged_metric(const tailor_questions *stored, const tailor_questions *incoming,
                                   bool only_incoming)
{
    tailor_metric metric = tailor_questions_metric(incoming), old = tailor_questions_metric(stored);
    if (!keeps_parameters(stored, incoming, only_incoming))
        return metric;
    if (old.sd > 0)
        return old;
    metric.scale = old.scale;
    return metric;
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
    tailor_metric metric = merged_metric(stored, incoming, only_incoming);
    tailor_questions_set_metric(merged, metric);
    double scale = tailor_questions_metric(incoming).scale;
    merger work = {merged, only_incoming, scale > 0 && metric.scale > 0 ? scale / metric.scale : 1};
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
    if (status == TAILOR_OK)
        status = tailor_questions_share_passages(merged, incoming, err);
    if (status != TAILOR_OK)
        g_clear_pointer(&merged, tailor_questions_free);
    *out = merged;
    return status;
}
