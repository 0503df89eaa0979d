#include "ui/cli/setup.h"

#include "itembank/banks/bank_file.h"
#include "itembank/banks/design_file.h"
#include "itembank/exam/exam.h"
#include "tailor/blueprint_file.h"
#include "ui/cli/arguments.h"
#include "ui/report/text.h"

#include <string.h>

static void print_note(void *context, const char *text)
{
    (void)context;
    ui_note("%s", text);
}

tailor_read_options ui_read_options(const ui_arguments *arguments)
{
    tailor_read_options options = {.note = print_note,
                                   .attributes = (const char *const *)arguments->attributes->pdata};
    for (guint i = 0; i < arguments->flags->len; i++) {
        const ui_flag *flag = &g_array_index(arguments->flags, ui_flag, i);
        if (flag->entry->reading)
            G_STRUCT_MEMBER(const char *, &options, flag->entry->reading->offset) = flag->value;
    }
    return options;
}

static const char *design_path(const ui_arguments *arguments, size_t index)
{
    return ui_arguments_find(arguments, "design") ? ui_get_nth(arguments, "design", index) : NULL;
}

tailor_status ui_settings_apply(const ui_arguments *arguments, size_t index,
                                tailor_settings *settings, tailor_error *err)
{
    const char *path = design_path(arguments, index);
    tailor_read_options options = ui_read_options(arguments);
    tailor_status status =
        path ? tailor_design_file_read(path, &options, settings, err) : TAILOR_OK;
    for (guint i = 0; i < arguments->flags->len && status == TAILOR_OK; i++) {
        const ui_flag *flag = &g_array_index(arguments->flags, ui_flag, i);
        if (flag->entry->design)
            status =
                tailor_design_set(settings, flag->entry->design, flag->value, NULL, &options, err);
    }
    return status;
}

static tailor_status read_exam(ui_setup *setup, tailor_settings *stored, tailor_error *err)
{
    tailor_exam *exam = NULL;
    tailor_status status = tailor_exam_open(setup->path, TAILOR_EXAM_READ, &exam, err);
    if (status == TAILOR_OK)
        status = tailor_exam_questions(exam, &setup->questions, err);
    if (status == TAILOR_OK)
        status = tailor_exam_settings(exam, stored, err);
    tailor_exam_close(exam);
    return status;
}

static tailor_status read_bank(const ui_arguments *arguments, ui_setup *setup,
                               tailor_settings *stored, tailor_error *err)
{
    tailor_read_options options = ui_read_options(arguments);
    tailor_status status;
    if (setup->from_exam)
        status = read_exam(setup, stored, err);
    else if (strcmp(setup->path, UI_DEMO_BANK) == 0)
        status = tailor_questions_demo(&setup->questions, err);
    else
        status = tailor_questions_read(&setup->path, 1, &options, &setup->questions, err);
    if (status == TAILOR_OK && (setup->from_exam || strcmp(setup->path, UI_DEMO_BANK) == 0))
        status = tailor_questions_join_attributes(setup->questions, &options, err);
    if (status != TAILOR_OK || setup->from_exam)
        return status;
    return tailor_settings_from_questions(stored, setup->questions, err);
}

