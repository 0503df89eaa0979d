/* A workbook's strings: runs of text, without the phonetic guides beside them. A raised or lowered
 * run stays so, since 10² must not become 102. */
#include "itembank/text/formats/workbook.h"

static void mark_script(tailor_rich_text *rich)
{
    static const char PLAIN[] = "0123456789+-";
    static const char *const RAISED[] = {"⁰", "¹", "²", "³", "⁴", "⁵",
                                         "⁶", "⁷", "⁸", "⁹", "⁺", "⁻"};
    static const char *const LOWERED[] = {"₀", "₁", "₂", "₃", "₄", "₅",
                                          "₆", "₇", "₈", "₉", "₊", "₋"};
    g_autofree char *run = g_strdup(rich->text->str + rich->run_start);
    size_t length = strlen(g_strchomp(run));
    bool spaced = rich->run_start + length < rich->text->len;
    g_string_truncate(rich->text, rich->run_start);
    if (strspn(run, PLAIN) == length) {
        for (const char *at = run; *at; at++)
            g_string_append(rich->text,
                            (rich->script == '^' ? RAISED : LOWERED)[strchr(PLAIN, *at) - PLAIN]);
    } else {
        g_string_append_printf(rich->text, length == 1 ? "%c%s" : "%c(%s)", rich->script, run);
    }
    if (spaced)
        g_string_append_c(rich->text, ' ');
}

void tailor_rich_text_open(tailor_rich_text *rich, const tailor_xml_tag *tag)
{
    if (strcmp(tag->name, "t") == 0) {
        rich->collecting = !rich->phonetic;
        rich->run_start = rich->text->len;
    } else if (strcmp(tag->name, "rPh") == 0) {
        rich->phonetic = true;
    } else if (strcmp(tag->name, "vertAlign") == 0) {
        g_autofree char *place = tailor_xml_tag_copy(tag, "val");
        if (g_strcmp0(place, "superscript") == 0)
            rich->script = '^';
        else if (g_strcmp0(place, "subscript") == 0)
            rich->script = '_';
    }
}

void tailor_rich_text_close(tailor_rich_text *rich, const char *name)
{
    if (rich->collecting && rich->script && rich->run_start < rich->text->len)
        mark_script(rich);
    rich->collecting = false;
    if (strcmp(name, "r") == 0)
        rich->script = 0;
    else if (strcmp(name, "rPh") == 0)
        rich->phonetic = false;
}

void tailor_rich_text_add(void *rich, const char *text, size_t length)
{
    const tailor_rich_text *self = rich;
    if (self->collecting)
        g_string_append_len(self->text, text, (gssize)length);
}

/* The character that an escape such as _x000D_ stands for, or 0. */
static gunichar unescaped(const char *text)
{
    if (text[0] != '_' || text[1] != 'x' || strspn(text + 2, "0123456789abcdefABCDEF") != 4 ||
        text[6] != '_')
        return 0;
    gunichar character = (gunichar)g_ascii_strtoull(text + 2, NULL, 16);
    return g_unichar_validate(character) ? character : 0;
}

size_t tailor_rich_text_keep(tailor_rich_text *rich, tailor_workbook *book)
{
    size_t offset = book->texts->len;
    for (const char *at = rich->text->str; *at;) {
        gunichar character = unescaped(at);
        if (character)
            g_string_append_unichar(book->texts, character);
        else
            g_string_append_c(book->texts, *at);
        at += character ? strlen("_x000D_") : 1;
    }
    g_string_append_c(book->texts, '\0');
    g_string_truncate(rich->text, 0);
    return offset;
}
