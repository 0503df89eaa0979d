/* Scores a response file a chunk at a time. Threads score and format slices of a chunk, which are
 * written and totalled in order, so that their number changes nothing. */
#include "itembank/session/session.h"
#include "tailor/scores.h"
#include "ui/cli/progress.h"
#include "ui/commands/score/scoring.h"
#include "ui/report/text.h"

#include <omp.h>

enum { SLICE = 256, NUMBER_WIDTH = SCORE_DECIMALS + 3, WIDEST_ID = 40 };
enum { MOST_COLUMNS = 5 + TAILOR_MAX_DIMENSIONS * (TAILOR_MAX_DIMENSIONS + 5) / 2 };

typedef struct {
    const tailor_design *design;
    int dimensions;
    bool scaled, decides;
    int threads;
    tailor_scorer **scorers; /* one per thread, made when it first has work */
    ui_column columns[MOST_COLUMNS];
    GStringChunk *keys;
    const char *unmeasured[TAILOR_MAX_DIMENSIONS]; /* each trait's flag */
    ui_rows rows;
} scoring_job;

typedef struct {
    GString *text;
    score_totals totals;
    tailor_status status;
    tailor_error failure;
} slice;

ui_format score_format(const ui_arguments *arguments)
{
    const char *path = ui_get_text(arguments, "out");
    if (!path || ui_given(arguments, "format"))
        return ui_get_format(arguments);
    if (g_str_has_suffix(path, ".json"))
        return UI_FORMAT_JSON;
    return g_str_has_suffix(path, ".html") ? UI_FORMAT_HTML : UI_FORMAT_CSV;
}

score_person score_person_at(const tailor_people *people, size_t index, score_id *room)
{
    const size_t *starts = people->responses.starts;
    if (!people->ids)
        (void)snprintf(room->text, sizeof room->text, "%zu", people->first + index + 1);
    return (score_person){ui_text(people->ids ? people->ids[index] : room->text),
                          people->responses.answers + starts[index],
                          starts[index + 1] - starts[index]};
}

static void add_column(scoring_job *job, const char *key, int width)
{
    job->columns[job->rows.column_count++] =
        (ui_column){g_string_chunk_insert(job->keys, key), width};
}

/* With several traits, a numbered column for each. */
static void add_trait_columns(scoring_job *job, const char *stem)
{
    for (int m = 1; m <= job->dimensions; m++) {
        g_autofree char *key = g_strdup_printf("%s%d", stem, m);
        add_column(job, job->dimensions > 1 ? key : stem, NUMBER_WIDTH);
    }
}

/* In the order in which fill_row gives the values. */
static void add_columns(scoring_job *job, const tailor_people *first_chunk)
{
    int id_width = first_chunk->ids ? 2 : 6;
    for (size_t i = 0; first_chunk->ids && i < first_chunk->responses.people; i++)
        id_width = MAX(id_width, ui_text_width(first_chunk->ids[i]));
    add_column(job, "id", -MIN(id_width, WIDEST_ID));
    add_trait_columns(job, "theta");
    add_trait_columns(job, "se");
    add_column(job, "length", 6);
    add_column(job, "flag", -11);
    if (job->scaled)
        add_trait_columns(job, "score");
    if (job->decides)
        add_column(job, "decision", 8);
    for (int m = 1; m <= job->dimensions; m++)
        for (int other = m + 1; other <= job->dimensions; other++) {
            g_autofree char *key = g_strdup_printf("cov%d_%d", m, other);
            add_column(job, key, NUMBER_WIDTH);
        }
}

/* Names the first trait that rests on no answer, if others rest on some. */
static const char *flag_of(const scoring_job *job, const tailor_person_score *score)
{
    for (int m = 0; score->estimate.flag != TAILOR_FLAG_NO_ANSWERS && m < job->dimensions; m++)
        if (!score->measured[m])
            return job->unmeasured[m];
    return tailor_flag_name(score->estimate.flag);
}

static void fill_row(const scoring_job *job, const score_person *person,
                     const tailor_person_score *score, ui_value *values)
{
    int size = job->dimensions;
    *values++ = person->id;
    for (int m = 0; m < size; m++)
        *values++ = ui_number(score->profile.theta[m], SCORE_DECIMALS);
    for (int m = 0; m < size; m++)
        *values++ = ui_number(score->se[m], SCORE_DECIMALS);
    *values++ = ui_count(person->count);
    *values++ = ui_text(flag_of(job, score));
    for (int m = 0; job->scaled && m < size; m++)
        *values++ = ui_number(score->scaled[m], 2);
    if (job->decides)
        *values++ = score->decision < 0 ? ui_missing() : ui_integer(score->decision);
    for (int m = 0; m < size; m++)
        for (int other = m + 1; other < size; other++)
            *values++ = ui_number(score->profile.covariance[m * size + other], SCORE_DECIMALS);
}