static char *stem_of(const char *path)
{
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

static char *name_design(const ui_arguments *arguments, size_t index)
{
    const char *path = design_path(arguments, index);
    if (!path)
        return g_strdup("design");
    g_autofree char *stem = stem_of(path);
    for (size_t other = 0; design_path(arguments, other); other++) {
        g_autofree char *other_stem = stem_of(design_path(arguments, other));
        if (other != index && strcmp(stem, other_stem) == 0)
            return g_strdup(path);
    }
    return g_steal_pointer(&stem);
}

static tailor_status load_design(const ui_arguments *arguments, ui_setup *setup, size_t index,
                                 const tailor_settings *stored, tailor_error *err)
{
    ui_design *design = &setup->designs[index];
    design->name = name_design(arguments, index);
    design->settings = tailor_settings_copy(stored);
    if (!design->settings)
        return tailor_out_of_memory(err);
    tailor_status status = ui_settings_apply(arguments, index, design->settings, err);
    if (status != TAILOR_OK)
        return status;

    double scale = tailor_settings_number(design->settings, "scale");
    if (setup->from_exam && scale != tailor_settings_number(stored, "scale"))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s holds its items with scale %s, not %g; leave the scale out",
                           setup->path, tailor_settings_text(stored, "scale"), scale);
    scale = tailor_settings_named_scale(design->settings);
    status = tailor_questions_settle_scale(setup->questions, &scale, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s", setup->path);
    return status;
}

tailor_status ui_setup_read(const ui_arguments *arguments, const char *path, ui_setup *out,
                            tailor_error *err)
{
    *out = (ui_setup){.path = path, .from_exam = tailor_is_exam_file(path), .design_count = 1};
    while (design_path(arguments, out->design_count))
        out->design_count++;
    out->designs = g_new0(ui_design, out->design_count);

    tailor_settings *stored = tailor_settings_new();
    if (!stored)
        return tailor_out_of_memory(err);
    tailor_status status = read_bank(arguments, out, stored, err);
    for (size_t i = 0; i < out->design_count && status == TAILOR_OK; i++)
        status = load_design(arguments, out, i, stored, err);
    tailor_settings_free(stored);
    return status;
}

tailor_status ui_setup_load(const ui_arguments *arguments, const char *path, ui_setup *out,
                            tailor_error *err)
{
    tailor_status status = ui_setup_read(arguments, path, out, err);
    for (size_t i = 0; i < out->design_count && status == TAILOR_OK; i++) {
        ui_design *design = &out->designs[i];
        status = tailor_questions_to_bank(
            out->questions, tailor_settings_named_scale(design->settings), &design->bank, err);
        if (status != TAILOR_OK)
            tailor_error_locate(err, "%s", path);
    }
    return status;
}

tailor_status ui_setup_build(ui_setup *setup, tailor_error *err)
{
    for (size_t i = 0; i < setup->design_count; i++) {
        ui_design *design = &setup->designs[i];
        tailor_design_free(g_steal_pointer(&design->design));
        tailor_status status =
            tailor_design_new(design->bank, design->settings, &design->design, err);
        if (status != TAILOR_OK && setup->design_count > 1)
            tailor_error_locate(err, "design %s", design->name);
        if (status != TAILOR_OK)
            return status;
    }
    return TAILOR_OK;
}

tailor_status ui_setup_open(const ui_arguments *arguments, const char *path, ui_setup *out,
                            tailor_error *err)
{
    tailor_status status = ui_setup_load(arguments, path, out, err);
    return status == TAILOR_OK ? ui_setup_build(out, err) : status;
}

void ui_setup_close(ui_setup *setup)
{
    for (size_t i = 0; i < setup->design_count; i++) {
        tailor_design_free(setup->designs[i].design);
        tailor_bank_free(setup->designs[i].bank);
        tailor_settings_free(setup->designs[i].settings);
        g_free(setup->designs[i].name);
    }
    g_free(setup->designs);
    tailor_questions_free(setup->questions);
    *setup = (ui_setup){0};
}

void ui_setup_describe(const ui_setup *setup, ui_report *report)
{
    const ui_design *first = &setup->designs[0];
    ui_report_field(report, "bank", "Bank", ui_text(setup->path));
    ui_report_field(report, "bank_size", "Items", ui_count(tailor_bank_size(first->bank)));
    ui_report_field(report, "scale", NULL, ui_number(tailor_bank_scale(first->bank), 3));
    g_autofree char *scale = g_strdup_printf("D = %g", tailor_bank_scale(first->bank));
    ui_report_field(report, NULL, "Scale", ui_text(scale));
}
