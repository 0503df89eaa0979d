#include "ui/manual/manual.h"

#include <stdio.h>

static char *escape(const char *text)
{
    return manual_replace(
        text, (const char *const[]){"\\", "\\\\", "|", "\\|", "*", "\\*", "<", "\\<", NULL});
}

static void section(const char *title)
{
    printf("\n## %s\n", title);
}

static void subsection(const char *title)
{
    printf("\n### %s\n", title);
}

static void paragraph(const char *text)
{
    g_autofree char *escaped = escape(text);
    printf("\n%s\n", escaped);
}

static void usage(const char *line)
{
    printf("\n    %s\n", line);
}

static void entry(const char *heading, bool first, const char *term, const char *meaning)
{
    g_autofree char *code = manual_replace(term, (const char *const[]){"|", "\\|", NULL});
    g_autofree char *escaped = escape(meaning);
    if (first)
        printf("\n| %s |\n|---|---|\n", heading);
    printf("| `%s` | %s |\n", code, escaped);
}

void manual_write_markdown(void)
{
    printf("# Command reference\n\n"
           "<!-- Generated from the tables of commands and options by "
           "`meson compile -C build reference`. -->\n\n"
           "`tailor COMMAND --help` and `man tailor` say the same.\n");
    manual_write_reference(&(manual_markup){section, subsection, paragraph, usage, entry});
}
