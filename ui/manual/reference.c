/* What the reference says, whatever its markup. */
#include "ui/manual/manual.h"

#include <string.h>

char *manual_replace(const char *text, const char *const *pairs)
{
    GString *result = g_string_new(text);
    for (; *pairs; pairs += 2)
        g_string_replace(result, pairs[0], pairs[1], 0);
    return g_string_free(result, FALSE);
}

static void write_option(const manual_markup *markup, bool first, const ui_option *option)
{
    g_autofree char *synopsis = ui_option_synopsis(option);
    g_autofree char *explanation = ui_option_explanation(option);
    markup->entry("Option | Meaning", first, synopsis, explanation);
}

static size_t count_in_group(const GArray *entries, const char *group)
{
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++)
        count += strcmp(g_array_index(entries, ui_entry, i).heading, group) == 0;
    return count;
}

static GArray *all_design_options(void)
{
    return ui_command_options(&(ui_command){.shared = UI_DESIGN_ALL});
}

/* Names the shared options that the command takes, which are described once, further on. */
static void write_shared(const manual_markup *markup, const GArray *entries)
{
    g_autoptr(GArray) all = all_design_options();
    g_autoptr(GString) design = g_string_new(NULL), reading = g_string_new(NULL);
    const char *group = "";
    for (guint i = 0; i < entries->len; i++) {
        const ui_entry *entry = &g_array_index(entries, ui_entry, i);
        GString *list = entry->design ? design : reading;
        const char *comma = list->len ? ", " : "";
        if (entry->design &&
            count_in_group(entries, entry->heading) == count_in_group(all, entry->heading)) {
            if (strcmp(group, entry->heading) != 0)
                g_string_append_printf(list, "%s%s", comma, entry->heading);
        } else if (entry->design || entry->reading) {
            g_string_append_printf(list, "%s--%s", comma, entry->option.name);
        }
        group = entry->heading;
    }
    if (design->len)
        markup->paragraph(
            g_string_append_c(g_string_prepend(design, "Design options: "), '.')->str);
    if (reading->len)
        markup->paragraph(
            g_string_append_c(g_string_prepend(reading, "Reading files: "), '.')->str);
}

static void write_command(const manual_markup *markup, const ui_command *command)
{
    g_autofree char *title = g_strconcat("tailor ", command->name, NULL);
    g_autofree char *usage = ui_command_usage(command);
    markup->subsection(title);
    markup->usage(usage);
    g_auto(GStrv) paragraphs = ui_command_paragraphs(command);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        if (**paragraph)
            markup->paragraph(*paragraph);

    g_autoptr(GArray) entries = ui_command_options(command);
    for (guint i = 0; i < entries->len; i++) {
        const ui_entry *entry = &g_array_index(entries, ui_entry, i);
        if (!entry->design && !entry->reading)
            write_option(markup, i == 0, &entry->option);
    }
    write_shared(markup, entries);
    for (const ui_example *example = command->examples; example && example->line; example++)
        markup->entry("Example | Purpose", example == command->examples, example->line,
                      example->purpose ? example->purpose : "");
}

static void write_design_options(const manual_markup *markup)
{
    markup->section("Design options");
    markup->paragraph(
        "Each is a flag, and a key of the same name in the INI file given by --design. "
        "A flag overrides the file, and the file overrides the design stored in an "
        "exam file. An empty value restores the default.");
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (size_t i = 0; i < count; i++) {
        bool first = i == 0 || strcmp(options[i].group, options[i - 1].group) != 0;
        if (first)
            markup->subsection(options[i].group);
        ui_entry entry = ui_entry_of_design(&options[i]);
        write_option(markup, first, &entry.option);
    }
}

static void write_reading_options(const manual_markup *markup)
{
    markup->section("Reading files");
    markup->paragraph("Tailor says on standard error how it read each file. These options settle "
                      "what a file leaves open.");
    size_t count;
    const tailor_read_option *options = tailor_read_option_table(&count);
    for (size_t i = 0; i < count; i++) {
        ui_entry entry = ui_entry_of_reading(&options[i]);
        write_option(markup, i == 0, &entry.option);
    }
}

static void write_entries(const manual_markup *markup, const char *heading,
                          const char *const *pairs)
{
    for (const char *const *pair = pairs; *pair; pair += 2)
        markup->entry(heading, pair == pairs, pair[0], pair[1]);
}

static void write_conventions(const manual_markup *markup)
{
    markup->section("Output");
    markup->paragraph("Results go to standard output; notes and progress go to standard error. An "
                      "output file appears only when it is whole: after an error or Ctrl-C, an "
                      "earlier file of that name is untouched. No command overwrites one of its "
                      "inputs, or an exam file.");
    markup->paragraph(
        "In CSV and JSON, a figure's standard error is in a field named like it with "
        "_se at the end, a percentage is a fraction, and a missing or infinite number "
        "is empty or null. CSV text that a spreadsheet would take for a formula is "
        "written behind an apostrophe. HTML is one page that needs no other file.");
    markup->section("Exit status");
    write_entries(markup, "Status | Meaning",
                  (const char *const[]){"0", "done", "1", "bad data, or a failure", "2",
                                        "bad usage, or a design that cannot work", NULL});
    markup->section("Environment");
    write_entries(markup, "Variable | Meaning",
                  (const char *const[]){
                      "COLUMNS", "the width of text; otherwise the terminal's, or 100", "NO_COLOR",
                      "turns colour off", "OMP_NUM_THREADS", "the default of --threads",
                      "TAILOR_ISA", "portable, avx2 or avx512: the highest instruction set to use",
                      "TMPDIR", "where score holds its output until the last row is read", NULL});
}

void manual_write_reference(const manual_markup *markup)
{
    g_autoptr(GPtrArray) commands = ui_commands_in_order();
    markup->section("Commands");
    markup->paragraph("BANK is a parameter file, an exam file, or @demo for the built-in bank. A "
                      "table may be read from a pipe, and - is standard input.");
    for (guint i = 0; i < commands->len; i++) {
        const ui_command *command = commands->pdata[i];
        markup->entry("Command | Purpose", i == 0, command->name, command->summary);
    }
    for (guint i = 0; i < commands->len; i++)
        write_command(markup, commands->pdata[i]);
    write_design_options(markup);
    write_reading_options(markup);
    write_conventions(markup);
}
