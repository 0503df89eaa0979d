/* The report for a board. It names no person, and shows no question's wording or key. */
#include "itembank/session/import.h"
#include "ui/commands/exam/storing.h"
#include "ui/commands/report/pages.h"
#include "ui/commands/simulate/summary.h"
#include "ui/report/scores.h"

static void add_sessions(ui_report *report, const tailor_cohort *cohort, size_t smallest)
{
    size_t imported = 0, scored = 0;
    int64_t first = INT64_MAX, last = 0;
    for (guint i = 0; i < cohort->records->len; i++) {
        const tailor_session *session = &cohort->entries[i].record->session;
        imported += tailor_session_is_imported(session);
        scored += cohort->entries[i].has_score;
        first = MIN(first, session->started_at);
        last = MAX(last, session->started_at);
    }
    g_autofree char *from = ui_day_text(first), *to = ui_day_text(last);
    ui_report_field(report, NULL, "First session", ui_text(from));
    ui_report_field(report, NULL, "Last session", ui_text(to));
    ui_report_field(report, NULL, "Sessions", ui_count(cohort->records->len));
    ui_report_field(report, NULL, "With a score", ui_count(scored));
    if (imported > 0)
        ui_report_field(report, NULL, "Given elsewhere", ui_count(imported));
    ui_report_note(
        report,
        "Scores are %s%s, on the scale and cuts of the latest session's design. None "
        "are summarised for fewer than %zu people. A figure after ± is a standard error.",
        cohort->visit ? "those of the visit " : "each person's latest",
        cohort->visit ? cohort->visit : "", smallest);
}

static void add_errors(ui_report *report, const tailor_cohort_section *section, int trait,
                       size_t smallest)
{
    static const ui_column_name HEADINGS[] = {
        {NULL, "Mean score"}, {NULL, "People"}, {NULL, "SE"}, {NULL, "Items"}, {NULL, NULL}};
    tailor_results bands[TAILOR_SCORE_BANDS];
    size_t count = tailor_results_by_score(section, trait, smallest, bands);
    if (count < 2)
        return;
    tailor_scale scale = tailor_scale_of(section->settings);
    double scores[TAILOR_SCORE_BANDS], errors[TAILOR_SCORE_BANDS];
    ui_table *table = ui_report_table_of(report, NULL, "Error by score", HEADINGS);
    for (size_t band = 0; band < count; band++) {
        scores[band] = bands[band].scores.mean;
        errors[band] = bands[band].error;
        ui_value row[] = {
            ui_number(scores[band], scale.decimals), ui_count(bands[band].scores.count),
            ui_number(errors[band], scale.decimals + 1), ui_number(bands[band].mean_length, 1)};
        ui_table_add_row(table, row, G_N_ELEMENTS(row));
    }
    ui_chart *chart = ui_report_chart(report, "Standard error by score",
                                      tailor_scale_name(section->settings), "SE");
    ui_chart_range(chart, UI_Y, 0, NAN);
    ui_chart_add(chart, &(ui_series){UI_LINE, NULL, count, scores, errors, .colour = 1});
    ui_chart_add(chart, &(ui_series){UI_POINTS, NULL, count, scores, errors, .colour = 1});
    for (size_t cut = 0; cut < scale.cut_count; cut++)
        ui_chart_reference(chart, UI_X, scale.cut_scores[cut],
                           tailor_scale_level_name(&scale, (int)cut + 1).text);
}

static void add_reliability(ui_report *report, const tailor_cohort_section *section, int trait,
                            size_t smallest)
{
    int decimals = tailor_scale_decimals(section->settings);
    tailor_results results = tailor_results_of(section, section->standing, trait);
    if (results.scores.count < smallest)
        return;
    ui_report_heading(report, section, trait, "Reliability");
    ui_report_headline(report, NULL, "Reliability", ui_number(results.reliability, 3));
    ui_report_headline(report, NULL, "Standard error", ui_number(results.error, decimals + 1));
    ui_report_field(report, NULL, "People", ui_count(results.scores.count));
    ui_report_field(report, NULL, "Mean length", ui_number(results.mean_length, 1));
    ui_report_field(report, NULL, "Mean score", ui_number(results.scores.mean, decimals + 1));
    ui_report_field(report, NULL, "SD of scores", ui_number(results.scores.sd, decimals + 1));
    ui_report_note(report, "Reliability is the share of the scores' variance that is not error. "
                           "Errors are root mean squares, in points of the scale.");
    add_errors(report, section, trait, smallest);
}

