#include "ui/commands/exam/storing.h"

#include <glib.h>

static tailor_status change(const ui_arguments *arguments, ui_draft *draft, tailor_error *err)
{
    size_t count = tailor_questions_count(draft->questions);
    g_autofree bool *retired = g_new0(bool, count);
    for (size_t i = 1; i < ui_operand_count(arguments); i++) {
        tailor_item_id index = tailor_questions_find(draft->questions, ui_operand(arguments, i));
        if (index == TAILOR_NO_ITEM)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s has no current item '%s'; `tailor bank show` lists the items",
                               draft->path, ui_operand(arguments, i));
        retired[index] = true;
    }
    tailor_questions *stored = draft->questions;
    draft->questions = tailor_questions_new(tailor_questions_dimensions(stored));
    tailor_questions_set_metric(draft->questions, tailor_questions_metric(stored));
    tailor_questions_set_metric(draft->questions, tailor_questions_metric(stored));
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < count && status == TAILOR_OK; i++)
        if (!retired[i])
            status = tailor_questions_add(draft->questions, tailor_questions_at(stored, i), err);
    tailor_questions_free(stored);
    return status;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    return ui_change_exam(arguments, TAILOR_EXAM_WRITE, change, err);
}

const ui_command command_bank_retire = {
    .name = "bank retire",
    .topic = UI_TOPIC_BANKS,
    .operands = "EXAM ID...",
    .summary = "take items out of an exam file's bank",
    .description =
        "New sessions no longer get these items. Answers already given are kept and still "
        "count: `tailor rescore --drop` takes an item out of the scores. Importing an item "
        "again brings it back.",
    .examples =
        (const ui_example[]){{"tailor bank retire exam.db q17 q42", "retire two items"}, {0}},
    .shared = UI_FORMAT | UI_THREADS,
    .run = run,
};
