#include "ui/commands/calibrate/job.h"

#include "ui/cli/progress.h"
#include "ui/cli/setup.h"
#include "ui/report/text.h"

bool ui_calibration_method_is(const ui_arguments *arguments, const char *method)
{
    return g_ascii_strcasecmp(ui_get_text(arguments, "method"), method) == 0;
}

const tailor_question *ui_calibration_find(const tailor_questions *questions, const char *id)
{
    tailor_item_id index = questions ? tailor_questions_find(questions, id) : TAILOR_NO_ITEM;
    return index == TAILOR_NO_ITEM ? NULL : tailor_questions_at(questions, index);
}

tailor_status ui_calibration_adopt_scale(double *scale, tailor_exam *exam, const char *path,
                                         tailor_error *err)
{
    tailor_settings *settings = tailor_settings_new();
    if (!settings)
        return tailor_out_of_memory(err);
    tailor_status status = tailor_exam_settings(exam, settings, err);
    double stored = tailor_settings_number(settings, "scale");
    tailor_settings_free(settings);
    if (status != TAILOR_OK)
        return status;
    if (*scale != 0 && *scale != stored)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s: its items are on the scale D = %g, not %g; leave out --scale", path,
                           stored, *scale);
    *scale = stored;
    return TAILOR_OK;
}

static tailor_status read_people(ui_calibration_job *job, tailor_error *err)
{
    tailor_status status;
    if (!tailor_is_exam_file(job->path)) {
        status = tailor_response_file_open(job->path, NULL, &job->read_options, &job->file, err);
        return status != TAILOR_OK ? status
                                   : tailor_response_file_all(job->file, &job->people, err);
    }
    status = tailor_exam_open(job->path, TAILOR_EXAM_READ, &job->exam, err);
    if (status == TAILOR_OK)
        status = ui_calibration_adopt_scale(&job->scale, job->exam, job->path, err);
    if (status == TAILOR_OK)
        status = tailor_exam_questions(job->exam, &job->questions, err);
    if (status == TAILOR_OK)
        status = tailor_exam_answers(job->exam, &job->people, err);
    if (status == TAILOR_OK && job->people.responses.people == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s: no session has finished yet", job->path);
    return status;
}

static tailor_status read_dimensions(ui_calibration_job *job, tailor_error *err)
{
    const char *text = ui_get_text(job->arguments, "dimensions");
    if (!text)
        return TAILOR_OK;
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    guint64 fewest, most;
    if (!ends[0] ||
        !g_ascii_string_to_unsigned(ends[0], 10, 1, TAILOR_MAX_DIMENSIONS, &fewest, NULL) ||
        !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, fewest, TAILOR_MAX_DIMENSIONS, &most,
                                    NULL))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--dimensions is '%s', but must be a number from 1 to %d, or a rising "
                           "range such as 1-4",
                           text, TAILOR_MAX_DIMENSIONS);
    job->fewest_dimensions = (int)fewest;
    job->most_dimensions = (int)most;
    return TAILOR_OK;
}

/* A pattern and anchors each bring their own number of factors. */
static tailor_status require_dimensions(ui_calibration_job *job, int dimensions, const char *source,
                                        tailor_error *err)
{
    if (job->most_dimensions != 0 &&
        (job->fewest_dimensions != dimensions || job->most_dimensions != dimensions))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "%s %d %s, so --dimensions must be %d", source,
                           dimensions, dimensions > 1 ? "factors" : "factor", dimensions);
    job->fewest_dimensions = job->most_dimensions = dimensions;
    return TAILOR_OK;
}

static tailor_status settle_dimensions(ui_calibration_job *job, tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    if (job->pattern)
        status = require_dimensions(job, (int)job->factor_names->len, "the pattern has", err);
    if (status == TAILOR_OK && job->anchors)
        status =
            require_dimensions(job, tailor_questions_dimensions(ui_calibration_anchor_bank(job)),
                               "the anchors, which --anchors none releases, have", err);
    if (job->most_dimensions == 0)
        job->fewest_dimensions = job->most_dimensions = 1;
    if (status != TAILOR_OK)
        return status;
    /* In one dimension the errors decide which items a bank may use. */
    job->spec.skip_errors = ui_given(job->arguments, "no-se") &&
                            (job->fewest_dimensions > 1 || !ui_given(job->arguments, "out"));
    if (job->most_dimensions > 1 && !ui_calibration_method_is(job->arguments, "em"))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "several dimensions need --method em");
    if (ui_given(job->arguments, "rotation") &&
        (job->most_dimensions == 1 || job->pattern || job->anchors))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--rotation needs an exploratory fit: --dimensions above 1, with no "
                           "pattern or anchors");
    if (job->spec.uncorrelated && !job->pattern)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--uncorrelated needs --pattern");
    return TAILOR_OK;
}

