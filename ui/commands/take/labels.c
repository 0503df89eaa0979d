#include "ui/commands/take/labels.h"

#include "itembank/questions/markdown.h"

#include <glib.h>

/* As someone would type it: without regard to case or width, and with a hyphen for a minus. */
static char *folded(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *lower = g_utf8_casefold(valid, -1);
    g_autofree char *normal = g_utf8_normalize(lower, -1, G_NORMALIZE_ALL_COMPOSE);
    GString *plain = g_string_new(g_strchug(normal));
    g_string_replace(plain, "−", "-", 0);
    return g_string_free(plain, FALSE);
}

static char *folded_option(const tailor_prompt *prompt, int index)
{
    g_autofree char *text =
        tailor_wording_bare(prompt->options[index], prompt->markdown & TAILOR_PART_OPTIONS);
    return folded(text);
}

/* Whether an option holds a number other than its own place, as in "3 cm" or "1-2 days". */
static bool numbers_mislead(const tailor_prompt *prompt)
{
    for (int i = 0; i < prompt->option_count; i++) {
        g_autofree char *text = folded_option(prompt, i);
        for (char *at = text; (at = strpbrk(at, "0123456789"));)
            if (g_ascii_strtoll(at, &at, 10) != i + 1)
                return true;
    }
    return false;
}

/* Whether an option is one letter, as in "b" or "(b)", that is another's label. */
static bool letters_mislead(const tailor_prompt *prompt, char first_label)
{
    for (int i = 0; i < prompt->option_count; i++) {
        g_autofree char *text = folded_option(prompt, i);
        g_strstrip(g_strdelimit(text, "()[].'\"", ' '));
        int named = ui_option_labelled(prompt, first_label, text);
        if (named && named != i + 1)
            return true;
    }
    return false;
}

char ui_first_label(const tailor_prompt *prompt, bool prefers_numbers)
{
    bool numbers_serve = !numbers_mislead(prompt);
    if (numbers_serve && prefers_numbers)
        return '1';
    if (!letters_mislead(prompt, 'A'))
        return 'A';
    if (numbers_serve && prompt->option_count <= 9)
        return '1';
    for (int first = 'Z' + 1 - prompt->option_count; first > 'A'; first--)
        if (!letters_mislead(prompt, (char)first))
            return (char)first;
    return 'A';
}

int ui_option_labelled(const tailor_prompt *prompt, char first_label, const char *typed)
{
    guint64 number = 0;
    if (first_label == '1')
        g_ascii_string_to_unsigned(typed, 10, 1, TAILOR_MAX_OPTIONS, &number, NULL);
    int choice = (int)number;
    if (first_label != '1' && g_ascii_isalpha(typed[0]) && !typed[1])
        choice = g_ascii_toupper(typed[0]) - first_label + 1;
    return choice >= 1 && choice <= prompt->option_count ? choice : 0;
}

int ui_option_saying(const tailor_prompt *prompt, const char *typed)
{
    g_autofree char *wanted = g_strchomp(folded(typed));
    int choice = 0, matches = 0;
    for (int i = 0; i < prompt->option_count && *wanted; i++) {
        if (strcmp(prompt->options[i], typed) == 0)
            return i + 1;
        g_autofree char *text = g_strchomp(folded_option(prompt, i));
        if (strcmp(text, wanted) == 0) {
            choice = i + 1;
            matches++;
        }
    }
    return matches == 1 ? choice : 0;
}

bool ui_option_begins(const tailor_prompt *prompt, const char *typed)
{
    g_autofree char *start = folded(typed);
    for (int i = 0; i < prompt->option_count && *start; i++) {
        g_autofree char *text = folded_option(prompt, i);
        if (g_str_has_prefix(text, start))
            return true;
    }
    return false;
}
