/* The section on the populations of --group. */
#include "ui/commands/calibrate/results.h"

#include <math.h>

void ui_calibration_populations(const ui_calibration_result *result, ui_report *report)
{
    const tailor_calibration_result *found = result->found;
    const tailor_calibration *fit = result->fit;
    if (found->grouped && fit->population_count == 0)
        ui_report_warning(report, "Everyone is one population: a group needs %d people.",
                          TAILOR_LEAST_GROUP);
    if (fit->population_count == 0)
        return;
    ui_report_section(report, "Groups");
    ui_table *table = ui_report_table(report, "groups", NULL);
    ui_table_column(table, "name", "Group");
    ui_table_column(table, "people", "People");
    ui_table_column(table, "mean", "Mean");
    ui_table_column(table, "sd", "SD");
    for (size_t g = 0; g < fit->population_count; g++) {
        const tailor_group_population *own = &fit->populations[g];
        double sd = sqrt(own->variance);
        ui_table_add(table, ui_text(found->population_names[g]));
        ui_table_add(table, ui_count(own->people));
        ui_table_add(table, ui_with_error(ui_number(own->mean, 3), own->mean_error));
        ui_table_add(table, ui_with_error(ui_number(sd, 3), own->variance_error / (2 * sd)));
    }
    if (!found->anchored)
        ui_report_note(report, "The first group sets the scale.");
    if (found->pooled_people > 0)
        ui_report_note(report, "People with no group, or one of under %d, count as %s: %zu.",
                       TAILOR_LEAST_GROUP,
                       found->pooled_people < TAILOR_LEAST_GROUP ? "the first group" : "(others)",
                       found->pooled_people);
}
