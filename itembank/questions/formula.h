/* Simple formulas as one line of text: (x²-1)/(x-1), √(x+1), 2^(n+1). */
#ifndef TAILOR_QUESTIONS_FORMULA_H
#define TAILOR_QUESTIONS_FORMULA_H

#include <glib.h>

/* Appends a superscript (sign '^') or subscript ('_') so that the text after it cannot be taken
 * for part of it. */
void tailor_formula_script(GString *out, char sign, const char *script, const char *after);

/* Appends a formula written in TeX. Returns NULL, or the first part of it that one line cannot
 * show, such as "\begin". Free with g_free. */
char *tailor_formula_from_tex(GString *out, const char *tex);

#endif
