/* score --decisions. */
#include "tailor/scores.h"
#include "ui/cli/progress.h"
#include "ui/commands/score/scoring.h"
#include "ui/report/scores.h"

static tailor_status append_scores(const tailor_design *design, const tailor_people *people,
                                   GArray *all, tailor_error *err)
{
    tailor_scores *scores;
    tailor_status status = tailor_score_all(design, &people->responses, NULL, &scores, err);
    for (size_t i = 0; status == TAILOR_OK && i < scores->people; i++) {
        tailor_decided_score score = {scores->theta[i], scores->se[i], scores->decisions[i]};
        g_array_append_val(all, score);
    }
    tailor_scores_free(scores);
    return status;
}

tailor_status score_write_decisions(const ui_arguments *arguments, const tailor_design *design,
                                    tailor_response_file *file, FILE *stream, tailor_error *err)
{
    const tailor_settings *settings = tailor_design_settings(design);
    g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(tailor_decided_score));
    tailor_people people;
    tailor_status status;
    while ((status = tailor_response_file_next(file, &people, err)) == TAILOR_OK &&
           (status = append_scores(design, &people, scores, err)) == TAILOR_OK)
        tailor_progress_report(ui_progress(), "Scoring", tailor_response_file_fraction(file));
    ui_report *report = NULL;
    if (status == TAILOR_DONE)
        status = ui_decisions_report_new(settings, (void *)scores->data, scores->len, &report, err);
    if (status == TAILOR_OK)
        ui_report_write(report, score_format(arguments), stream);
    ui_report_free(report);
    return status;
}
