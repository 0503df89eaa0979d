/* Finding one's way in libxml2's trees. Names are compared without prefix or letter case, and any
 * element may be NULL. */
#ifndef TAILOR_QUESTIONS_ELEMENTS_H
#define TAILOR_QUESTIONS_ELEMENTS_H

#include "itembank/text/xml.h"

/* Whether it is an element with one of these names, which bars separate; NULL allows any. */
bool tailor_element_is(const xmlNode *node, const char *names);
/* The first such child, and the next such sibling. */
const xmlNode *tailor_element_child(const xmlNode *parent, const char *names);
const xmlNode *tailor_element_next(const xmlNode *node, const char *names);
/* The first such descendant of root that comes after this one, or with NULL the first of all. */
const xmlNode *tailor_element_find(const xmlNode *root, const xmlNode *after, const char *names);

/* "" if there is none. */
const char *tailor_element_attribute(const xmlNode *element, const char *name);
/* Whether the attribute is one of these words. */
bool tailor_element_says(const xmlNode *element, const char *name, const char *words);
/* All the text within, trimmed and without carriage returns. Free with g_free. */
char *tailor_element_text(const xmlNode *element);
size_t tailor_element_line(const xmlNode *element);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define TAILOR_EACH_CHILD(child, parent, names)                                                    \
    for (const xmlNode *child = tailor_element_child(parent, names); (child);                      \
         (child) = tailor_element_next(child, names))
#define TAILOR_EACH_DESCENDANT(found, root, names)                                                 \
    for (const xmlNode *found = NULL; ((found) = tailor_element_find(root, found, names));)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
