/* Splits a blueprint's condition into tokens. R's signs and plain words give the same ones. */
#ifndef TAILOR_BLUEPRINT_TOKENS_H
#define TAILOR_BLUEPRINT_TOKENS_H

#include "tailor/error.h"

#include <stddef.h>

/* A comparison is the set of outcomes that it accepts. */
enum { TAILOR_LESS = 1, TAILOR_EQUAL = 2, TAILOR_GREATER = 4 };

typedef enum {
    TAILOR_TOKEN_END,
    TAILOR_TOKEN_WORD, /* a name, a number or bare text, which may hold spaces */
    TAILOR_TOKEN_TEXT, /* in quotes */
    TAILOR_TOKEN_NAME, /* in backticks */
    TAILOR_TOKEN_COMPARISON,
    TAILOR_TOKEN_AND,
    TAILOR_TOKEN_OR,
    TAILOR_TOKEN_NOT,
    TAILOR_TOKEN_IN,
    TAILOR_TOKEN_R_IN,
    TAILOR_TOKEN_IS,
    TAILOR_TOKEN_BETWEEN,
    TAILOR_TOKEN_OPEN,
    TAILOR_TOKEN_CLOSE,
    TAILOR_TOKEN_OPEN_SQUARE,
    TAILOR_TOKEN_CLOSE_SQUARE,
    TAILOR_TOKEN_COMMA,
    TAILOR_TOKEN_COLON,
} tailor_token_kind;

typedef struct {
    tailor_token_kind kind;
    unsigned accepts; /* of a comparison */
    size_t at;        /* where it starts in the condition */
    const char *text; /* as written, but without its quotes */
} tailor_token;

/* The tokens end with TAILOR_TOKEN_END. The caller frees *out, which also holds their texts. */
tailor_status tailor_tokens_read(const char *condition, tailor_token **out, tailor_error *err);

/* Puts the place before the message in err, and returns TAILOR_ERR_DESIGN. */
tailor_status tailor_condition_locate(const char *condition, size_t at, tailor_error *err);

#endif
