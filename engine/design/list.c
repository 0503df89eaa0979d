#include "design/list.h"

#include "tailor/numbers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length > 0 && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

char *tailor_list_piece(char **cursor, const char *separators)
{
    while (*cursor) {
        char *piece = trim(strsep(cursor, separators));
        if (*piece)
            return piece;
    }
    return NULL;
}

char *tailor_list_unescape(char *name)
{
    char *out = name;
    for (const char *in = name; *in; in++) {
        if (*in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return name;
}

bool tailor_list_write_name(const char *name, FILE *out)
{
    bool written = true;
    for (const char *c = name; *c; c++) {
        bool special = (unsigned char)*c <= ' ' || strchr(",+=%#;\\\"", *c);
        written &= (special ? fprintf(out, "%%%02X", (unsigned)*c) : fputc(*c, out)) > 0;
    }
    return written;
}

tailor_status tailor_list_read(const tailor_settings *settings, const char *option,
                               tailor_list_reader *read, void *context, tailor_error *err)
{
    const char *text = tailor_settings_text(settings, option);
    if (!*text)
        return TAILOR_OK;
    size_t capacity = 1;
    for (const char *c = text; *c; c++)
        capacity += *c == ',';
    tailor_list list = {option, 0, calloc(capacity, sizeof *list.entries), strdup(text)};
    tailor_status status = list.entries && list.text ? TAILOR_OK : tailor_out_of_memory(err);
    char *cursor = status == TAILOR_OK ? list.text : NULL;
    for (char *piece; list.entries && (piece = tailor_list_piece(&cursor, ","));) {
        char *name = trim(strsep(&piece, "="));
        list.entries[list.count++] = (tailor_entry){name, piece ? trim(piece) : NULL};
    }
    if (list.count > 0)
        status = read(context, &list, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s", option);
    free(list.entries);
    free(list.text);
    return status;
}

tailor_status tailor_list_number(const char *text, double lowest, double highest, double *out,
                                 tailor_error *err)
{
    char *end = NULL;
    *out = text ? tailor_strtod(text, &end) : 0;
    if (!text || end == text || *end || !(*out >= lowest && *out <= highest))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "'%s' is not a number from %g to %g; commas separate the entries, and "
                           "decimals take a point",
                           text ? text : "", lowest, highest);
    return TAILOR_OK;
}

tailor_status tailor_list_item(const tailor_bank *bank, char *name, tailor_item_id *out,
                               tailor_error *err)
{
    *out = tailor_bank_find(bank, name);
    if (*out == TAILOR_NO_ITEM)
        *out = tailor_bank_find(bank, tailor_list_unescape(name));
    if (*out == TAILOR_NO_ITEM)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the bank has no item '%s'", name);
    return TAILOR_OK;
}

tailor_status tailor_list_rising(const tailor_list *list, double lowest, double highest,
                                 size_t capacity, double *out, tailor_error *err)
{
    if (list->count > capacity)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "%zu values, but the limit is %zu", list->count,
                           capacity);
    for (size_t i = 0; i < list->count; i++) {
        if (list->entries[i].value)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "give only numbers, as -1,0.5");
        if (tailor_list_number(list->entries[i].name, lowest, highest, &out[i], err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        if (i > 0 && out[i] <= out[i - 1])
            return tailor_fail(err, TAILOR_ERR_DESIGN, "the values must rise, but %g follows %g",
                               out[i], out[i - 1]);
    }
    return TAILOR_OK;
}
