/* Brings text in each of Moodle's formats to HTML, for html.c. */
#include "itembank/questions/formats/html.h"
#include "itembank/questions/markdown.h"
#include "itembank/text/words.h"

#define KNOWN_TAGS                                                                                 \
    "p|br|span|div|b|i|u|strong|em|sub|sup|a|img|ul|ol|li|table|tr|td|th|thead|tbody|tfoot|pre|"   \
    "code|s|del|ins|strike|mark|tt|kbd|samp|var|cite|dfn|q|abbr|acronym|small|big|font|center|"    \
    "h1|h2|h3|h4|h5|h6|hr|blockquote|dl|dt|dd|caption|col|colgroup|figure|figcaption|section|"     \
    "article|header|footer|address|label|nobr|wbr|bdi|bdo|html|head|body|meta|link|title|style|"   \
    "script|svg|audio|video|source|track|object|embed|iframe|canvas|applet|input|select|textarea|" \
    "button|form|details|summary|ruby|rt|rp|nolink|lang|tex|math|mi|mn|mo|ms|mrow|mfrac|msqrt|"    \
    "mroot|msup|msub|msubsup|mtext|mspace|mstyle|mfenced|mtable|mtr|mtd|mover|munder|munderover|"  \
    "menclose|mpadded|mphantom|mmultiscripts|semantics|annotation|annotation-xml"

/* A browser would swallow the <int> of List<int>, and the middle of a<b and c>d. Authors mean them
 * as text. Word's tags have a prefix, as in <o:p>. */
static bool opens_tag(const char *text)
{
    if (text[1] == '!')
        return true;
    const char *name = text + 1 + (text[1] == '/');
    size_t length = strcspn(name, " \t\r\n/<>");
    size_t end = length + strcspn(name + length, "<>");
    bool has_values = memchr(name + length, '=', end - length) != NULL;
    bool is_bare = name[end] == '>' && length + strspn(name + length, " \t\r\n/") == end;
    const char *colon = memchr(name, ':', length);
    return g_ascii_isalpha(*name) && (has_values || is_bare) &&
           (tailor_word_in(name, length, KNOWN_TAGS) || (colon && colon[1] != ':'));
}

/* libxml2 knows the entities of HTML 4, and cmark those of HTML 5. Returns the bytes taken, or 0
 * if this is no entity. */
static size_t take_entity(const char *text, GString *out)
{
    size_t length = 1;
    while (g_ascii_isalnum(text[length]) || text[length] == '#')
        length++;
    if (text[length++] != ';')
        return 0;
    g_autofree char *entity = g_strndup(text, length);
    g_autofree char *characters = tailor_wording_bare(entity, true);
    for (const char *at = characters; *at; at = g_utf8_next_char(at))
        g_string_append_printf(out, "&#%u;", g_utf8_get_char(at));
    return length;
}

/* Returns whether the text has any markup. */
static bool prepare(const char *text, bool breaks_lines, GString *html)
{
    bool marked =
        strstr(text, "\\(") || strstr(text, "\\[") || strstr(text, "$$") || strstr(text, "{mlang");
    bool in_tag = false, after_tag = false;
    for (const char *at = text; *at; at++) {
        size_t entity = *at == '&' ? take_entity(at, html) : 0;
        bool opens = *at == '<' && opens_tag(at);
        marked |= entity || opens;
        if (entity)
            at += entity - 1;
        else if (*at == '<' && !opens)
            g_string_append(html, "&lt;");
        else if (*at == '\n' && breaks_lines && !in_tag &&
                 !(after_tag && at[1 + strspn(at + 1, " \t")] == '<'))
            g_string_append(html, "<br>");
        else
            g_string_append_c(html, *at);
        after_tag = g_ascii_isspace(*at) ? after_tag : in_tag && *at == '>';
        in_tag = opens || (in_tag && *at != '>');
    }
    return marked;
}

static char *escaped(const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    GString *markdown = g_string_new(NULL);
    tailor_markdown_escape(markdown, trimmed);
    return g_string_free(markdown, false);
}

/* Most HTML is one paragraph of words with single spaces, which needs no parser. Returns those
 * words, or NULL. */
static char *lone_paragraph(const char *html)
{
    static const char *const OPENINGS[] = {"<p>", "<p dir=\"ltr\" style=\"text-align: left;\">"};
    const char *start = html, *end = html + strlen(html);
    for (size_t i = 0; i < G_N_ELEMENTS(OPENINGS); i++)
        if (g_str_has_prefix(html, OPENINGS[i]) && g_str_has_suffix(html, "</p>")) {
            start += strlen(OPENINGS[i]);
            end -= strlen("</p>");
        }
    for (const char *at = start; at < end; at++)
        if (!g_ascii_isprint(*at) || strchr("<&\\${", *at) || (at[0] == ' ' && at[1] == ' '))
            return NULL;
    return g_strndup(start, (size_t)(end - start));
}

char *tailor_markup_convert(const char *text, tailor_markup markup, char **unshowable)
{
    if (markup == TAILOR_MARKUP_PLAIN || !*text)
        return escaped(text);
    g_autofree char *words = markup == TAILOR_MARKUP_HTML ? lone_paragraph(text) : NULL;
    if (words)
        return escaped(words);
    g_autofree char *rendered =
        markup == TAILOR_MARKUP_MARKDOWN ? tailor_markdown_to_html(text) : NULL;
    g_autoptr(GString) html = g_string_new("<body>");
    bool marked = prepare(rendered ? rendered : text, markup == TAILOR_MARKUP_AUTO, html);
    if (!marked && markup == TAILOR_MARKUP_AUTO)
        return escaped(text);
    g_autoptr(xmlDoc) document = NULL;
    tailor_error cause;
    if (tailor_html_parse(html->str, html->len, &document, &cause) == TAILOR_OK)
        return tailor_html_convert((const xmlNode *)document, unshowable);
    if (!*unshowable)
        *unshowable = g_strdup_printf("HTML, %s", cause.message);
    return g_strdup("");
}
