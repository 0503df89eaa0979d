#include "ui/commands/assemble/report.h"

#include "ui/commands/simulate/summary.h"
#include <glib.h>
#include <math.h>

enum { CURVE_POINTS = 121, MOST_CURVES = 8 };

static bool is_multistage(const tailor_design *design)
{
    return tailor_design_module_count(design) > 1;
}

/* As 2B: the stage, and a letter that rises with difficulty. */
static char *module_name(const tailor_module *module)
{
    return g_strdup_printf("%zu%c", module->stage + 1, (int)('A' + module->level));
}

static void add_outcome(ui_report *report, const tailor_assembly *assembly)
{
    bool several = tailor_design_form_count(assembly->design) > 1;
    double gap = assembly->finished ? 0 : fabs(assembly->bound - assembly->value);
    if (assembly->has_target) {
        ui_report_headline(report, "distance", "Greatest distance from the target",
                           ui_number(assembly->value, 4));
        ui_report_field(report, "tolerance", "Tolerance", ui_number(assembly->tolerance, 4));
        ui_report_field(report, "met", "Target met", ui_boolean(assembly->met));
    } else {
        ui_report_headline(report, "information",
                           several ? "Least information, summed" : "Information, summed",
                           ui_number(assembly->value, 4));
        ui_report_field(report, NULL, "Proved best", ui_boolean(assembly->finished));
    }
    ui_report_field(report, "finished", NULL, ui_boolean(assembly->finished));
    ui_report_field(report, "bound", NULL, ui_number(assembly->bound, 4));
    ui_report_field(report, "gap", NULL, ui_number(gap, 4));
    if (assembly->met && !assembly->finished)
        ui_report_note(report,
                       "The search ended at its limit on work. Nothing can pass %.4f, so at most "
                       "%.2g%% is left to gain; a higher --effort may find some of it.",
                       assembly->bound, 100 * gap / assembly->value);
    else if (!assembly->met && assembly->bound > assembly->tolerance)
        ui_report_warning(report,
                          "The target is out of reach: this is %.4f from it, and nothing from this "
                          "bank can be closer than %.4f. Change the target or the length.",
                          assembly->value, assembly->bound);
    else if (!assembly->met)
        ui_report_warning(report,
                          "The search ended at its limit on work, %.4f from the target, which may "
                          "still be in reach. Raise --effort or --tolerance.",
                          assembly->value);
}

static void add_information(ui_report *report, const tailor_assembly *assembly)
{
    ui_report_section(report, is_multistage(assembly->design)
                                  ? "Information at each ability, on the route meant for it"
                                  : "Information at each ability");
    size_t forms = tailor_design_form_count(assembly->design);
    ui_table *data = ui_report_table(report, "curves", NULL);
    ui_table_column(data, "form", NULL);
    ui_table_column(data, "theta", NULL);
    ui_table_column(data, "information", NULL);
    ui_table_column(data, "target", NULL);
    for (size_t i = 0; i < forms * assembly->point_count; i++) {
        size_t form = i / assembly->point_count, k = i % assembly->point_count;
        ui_table_add(data, ui_count(form + 1));
        ui_table_add(data, ui_number(assembly->at[k], 2));
        ui_table_add(data, ui_number(assembly->information[form][k], 3));
        ui_table_add(data, ui_number(assembly->has_target ? assembly->target[k] : NAN, 3));
    }
    ui_table *table = ui_report_table(report, NULL, NULL);
    ui_table_column(table, NULL, "Form");
    for (size_t k = 0; k < assembly->point_count; k++) {
        g_autofree char *label = g_strdup_printf("At %.3g", assembly->at[k]);
        ui_table_column(table, NULL, label);
    }
    for (size_t row = 0; row < forms + assembly->has_target; row++) {
        g_autofree char *name = row < forms ? g_strdup_printf("%zu", row + 1) : g_strdup("Target");
        ui_table_add(table, ui_text(name));
        for (size_t k = 0; k < assembly->point_count; k++)
            ui_table_add(
                table,
                ui_number(row < forms ? assembly->information[row][k] : assembly->target[k], 3));
    }
}

static void add_curve(ui_chart *chart, const tailor_assembly *assembly, const tailor_module *module,
                      const char *name)
{
    double from = MIN(assembly->at[0] - 1, -3);
    double to = MAX(assembly->at[assembly->point_count - 1] + 1, 3);
    double x[CURVE_POINTS], y[CURVE_POINTS];
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        x[i] = from + (to - from) * (double)i / (CURVE_POINTS - 1);
        y[i] = tailor_module_information(tailor_design_bank(assembly->design), module, x[i]);
    }
    ui_chart_add(
        chart, &(ui_series){.mark = UI_LINE, .name = name, .count = CURVE_POINTS, .x = x, .y = y});
    ui_chart_range(chart, UI_Y, 0, NAN);
}

