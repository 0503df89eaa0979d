#include "itembank/questions/formats/elements.h"

#include "itembank/text/words.h"

bool tailor_element_is(const xmlNode *node, const char *names)
{
    if (!node || node->type != XML_ELEMENT_NODE)
        return false;
    const char *name = (const char *)node->name;
    const char *end = name;
    for (; *end; end++)
        name = *end == ':' ? end + 1 : name;
    return !names || tailor_word_in(name, (size_t)(end - name), names);
}

static const xmlNode *first_from(const xmlNode *node, const char *names)
{
    while (node && !tailor_element_is(node, names))
        node = node->next;
    return node;
}

const xmlNode *tailor_element_child(const xmlNode *parent, const char *names)
{
    return parent ? first_from(parent->children, names) : NULL;
}

const xmlNode *tailor_element_next(const xmlNode *node, const char *names)
{
    return node ? first_from(node->next, names) : NULL;
}

/* In the document's order. */
static const xmlNode *following(const xmlNode *root, const xmlNode *node)
{
    if (node->children && (node == root || node->type == XML_ELEMENT_NODE))
        return node->children;
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}

const xmlNode *tailor_element_find(const xmlNode *root, const xmlNode *after, const char *names)
{
    const xmlNode *node = root ? following(root, after ? after : root) : NULL;
    while (node && !tailor_element_is(node, names))
        node = following(root, node);
    return node;
}

const char *tailor_element_attribute(const xmlNode *element, const char *name)
{
    for (const xmlAttr *at = element ? element->properties : NULL; at; at = at->next)
        if (g_ascii_strcasecmp((const char *)at->name, name) == 0 && at->children &&
            at->children->content)
            return (const char *)at->children->content;
    return "";
}

bool tailor_element_says(const xmlNode *element, const char *name, const char *words)
{
    const char *value = tailor_element_attribute(element, name);
    return *value && tailor_word_in(value, strlen(value), words);
}

char *tailor_element_text(const xmlNode *element)
{
    GString *text = g_string_new(NULL);
    for (const xmlNode *node = element; node; node = following(element, node))
        for (const xmlChar *at = node->type == XML_TEXT_NODE ? node->content : NULL; at && *at;
             at++)
            if (*at != '\r')
                g_string_append_c(text, (char)*at);
    return g_strstrip(g_string_free(text, false));
}

/* An element's own field stops at 65,535. Past that, libxml2 keeps the line in text nodes. */
size_t tailor_element_line(const xmlNode *element)
{
    for (const xmlNode *node = element; node && element->line == G_MAXUINT16;
         node = following(element, node))
        if (node->type == XML_TEXT_NODE && node->psvi)
            return GPOINTER_TO_SIZE(node->psvi);
    return element ? element->line : 0;
}