static void count_estimate(score_totals *totals, tailor_estimate estimate)
{
    totals->people++;
    totals->flagged[estimate.flag]++;
    if (estimate.flag == TAILOR_FLAG_NO_ANSWERS)
        return;
    totals->estimated++;
    totals->theta_sum += estimate.theta;
    totals->se_sum += estimate.se;
}

static void merge_totals(score_totals *into, const score_totals *part)
{
    into->people += part->people;
    into->estimated += part->estimated;
    into->theta_sum += part->theta_sum;
    into->se_sum += part->se_sum;
    for (size_t flag = 0; flag < G_N_ELEMENTS(into->flagged); flag++)
        into->flagged[flag] += part->flagged[flag];
}

static void score_slice(const scoring_job *job, const tailor_people *people, size_t first,
                        slice *out)
{
    tailor_scorer **scorer = &job->scorers[omp_get_thread_num()];
    out->text = g_string_sized_new(SLICE * 64);
    out->status = *scorer ? TAILOR_OK : tailor_scorer_new(job->design, scorer, &out->failure);
    size_t end = MIN(first + SLICE, people->responses.people);
    for (size_t i = first; i < end && out->status == TAILOR_OK; i++) {
        score_id room;
        score_person person = score_person_at(people, i, &room);
        tailor_person_score score;
        out->status =
            tailor_score_person(*scorer, person.answers, person.count, &score, &out->failure);
        if (out->status != TAILOR_OK) {
            tailor_error_locate(&out->failure, "person %s", person.id.text);
            return;
        }
        ui_value values[MOST_COLUMNS];
        fill_row(job, &person, &score, values);
        ui_rows_format(&job->rows, values, out->text);
        count_estimate(&out->totals, score.estimate);
    }
}

/* TAILOR_DONE once the stream has failed, which the frame reports. */
static tailor_status score_chunk(scoring_job *job, const tailor_people *people,
                                 score_totals *totals, tailor_error *err)
{
    size_t count = (people->responses.people + SLICE - 1) / SLICE;
    g_autofree slice *slices = g_new0(slice, count);
#pragma omp parallel for schedule(dynamic) num_threads(job->threads) if (count > 1)
    for (size_t i = 0; i < count; i++)
        score_slice(job, people, i * SLICE, &slices[i]);

    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < count; i++) {
        if (status == TAILOR_OK && slices[i].status != TAILOR_OK)
            status = tailor_fail(err, slices[i].status, "%s", slices[i].failure.message);
        if (status == TAILOR_OK && !ui_rows_write(&job->rows, slices[i].text))
            status = TAILOR_DONE;
        merge_totals(totals, &slices[i].totals);
        g_string_free(slices[i].text, TRUE);
    }
    return status;
}

tailor_status score_write_rows(const ui_arguments *arguments, const tailor_design *design,
                               tailor_response_file *file, FILE *stream, score_totals *totals,
                               tailor_error *err)
{
    tailor_people people;
    tailor_status status = tailor_response_file_next(file, &people, err);
    if (status != TAILOR_OK)
        return status;

    const tailor_settings *settings = tailor_design_settings(design);
    scoring_job job = {
        .design = design,
        .dimensions = tailor_bank_dimensions(tailor_design_bank(design)),
        .scaled = tailor_settings_is_set(settings, "score-mean") ||
                  tailor_settings_is_set(settings, "score-sd"),
        .decides = tailor_settings_is_set(settings, "cut"),
        .threads = ui_get_threads(arguments),
        .keys = g_string_chunk_new(256),
    };
    job.scorers = g_new0(tailor_scorer *, (size_t)job.threads);
    job.rows =
        (ui_rows){.stream = stream, .format = score_format(arguments), .columns = job.columns};
    for (int m = 0; m < job.dimensions; m++) {
        g_autofree char *flag =
            tailor_unmeasured_flag(tailor_trait_name(tailor_design_bank(design), m), m);
        job.unmeasured[m] = g_string_chunk_insert(job.keys, flag);
    }
    add_columns(&job, &people);
    ui_rows_begin(&job.rows);
    while (status == TAILOR_OK) {
        status = score_chunk(&job, &people, totals, err);
        tailor_progress_report(ui_progress(), "Scoring", tailor_response_file_fraction(file));
        if (status == TAILOR_OK)
            status = tailor_response_file_next(file, &people, err);
    }
    ui_rows_end(&job.rows);

    for (int thread = 0; thread < job.threads; thread++)
        tailor_scorer_free(job.scorers[thread]);
    g_free(job.scorers);
    g_string_chunk_free(job.keys);
    return status == TAILOR_DONE ? TAILOR_OK : status;
}