static void chart_forms(ui_report *report, const tailor_assembly *assembly)
{
    size_t forms = tailor_design_form_count(assembly->design);
    ui_chart *chart = ui_report_chart(
        report, forms > MOST_CURVES ? "Information of the first forms" : "Test information",
        "Ability", "Information");
    for (size_t form = 0; form < MIN(forms, MOST_CURVES); form++) {
        tailor_module whole = tailor_design_module(assembly->design, form, 0);
        g_autofree char *name = g_strdup_printf("Form %zu", form + 1);
        add_curve(chart, assembly, &whole, name);
    }
    if (assembly->has_target)
        ui_chart_add(chart, &(ui_series){.mark = UI_POINTS,
                                         .name = "Target",
                                         .count = assembly->point_count,
                                         .x = assembly->at,
                                         .y = assembly->target});
}

static void chart_stages(ui_report *report, const tailor_assembly *assembly)
{
    const tailor_design *design = assembly->design;
    ui_chart *chart = NULL;
    ui_report_show(report, UI_IN_HTML);
    for (size_t i = 0; i < tailor_design_module_count(design); i++) {
        tailor_module module = tailor_design_module(design, 0, i);
        g_autofree char *name = module_name(&module);
        g_autofree char *title =
            g_strdup_printf("Stage %zu%s", module.stage + 1,
                            tailor_design_form_count(design) > 1 ? ", form 1" : "");
        if (module.level == 0)
            chart = ui_report_chart(report, title, "Ability", "Information");
        else
            ui_chart_reference(chart, UI_X, module.from, NULL);
        add_curve(chart, assembly, &module, name);
    }
    ui_report_show(report, UI_IN_ALL);
}

static void add_routing(ui_report *report, const tailor_design *design)
{
    ui_report_section(report, "Routing, by the estimate when a stage begins");
    ui_table *table = ui_report_table(report, "modules", NULL);
    ui_table_column(table, "form", tailor_design_form_count(design) > 1 ? "Form" : NULL);
    ui_table_column(table, "module", "Module");
    ui_table_column(table, "stage", "Stage");
    ui_table_column(table, "items", "Items");
    ui_table_column(table, "from", "From");
    ui_table_column(table, "to", "Below");
    size_t each = tailor_design_module_count(design);
    for (size_t i = 0; i < tailor_design_form_count(design) * each; i++) {
        tailor_module module = tailor_design_module(design, i / each, i % each);
        g_autofree char *name = module_name(&module);
        ui_table_add(table, ui_count(i / each + 1));
        ui_table_add(table, ui_text(name));
        ui_table_add(table, ui_count(module.stage + 1));
        ui_table_add(table, ui_count(module.count));
        ui_table_add(table, ui_number(module.from, 3));
        ui_table_add(table, ui_number(module.to, 3));
    }
}

/* People get a paragraph for each form or module, and programs a row for each item. */
static void add_items(ui_report *report, const tailor_design *design)
{
    ui_report_section(report, "Items, in the order given");
    ui_table *table = ui_report_table(report, "items", NULL);
    ui_table_set_main(table);
    ui_table_column(table, "form", NULL);
    ui_table_column(table, "item", NULL);
    if (is_multistage(design))
        ui_table_column(table, "module", NULL);
    size_t each = tailor_design_module_count(design);
    for (size_t i = 0; i < tailor_design_form_count(design) * each; i++) {
        tailor_module module = tailor_design_module(design, i / each, i % each);
        g_autofree char *name = module_name(&module);
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "Form %zu", i / each + 1);
        if (is_multistage(design))
            g_string_append_printf(text, ", module %s", name);
        for (size_t position = 0; position < module.count; position++) {
            const char *id =
                tailor_bank_labels(tailor_design_bank(design), module.items[position])->id;
            g_string_append_printf(text, "%s %s", position ? "," : ":", id);
            ui_table_add(table, ui_count(i / each + 1));
            ui_table_add(table, ui_text(id));
            if (is_multistage(design))
                ui_table_add(table, ui_text(name));
        }
        ui_report_note(report, "%s", text->str);
    }
}

ui_report *ui_report_assembly(const ui_setup *setup, const tailor_assembly *assembly)
{
    const tailor_design *design = assembly->design;
    size_t forms = tailor_design_form_count(design);
    ui_report *report = ui_report_new("Test assembly");
    ui_setup_describe(setup, report);
    ui_report_field(report, "forms", "Forms", ui_count(forms));
    bool varies = tailor_design_shortest(design) < tailor_design_longest(design);
    ui_report_field(report, "length", varies ? "Greatest length" : "Length",
                    ui_count(tailor_design_longest(design)));
    ui_report_field(report, "required_items", assembly->required ? "Required items" : NULL,
                    ui_count(assembly->required));
    const char *shared = assembly->required ? "Most others that two share" : "Most that two share";
    ui_report_field(report, "overlap", forms > 1 ? shared : NULL, ui_count(assembly->overlap));
    add_outcome(report, assembly);
    ui_warn_of_design(report, design);
    add_information(report, assembly);
    if (is_multistage(design)) {
        add_routing(report, design);
        chart_stages(report, assembly);
    } else {
        chart_forms(report, assembly);
    }
    add_items(report, design);
    return report;
}
