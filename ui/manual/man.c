#include "ui/manual/manual.h"

#include <stdio.h>

/* The leading \& keeps a first full stop or apostrophe from being read as a request. */
static void write_line(const char *before, const char *text, const char *after)
{
    g_autofree char *escaped = manual_replace(
        text, (const char *const[]){"\\", "\\e", "-", "\\-", "'", "\\(aq", "\n", " ", NULL});
    printf("%s\\&%s%s\n", before, escaped, after);
}

static void section(const char *title)
{
    g_autofree char *capitals = g_ascii_strup(title, -1);
    printf(".SH %s\n", capitals);
}

static void subsection(const char *title)
{
    printf(".SS %s\n", title);
}

static void paragraph(const char *text)
{
    write_line(".PP\n", text, "");
}

static void usage(const char *line)
{
    write_line("\\fB", line, "\\fR");
}

static void entry(const char *heading, bool first, const char *term, const char *meaning)
{
    (void)heading;
    (void)first;
    write_line(".TP\n\\fB", term, "\\fR");
    write_line("", meaning, "");
}

void manual_write_man(void)
{
    printf(".TH TAILOR 1 \"\" \"Tailor %s\"\n.nh\n.ad l\n.SH NAME\ntailor \\- %s\n", TAILOR_VERSION,
           UI_TAGLINE);
    section("Synopsis");
    usage("tailor COMMAND [ARGUMENT...]");
    manual_write_reference(&(manual_markup){section, subsection, paragraph, usage, entry});
}
