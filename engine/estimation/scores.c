/* Scores many people. Threads share out a batch at a time, and progress is reported in between. */
#include "tailor/scores.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 16384, SLICE = 256 };

typedef struct {
    const tailor_design *design;
    const tailor_responses *responses;
    tailor_scores *scores;
    tailor_scorer **scorers; /* one per thread, made when it first has work */
    int threads;
} scoring_job;

bool tailor_option_is_for_scoring(const tailor_option *option)
{
    return strcmp(option->group, "Scoring") == 0 || strcmp(option->group, "Reporting") == 0 ||
           strcmp(option->name, "cut") == 0 || strcmp(option->name, "score-cut") == 0;
}

void tailor_settings_keep_scoring(tailor_settings *settings)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (size_t i = 0; i < count; i++)
        if (!tailor_option_is_for_scoring(&options[i]))
            (void)tailor_settings_set(settings, options[i].name, "", NULL);
}

void tailor_scores_free(tailor_scores *scores)
{
    if (!scores)
        return;
    free(scores->theta);
    free(scores->se);
    free(scores->scaled);
    free(scores->covariance);
    free(scores->flags);
    free(scores->decisions);
    free(scores);
}

static tailor_scores *scores_new(size_t people, int dimensions)
{
    tailor_scores *scores = calloc(1, sizeof *scores);
    if (!scores)
        return NULL;
    size_t rows = people ? people : 1, row = (size_t)dimensions * sizeof(double);
    scores->people = people;
    scores->dimensions = dimensions;
    scores->theta = calloc(rows, row);
    scores->se = calloc(rows, row);
    scores->scaled = calloc(rows, row);
    scores->covariance = calloc(rows, row * (size_t)dimensions);
    scores->flags = calloc(rows, sizeof *scores->flags);
    scores->decisions = calloc(rows, sizeof *scores->decisions);
    if (scores->theta && scores->se && scores->scaled && scores->covariance && scores->flags &&
        scores->decisions)
        return scores;
    tailor_scores_free(scores);
    return NULL;
}

static tailor_status score_row(const scoring_job *job, tailor_scorer **scorer, size_t person,
                               tailor_error *err)
{
    const size_t *starts = &job->responses->starts[person];
    if (starts[1] < starts[0])
        return tailor_fail(err, TAILOR_ERR_DATA, "the answers end before they start");
    if (!*scorer && tailor_scorer_new(job->design, scorer, err) != TAILOR_OK)
        return TAILOR_ERR_MEMORY;
    size_t count = starts[1] - starts[0];
    const tailor_answer *answers = count ? job->responses->answers + starts[0] : NULL;
    tailor_person_score score;
    tailor_status status = tailor_score_person(*scorer, answers, count, &score, err);
    if (status != TAILOR_OK)
        return status;

    tailor_scores *scores = job->scores;
    size_t size = (size_t)scores->dimensions, row = size * sizeof(double);
    memcpy(scores->theta + person * size, score.profile.theta, row);
    memcpy(scores->se + person * size, score.se, row);
    for (size_t m = 0; m < size; m++)
        scores->scaled[person * size + m] = score.scaled[m].score;
    memcpy(scores->covariance + person * size * size, score.profile.covariance, row * size);
    scores->flags[person] = score.estimate.flag;
    scores->decisions[person] = score.decision;
    return TAILOR_OK;
}

static tailor_status score_batch(const scoring_job *job, size_t from, size_t to, tailor_error *err)
{
    size_t first_bad = to;
#pragma omp parallel num_threads(job->threads) if (to - from > SLICE)
#pragma omp for schedule(dynamic, SLICE) reduction(min : first_bad)
    for (size_t person = from; person < to; person++)
        if (score_row(job, &job->scorers[omp_get_thread_num()], person, NULL) != TAILOR_OK)
            first_bad = person < first_bad ? person : first_bad;

    /* Again on one thread, for the message. */
    for (size_t person = first_bad; person < to; person++) {
        tailor_status status = score_row(job, job->scorers, person, err);
        if (status != TAILOR_OK) {
            tailor_error_locate(err, "person %zu", person + 1);
            return status;
        }
    }
    return TAILOR_OK;
}

tailor_status tailor_score_all(const tailor_design *design, const tailor_responses *responses,
                               const tailor_progress *progress, tailor_scores **out,
                               tailor_error *err)
{
    *out = NULL;
    if (!design || !responses || !responses->starts ||
        (!responses->answers && responses->starts[responses->people] > 0))
        return tailor_fail(err, TAILOR_ERR_DATA, "the design or the responses are NULL");
    size_t people = responses->people;
    scoring_job job = {design, responses, .threads = omp_get_max_threads()};
    job.scores = scores_new(people, tailor_bank_dimensions(tailor_design_bank(design)));
    job.scorers = calloc((size_t)job.threads, sizeof(tailor_scorer *));
    tailor_status status = job.scores && job.scorers ? TAILOR_OK : tailor_out_of_memory(err);
    for (size_t from = 0; from < people && status == TAILOR_OK; from += BATCH) {
        size_t to = people - from > BATCH ? from + BATCH : people;
        status = score_batch(&job, from, to, err);
        if (status == TAILOR_OK &&
            !tailor_progress_report(progress, "Scoring", (double)to / (double)people))
            status = tailor_fail(err, TAILOR_ERR_CANCELLED, "cancelled");
    }
    for (int thread = 0; job.scorers && thread < job.threads; thread++)
        tailor_scorer_free(job.scorers[thread]);
    free(job.scorers);
    if (status == TAILOR_OK)
        *out = job.scores;
    else
        tailor_scores_free(job.scores);
    return status;
}
