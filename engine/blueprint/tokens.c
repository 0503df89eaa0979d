#include "blueprint/tokens.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *spelling;
    tailor_token_kind kind;
    unsigned accepts;
} fixed_token;

#define COMPARISON TAILOR_TOKEN_COMPARISON

/* A sign comes before those with which it starts. */
static const fixed_token SIGNS[] = {
    {"==", COMPARISON, TAILOR_EQUAL},
    {"!=", COMPARISON, TAILOR_LESS | TAILOR_GREATER},
    {"<>", COMPARISON, TAILOR_LESS | TAILOR_GREATER},
    {"≠", COMPARISON, TAILOR_LESS | TAILOR_GREATER},
    {"<=", COMPARISON, TAILOR_LESS | TAILOR_EQUAL},
    {"≤", COMPARISON, TAILOR_LESS | TAILOR_EQUAL},
    {">=", COMPARISON, TAILOR_GREATER | TAILOR_EQUAL},
    {"≥", COMPARISON, TAILOR_GREATER | TAILOR_EQUAL},
    {"=", COMPARISON, TAILOR_EQUAL},
    {"<", COMPARISON, TAILOR_LESS},
    {">", COMPARISON, TAILOR_GREATER},
    {"&&", TAILOR_TOKEN_AND, 0},
    {"&", TAILOR_TOKEN_AND, 0},
    {"||", TAILOR_TOKEN_OR, 0},
    {"|", TAILOR_TOKEN_OR, 0},
    {"!", TAILOR_TOKEN_NOT, 0},
    {"%in%", TAILOR_TOKEN_R_IN, 0},
    {"(", TAILOR_TOKEN_OPEN, 0},
    {")", TAILOR_TOKEN_CLOSE, 0},
    {"[", TAILOR_TOKEN_OPEN_SQUARE, 0},
    {"]", TAILOR_TOKEN_CLOSE_SQUARE, 0},
    {",", TAILOR_TOKEN_COMMA, 0},
    {":", TAILOR_TOKEN_COLON, 0},
    {0},
};

static const fixed_token KEYWORDS[] = {
    {"and", TAILOR_TOKEN_AND, 0},
    {"or", TAILOR_TOKEN_OR, 0},
    {"not", TAILOR_TOKEN_NOT, 0},
    {"in", TAILOR_TOKEN_IN, 0},
    {"is", TAILOR_TOKEN_IS, 0},
    {"between", TAILOR_TOKEN_BETWEEN, 0},
    {0},
};

/* Spreadsheets and word processors curl the quotes that people type. */
typedef struct {
    const char *open, *close;
} quote_marks;

static const quote_marks QUOTES[] = {{"\"", "\""}, {"'", "'"}, {"`", "`"}, {"“", "”"},
                                     {"„", "“"},   {"‘", "’"}, {0}};

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

static const fixed_token *sign_at(const char *text)
{
    for (const fixed_token *sign = SIGNS; sign->spelling; sign++)
        if (starts_with(text, sign->spelling))
            return sign;
    return NULL;
}

static const quote_marks *quote_at(const char *text)
{
    for (const quote_marks *marks = QUOTES; marks->open; marks++)
        if (starts_with(text, marks->open))
            return marks;
    return NULL;
}

static const char *after_spaces(const char *text)
{
    static const char NO_BREAK_SPACE[] = "\u00A0";
    for (;; text += strlen(NO_BREAK_SPACE)) {
        text += strspn(text, " \t\r\n");
        if (!starts_with(text, NO_BREAK_SPACE))
            return text;
    }
}

static size_t word_length(const char *text)
{
    const char *end = text;
    while (*end && !strchr("%*^$~;{}", *end) && after_spaces(end) == end && !sign_at(end) &&
           !quote_at(end))
        end++;
    return (size_t)(end - text);
}

static const fixed_token *keyword_at(const char *text)
{
    size_t length = word_length(text);
    for (const fixed_token *keyword = KEYWORDS; keyword->spelling; keyword++)
        if (strlen(keyword->spelling) == length && starts_with(text, keyword->spelling))
            return keyword;
    return NULL;
}

/* Words in a row are one, as in: content area = number sense. */
static const char *end_of_words(const char *text)
{
    for (;;) {
        const char *end = text + word_length(text);
        text = after_spaces(end);
        if (word_length(text) == 0 || keyword_at(text))
            return end;
    }
}

/* These copy a token's text to *store, and return its end in the condition, or NULL. */
static const char *read_quoted(const char *text, const quote_marks *marks, char **store)
{
    for (text += strlen(marks->open); *text; text++) {
        if (starts_with(text, marks->close))
            return text + strlen(marks->close);
        text += *text == '\\' && text[1];
        *(*store)++ = *text;
    }
    return NULL;
}

static const char *read_token(const char *text, tailor_token *token, char **store)
{
    const quote_marks *marks = quote_at(text);
    if (marks) {
        token->kind = *text == '`' ? TAILOR_TOKEN_NAME : TAILOR_TOKEN_TEXT;
        return read_quoted(text, marks, store);
    }
    const fixed_token *fixed = sign_at(text) ? sign_at(text) : keyword_at(text);
    if (!fixed && word_length(text) == 0)
        return NULL;
    const char *end = fixed ? text + strlen(fixed->spelling) : end_of_words(text);
    token->kind = fixed ? fixed->kind : TAILOR_TOKEN_WORD;
    token->accepts = fixed ? fixed->accepts : 0;
    memcpy(*store, text, (size_t)(end - text));
    *store += end - text;
    return end;
}

tailor_status tailor_tokens_read(const char *condition, tailor_token **out, tailor_error *err)
{
    /* At the most, every byte is a token with a text of its own. */
    size_t most = strlen(condition) + 1;
    tailor_token *token = *out = calloc(most, sizeof *token + 2);
    if (!token)
        return tailor_out_of_memory(err);
    char *store = (char *)(token + most);
    for (const char *text = after_spaces(condition);; token++, store++) {
        *token = (tailor_token){.at = (size_t)(text - condition), .text = store};
        if (!*text)
            return TAILOR_OK;
        const char *end = read_token(text, token, &store);
        if (!end) {
            if (quote_at(text))
                tailor_error_set(err, "this quote is never closed");
            else
                tailor_error_set(err, "a condition has no sign %c; put text in quotes", *text);
            return tailor_condition_locate(condition, token->at, err);
        }
        text = after_spaces(end);
    }
}

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

tailor_status tailor_condition_locate(const char *condition, size_t at, tailor_error *err)
{
    enum { CONTEXT = 40 };
    size_t character = 1, length = strlen(condition);
    for (size_t i = 0; i < at; i++)
        character += !continues_character(condition[i]);
    size_t from = at > CONTEXT ? at - CONTEXT : 0, to = at + CONTEXT;
    to = to < length ? to : length;
    while (from > 0 && continues_character(condition[from]))
        from--;
    while (to > at && continues_character(condition[to]))
        to--;
    tailor_error_locate(err, "character %zu of '%s%.*s%s'", character, from ? "..." : "",
                        (int)(to - from), condition + from, to < length ? "..." : "");
    return TAILOR_ERR_DESIGN;
}
