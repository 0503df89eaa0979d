#include "ui/screens/bidi.h"

#include <fribidi.h>

bool ui_is_right_to_left(const char *text, bool otherwise)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        FriBidiCharType type = fribidi_get_bidi_type(g_utf8_get_char(at));
        if (FRIBIDI_IS_LETTER(type))
            return FRIBIDI_IS_RTL(type);
    }
    return otherwise;
}

/* Marks of direction have done their work, and a ligature leaves a filler for its second letter. */
static bool is_spent(gunichar character)
{
    return character == FRIBIDI_CHAR_FILL || character == FRIBIDI_CHAR_LRM ||
           character == FRIBIDI_CHAR_RLM;
}

char *ui_visual_order(const char *line, bool right_to_left, guint8 **styles)
{
    if (!right_to_left && g_str_is_ascii(line))
        return NULL;
    glong length;
    g_autofree gunichar *logical = g_utf8_to_ucs4_fast(line, -1, &length);
    g_autofree gunichar *visual = g_new(gunichar, (gsize)length + 1);
    g_autofree FriBidiStrIndex *origins = g_new(FriBidiStrIndex, (gsize)length + 1);
    FriBidiParType direction = right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
    /* It returns one more than the highest level, and level 0 runs from left to right. */
    if (fribidi_log2vis(logical, (FriBidiStrIndex)length, &direction, visual, NULL, origins,
                        NULL) <= 1)
        return NULL;
    GString *shown = g_string_new(NULL);
    g_autoptr(GByteArray) moved = styles && *styles ? g_byte_array_new() : NULL;
    for (glong i = 0; i < length; i++) {
        if (!is_spent(visual[i]))
            g_string_append_unichar(shown, visual[i]);
        while (moved && moved->len < shown->len)
            g_byte_array_append(moved,
                                *styles + (g_utf8_offset_to_pointer(line, origins[i]) - line), 1);
    }
    if (moved) {
        g_free(*styles);
        *styles = g_byte_array_steal(moved, NULL);
    }
    return g_string_free(shown, FALSE);
}