static tailor_status add_decisions(ui_report *report, const tailor_cohort *cohort,
                                   const tailor_cohort_section *section, size_t smallest,
                                   tailor_error *err)
{
    tailor_scale scale = tailor_scale_of(section->settings);
    if (scale.cut_count == 0)
        return TAILOR_OK;
    tailor_decision_evidence evidence;
    tailor_status status = tailor_section_decisions(cohort, section, &evidence, err);
    if (status != TAILOR_OK)
        return status;
    ui_report_heading(report, section, -1, "Classification");
    if (evidence.people >= smallest)
        ui_report_decisions(report, &scale, &evidence);
    if (evidence.people < section->standing->len)
        ui_report_note(report, "People tested under earlier cuts or scoring are left out: %zu.",
                       section->standing->len - evidence.people);
    return TAILOR_OK;
}

static void add_groups(ui_report *report, const tailor_cohort_section *section, int trait,
                       const GArray *groups)
{
    static const ui_column_name HEADINGS[] = {{NULL, "Group"},       {NULL, "People"},
                                              {NULL, "Mean"},        {NULL, "SD"},
                                              {NULL, "Reliability"}, {NULL, NULL}};
    tailor_scale scale = tailor_scale_of(section->settings);
    bool hidden = scale.cut_count > 0 && tailor_groups_hide_levels(section, groups);
    size_t cuts = hidden ? 0 : scale.cut_count;
    ui_report_heading(report, section, trait, "Results by group");
    ui_table *table = ui_report_table_of(report, NULL, NULL, HEADINGS);
    for (size_t level = 1; level <= cuts; level++)
        ui_table_column(table, NULL, tailor_scale_level_name(&scale, (int)level).text);
    for (guint i = 0; i < groups->len; i++) {
        const tailor_roster_group *group = &g_array_index(groups, tailor_roster_group, i);
        tailor_results results = tailor_results_of(section, group->entries, trait);
        const tailor_spread *scores = &results.scores;
        ui_value row[] = {
            ui_text(group->name ? group->name : "All others"), ui_count(scores->count),
            ui_with_error(ui_number(scores->mean, scale.decimals + 1), scores->mean_error),
            ui_number(scores->sd, scale.decimals + 1), ui_number(results.reliability, 2)};
        ui_table_add_row(table, row, G_N_ELEMENTS(row));
        for (size_t level = 1; level <= cuts; level++)
            ui_table_add(table,
                         ui_percent((double)results.levels[level] / (double)scores->count, 0));
    }
    if (!g_array_index(groups, tailor_roster_group, groups->len - 1).name)
        ui_report_note(report, "“All others” holds people in no group, groups too small to stay "
                               "anonymous and, if those are still too few, the next smallest.");
    if (hidden)
        ui_report_note(report, "Levels are left out, since everybody in some group has the same.");
}

/* With several traits, fewer of a group may have been measured on one. */
static bool can_show(const tailor_cohort_section *section, int trait, const GArray *groups,
                     size_t smallest)
{
    for (guint i = 0; section->dimensions > 1 && i < groups->len; i++) {
        const GPtrArray *entries = g_array_index(groups, tailor_roster_group, i).entries;
        if (tailor_results_of(section, entries, trait).scores.count < smallest)
            return false;
    }
    return groups->len > 0;
}

static tailor_status add_results(ui_report *report, const tailor_cohort *cohort,
                                 const tailor_cohort_section *section, size_t smallest,
                                 tailor_error *err)
{
    if (section->standing->len < smallest) {
        ui_report_heading(report, section, -1, "Results");
        ui_report_note(report, "Too few people have a score for results to stay anonymous.");
        return TAILOR_OK;
    }
    for (int trait = 0; trait < section->dimensions; trait++)
        add_reliability(report, section, trait, smallest);
    tailor_status status = add_decisions(report, cohort, section, smallest, err);
    g_autoptr(GArray) groups = tailor_section_groups(section, smallest);
    for (int trait = 0; trait < section->dimensions; trait++)
        if (can_show(section, trait, groups, smallest))
            add_groups(report, section, trait, groups);
    return status == TAILOR_OK ? ui_technical_items(report, cohort, section, groups, err) : status;
}

tailor_status ui_technical_report(const tailor_cohort *cohort, size_t smallest_group,
                                  ui_report **out, tailor_error *err)
{
    g_autofree char *title = ui_titled(cohort->title, "Technical report");
    ui_report *report = *out = ui_report_new(title);
    ui_warn_of_old_keys(report, cohort->records);
    add_sessions(report, cohort, smallest_group);
    tailor_status status = TAILOR_OK;
    for (guint i = 0; status == TAILOR_OK && i < cohort->sections->len; i++) {
        const tailor_cohort_section *section = cohort->sections->pdata[i];
        ui_report_design(report, section->form.design);
        if (section->name)
            ui_report_field(report, NULL, "Section", ui_text(section->name));
        ui_report_field(report, NULL, "Items in the bank", ui_count(section->form.scored->len));
        status = ui_technical_content(report, section, err);
        if (status == TAILOR_OK)
            status = ui_technical_exposure(report, section, err);
        if (status == TAILOR_OK)
            status = add_results(report, cohort, section, smallest_group, err);
    }
    return status;
}
