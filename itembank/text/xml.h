/* XML and HTML through libxml2, as events or as a tree. Nothing outside the text is ever read:
 * a document that declares an entity is refused, as is one that nests too deeply. Messages give
 * the line, and the caller adds the file. */
#ifndef TAILOR_TEXT_XML_H
#define TAILOR_TEXT_XML_H

#include "itembank/text/zip.h"

/* For its structs only. The library is loaded on first use, so its functions are called in xml.c
 * alone. */
#include <libxml/tree.h>

enum {
    TAILOR_MAX_XML_DEPTH = 100,
    TAILOR_MAX_XML_ELEMENTS = 1000000, /* in a tree */
    TAILOR_MAX_XML_TREE = 256,         /* MiB of text */
};

typedef struct {
    const char *name; /* without its prefix */
    int count;
    const xmlChar **attributes;
} tailor_xml_tag;

/* The value of the attribute with this name, whatever its prefix, or NULL. It has no final NUL. */
const char *tailor_xml_tag_value(const tailor_xml_tag *tag, const char *name, size_t *length);
/* The same as a new string. */
char *tailor_xml_tag_copy(const tailor_xml_tag *tag, const char *name);

/* Any status other than TAILOR_OK ends the reading, and is its result. close and text may be
 * NULL. */
typedef struct {
    tailor_status (*open)(void *context, const tailor_xml_tag *tag, tailor_error *err);
    tailor_status (*close)(void *context, const char *name, tailor_error *err);
    void (*text)(void *context, const char *text, size_t length);
} tailor_xml_events;

/* Reads a member of an archive in constant memory. */
tailor_status tailor_xml_stream(tailor_zip *zip, const char *member,
                                const tailor_xml_events *events, void *context, tailor_error *err);

/* Sees each child of the root as it ends. Returning true empties it, which keeps the tree small. */
typedef struct {
    bool (*take)(void *context, const xmlNode *element);
    void *context;
} tailor_xml_taker;

/* A tree, in which CDATA is text. encoding overrides the document's own. It and taker may be NULL.
 */
tailor_status tailor_xml_parse(const char *text, size_t length, const char *encoding,
                               const tailor_xml_taker *taker, xmlDoc **out, tailor_error *err);
/* A tree of HTML in UTF-8, mended as a browser would. */
tailor_status tailor_html_parse(const char *text, size_t length, xmlDoc **out, tailor_error *err);
void tailor_xml_free(xmlDoc *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, tailor_xml_free)

#endif
