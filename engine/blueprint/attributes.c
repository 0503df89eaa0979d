#include "tailor/attributes.h"

#include "design/list.h"

#include <stdlib.h>
#include <string.h>

bool tailor_attributes_next(char **cursor, tailor_attribute *out)
{
    char *value = tailor_list_piece(cursor, ",");
    if (!value)
        return false;
    out->name = tailor_list_unescape(strsep(&value, "="));
    out->value = value ? tailor_list_unescape(value) : "";
    return true;
}

static char *escape(char *out, const char *text)
{
    static const char DIGITS[] = "0123456789ABCDEF";
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= ' ' && *at != ',' && *at != '=' && *at != '%') {
            *out++ = (char)*at;
            continue;
        }
        *out++ = '%';
        *out++ = DIGITS[*at / 16];
        *out++ = DIGITS[*at % 16];
    }
    return out;
}

char *tailor_attributes_text(const tailor_attribute *entries, size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen("%XX") * (strlen(entries[i].name) + strlen(entries[i].value) + 1);
    char *text = malloc(size), *end = text;
    if (!text)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            *end++ = ',';
        end = escape(end, entries[i].name);
        *end++ = '=';
        end = escape(end, entries[i].value);
    }
    *end = '\0';
    return text;
}

/* The next letter or digit, in lower case; 0 at the end. No locale has a say. */
static int next_letter(const char **text)
{
    while (**text) {
        int byte = (unsigned char)*(*text)++;
        if (byte >= 'A' && byte <= 'Z')
            return byte - 'A' + 'a';
        if ((byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte >= 0x80)
            return byte;
    }
    return 0;
}

bool tailor_attribute_names_match(const char *one, const char *other)
{
    for (;;) {
        int letter = next_letter(&one);
        if (letter != next_letter(&other))
            return false;
        if (!letter)
            return true;
    }
}
