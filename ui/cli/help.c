#include "ui/cli/help.h"

#include "ui/report/text.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_CHOICES = 22, OPTION_COLUMN = 28, COMMAND_COLUMN = 20 };

const char UI_TAGLINE[] = "calibrate, simulate, tune and deliver computerized adaptive tests";

bool ui_command_in_family(const ui_command *command, const char *family)
{
    return g_str_has_prefix(command->name, family) && command->name[strlen(family)] == ' ';
}

static bool has_long_choices(const ui_option *option)
{
    return option->kind == UI_CHOICE && strlen(option->placeholder) > LONGEST_CHOICES;
}

char *ui_option_synopsis(const ui_option *option)
{
    if (option->kind == UI_SWITCH)
        return g_strconcat("--", option->name, NULL);
    return g_strdup_printf("--%s %s", option->name,
                           has_long_choices(option) ? "WORD" : option->placeholder);
}

char *ui_option_explanation(const ui_option *option)
{
    GString *text = g_string_new(option->help);
    if (has_long_choices(option)) {
        g_autoptr(GString) choices = g_string_new(option->placeholder);
        g_string_replace(choices, "|", ", ", 0);
        g_string_append_printf(text, "; one of %s", choices->str);
    }
    if (option->fallback)
        g_string_append_printf(text, " (default: %s)", option->fallback);
    return g_string_free(text, FALSE);
}

char *ui_command_usage(const ui_command *command)
{
    GString *usage = g_string_new("tailor ");
    g_string_append(usage, command->name);
    if (command->operands)
        g_string_append_printf(usage, " %s", command->operands);
    for (const ui_option *option = command->options; option && option->name; option++)
        if (option->required) {
            g_autofree char *synopsis = ui_option_synopsis(option);
            g_string_append_printf(usage, " %s", synopsis);
        }
    return g_string_free(g_string_append(usage, " [OPTION...]"), FALSE);
}

char **ui_command_paragraphs(const ui_command *command)
{
    return g_strsplit(command->description ? command->description : command->summary, "\n", -1);
}

/* The term, then the text wrapped from this column; below the term if that is too long. */
static void print_hanging(const char *term, int column, const char *text)
{
    int used = *term ? printf("  %s", term) : 0;
    if (used > 0 && used + 2 > column) {
        putchar('\n');
        used = 0;
    }
    g_auto(GStrv) lines = ui_text_wrap(text, MIN(ui_columns(), 100) - column);
    for (char **line = lines; *line; line++, used = 0)
        printf("%*s%s\n", column - used, "", *line);
}

void ui_help_list(const char *family)
{
    if (family)
        printf("Usage: tailor %s COMMAND [ARGUMENT...]\n", family);
    else
        printf("Tailor: %s.\n\nUsage: tailor COMMAND [ARGUMENT...]\n", UI_TAGLINE);
    g_autoptr(GPtrArray) commands = ui_commands_in_order();
    const ui_command *previous = NULL;
    for (guint i = 0; i < commands->len; i++) {
        const ui_command *command = commands->pdata[i];
        if (family && !ui_command_in_family(command, family))
            continue;
        if (!previous || previous->topic != command->topic)
            printf("\n%s:\n", ui_topic_title(command->topic));
        print_hanging(command->name, COMMAND_COLUMN, command->summary);
        previous = command;
    }
    if (!family)
        printf("\nExamples:\n"
               "  tailor demo\n"
               "  tailor calibrate pilot.csv --model 2pl --out bank.csv\n"
               "  tailor tune bank.csv --target-rmse 0.3 --save design.ini\n"
               "  tailor simulate bank.csv --design design.ini --out report\n");
    printf("\n'tailor COMMAND --help' gives a command's options and examples.\n");
}

static void print_options(const ui_command *command)
{
    g_autoptr(GArray) entries = ui_command_options(command);
    const char *heading = "";
    for (guint i = 0; i < entries->len; i++) {
        const ui_entry *entry = &g_array_index(entries, ui_entry, i);
        if (strcmp(heading, entry->heading) != 0)
            printf("\n%s%s:\n", entry->heading, entry->design ? " (design options)" : "");
        heading = entry->heading;
        g_autofree char *synopsis = ui_option_synopsis(&entry->option);
        g_autofree char *explanation = ui_option_explanation(&entry->option);
        print_hanging(synopsis, OPTION_COLUMN, explanation);
    }
}

void ui_help_command(const ui_command *command)
{
    g_autofree char *usage = ui_command_usage(command);
    printf("Usage: %s\n", usage);
    g_auto(GStrv) paragraphs = ui_command_paragraphs(command);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        if (**paragraph) {
            putchar('\n');
            print_hanging("", 0, *paragraph);
        }
    if (command->examples)
        printf("\nExamples:\n");
    for (const ui_example *example = command->examples; example && example->line; example++) {
        printf("  %s\n", example->line);
        if (example->purpose)
            print_hanging("", 6, example->purpose);
    }
    print_options(command);
}
