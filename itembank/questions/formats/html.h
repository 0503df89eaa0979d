/* Other programs' wording as Markdown. Each call returns a new text. If it holds something that a
 * terminal cannot show and *unshowable is NULL, that is set to a new text that names it. */
#ifndef TAILOR_QUESTIONS_HTML_H
#define TAILOR_QUESTIONS_HTML_H

#include "itembank/text/xml.h"

typedef enum {
    TAILOR_MARKUP_PLAIN,
    TAILOR_MARKUP_HTML,
    TAILOR_MARKUP_AUTO, /* Moodle's default: HTML in which a line ending is a line break */
    TAILOR_MARKUP_MARKDOWN,
} tailor_markup;

char *tailor_markup_convert(const char *text, tailor_markup markup, char **unshowable);
/* The content of an element of HTML, XHTML or QTI 2. */
char *tailor_html_convert(const xmlNode *parent, char **unshowable);
/* A <math> element as TeX, in which what has no equivalent is a command of its own name. */
char *tailor_mathml_to_tex(const xmlNode *math);

#endif
