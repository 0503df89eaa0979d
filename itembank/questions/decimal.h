/* Numbers compared as they are written, since a double tells only about 16 digits apart. */
#ifndef TAILOR_QUESTIONS_DECIMAL_H
#define TAILOR_QUESTIONS_DECIMAL_H

/* The one spelling of a decimal's value: "-15e-1" for "-1.50", "-01,5" and "-0.15E1". NULL if the
 * text is not such a number. Free with g_free. */
char *tailor_decimal_canonical(const char *text);

#endif
