/* Presentation MathML as TeX, so that one reader of formulas serves both. */
#include "itembank/questions/formats/elements.h"
#include "itembank/questions/formats/html.h"

/* In a pattern, a digit stands for that child. */
static const struct {
    const char *name, *pattern;
} LAYOUTS[] = {{"mfrac", "\\frac{1}{2}"}, {"mroot", "\\sqrt[2]{1}"},  {"msup", "{1}^{2}"},
               {"msub", "{1}_{2}"},       {"msubsup", "{1}_{2}^{3}"}, {"semantics", "1"},
               {"mspace", "\\ "}};

static void put_token(const xmlNode *token, GString *tex)
{
    enum { FUNCTION_APPLICATION = 0x2061, INVISIBLE_PLUS = 0x2064 };
    g_autofree char *text = tailor_element_text(token);
    bool is_word = !tailor_element_is(token, "mn") && g_utf8_strlen(text, -1) > 1;
    g_string_append(tex, is_word ? " " : "");
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (strchr("{}%$&#_\\", *at))
            g_string_append_c(tex, '\\');
        if (character < FUNCTION_APPLICATION || character > INVISIBLE_PLUS)
            g_string_append_unichar(tex, character);
    }
    g_string_append(tex, is_word ? " " : "");
}

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited */
static void put_element(const xmlNode *element, GString *tex);

static void put_children(const xmlNode *parent, const char *open, const char *between,
                         const char *close, GString *tex)
{
    g_string_append(tex, open);
    TAILOR_EACH_CHILD (child, parent, NULL) {
        put_element(child, tex);
        g_string_append(tex, tailor_element_next(child, NULL) ? between : "");
    }
    g_string_append(tex, close);
}

static void put_layout(const xmlNode *element, const char *pattern, GString *tex)
{
    for (; *pattern; pattern++) {
        const xmlNode *child = tailor_element_child(element, NULL);
        for (char digit = '1'; digit < *pattern && digit < '3'; digit++)
            child = tailor_element_next(child, NULL);
        if (!g_ascii_isdigit(*pattern))
            g_string_append_c(tex, *pattern);
        else if (child)
            put_element(child, tex);
    }
}

static void put_element(const xmlNode *element, GString *tex)
{
    /* Without its line, a fraction is a binomial coefficient. */
    bool is_stack = tailor_element_says(element, "linethickness", "0|0pt|0px|0em");
    for (size_t i = 0; i < G_N_ELEMENTS(LAYOUTS) && !is_stack; i++)
        if (tailor_element_is(element, LAYOUTS[i].name)) {
            put_layout(element, LAYOUTS[i].pattern, tex);
            return;
        }
    const char *open = tailor_element_attribute(element, "open");
    const char *close = tailor_element_attribute(element, "close");
    if (tailor_element_is(element, "mi|mn|mo|ms|mtext"))
        put_token(element, tex);
    else if (tailor_element_is(element, "math|mrow|mstyle|mpadded"))
        put_children(element, "", "", "", tex);
    else if (tailor_element_is(element, "msqrt"))
        put_children(element, "\\sqrt{", "", "}", tex);
    else if (tailor_element_is(element, "mfenced") && *open == '{')
        put_children(element, "\\{", ",", *close ? "\\}" : "", tex);
    else if (tailor_element_is(element, "mfenced"))
        put_children(element, *open ? open : "(", ",", *close ? close : ")", tex);
    else
        g_string_append_printf(tex, "\\%s ", (const char *)element->name);
}
/* NOLINTEND(misc-no-recursion) */

char *tailor_mathml_to_tex(const xmlNode *math)
{
    GString *tex = g_string_new(NULL);
    put_element(math, tex);
    return g_string_free(tex, false);
}