/* A response file cannot show that an item has a top category which no one chose. */
static tailor_status read_categories(ui_calibration_job *job, tailor_error *err)
{
    size_t items = job->people.responses.items, fullest = 0;
    int declared = (int)ui_get_integer(job->arguments, "categories"), most = 0;
    bool ratings = job->spec.family == TAILOR_FAMILY_GRM || job->spec.family == TAILOR_FAMILY_GPCM;
    if (declared > 0 && !ratings)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--categories needs the model grm or gpcm");
    job->spec.categories = job->categories = g_new(int, items);
    for (size_t i = 0; i < items; i++) {
        if (declared > 0 && job->people.categories[i] > declared)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s: item %s has %d categories, but --categories is %d", job->path,
                               job->people.item_ids[i], job->people.categories[i], declared);
        job->categories[i] = declared > 0 ? declared : job->people.categories[i];
        fullest = job->categories[i] > most ? 1 : fullest + (job->categories[i] == most);
        most = MAX(most, job->categories[i]);
    }
    for (size_t i = 0; i < items && ratings && job->file && 2 * fullest > items; i++)
        if (job->categories[i] < most) {
            ui_note("Most items have %d categories, but %s%s fewer. If a top category is only "
                    "unused, --categories %d keeps it.",
                    most, job->people.item_ids[i],
                    fullest + 1 < items ? " and others have" : " has", most);
            break;
        }
    return TAILOR_OK;
}

static void describe_model(ui_calibration_job *job)
{
    const ui_arguments *arguments = job->arguments;
    job->spec = (tailor_calibration_spec){
        .family = (tailor_family)ui_get_choice(arguments, "model"),
        .link = (tailor_link)ui_get_choice(arguments, "link"),
        .ids = job->people.item_ids,
        .equivalent_groups = ui_given(arguments, "equivalent-groups"),
        .max_iterations = (int)ui_get_integer(arguments, "max-iterations"),
        .threads = ui_get_threads(arguments),
        .seed = (uint64_t)ui_get_integer(arguments, "seed"),
        .progress = ui_progress(),
        .rotation = (tailor_rotation)ui_get_choice(arguments, "rotation"),
        .uncorrelated = ui_given(arguments, "uncorrelated"),
        .points = (int)ui_get_integer(arguments, "points"),
    };
}

tailor_status ui_calibration_job_open(const ui_arguments *arguments, ui_calibration_job *out,
                                      tailor_error *err)
{
    *out = (ui_calibration_job){
        .arguments = arguments,
        .path = ui_operand(arguments, 0),
        .read_options = ui_read_options(arguments),
        .scale = ui_given(arguments, "scale") ? ui_get_number(arguments, "scale") : 0,
        .factor_names = g_ptr_array_new_with_free_func(g_free),
    };
    tailor_status status = read_dimensions(out, err);
    if (status == TAILOR_OK)
        status = read_people(out, err);
    if (status != TAILOR_OK)
        return status;
    describe_model(out);
    status = ui_calibration_read_anchors(out, err);
    if (status == TAILOR_OK)
        status = ui_calibration_read_drift_bank(out, err);
    if (status == TAILOR_OK)
        status = ui_calibration_check_codes(out, err);
    if (status == TAILOR_OK)
        status = read_categories(out, err);
    if (status == TAILOR_OK)
        status = ui_calibration_read_priors(out, err);
    if (status == TAILOR_OK)
        status = ui_calibration_read_pattern(out, err);
    if (status == TAILOR_OK)
        status = settle_dimensions(out, err);
    return status != TAILOR_OK ? status : ui_calibration_read_populations(out, err);
}

void ui_calibration_job_close(ui_calibration_job *job)
{
    tailor_exam_close(job->exam);
    tailor_response_file_close(job->file);
    tailor_questions_free(job->questions);
    tailor_questions_free(job->anchor_bank);
    tailor_bank_free(job->drift_bank);
    g_ptr_array_unref(job->factor_names);
    g_free(job->anchor_items);
    g_free((void *)job->anchors);
    g_free(job->pattern);
    g_free(job->categories);
    g_free(job->population_of);
}
