/* Writes a tree of HTML as Markdown. Text gathers in runs of one style, so that marks never span
 * a line or begin with a space, where Markdown would not read them. */
#include "itembank/questions/formats/html.h"

#include "itembank/questions/formats/elements.h"
#include "itembank/questions/formula.h"
#include "itembank/questions/markdown.h"
#include "itembank/text/words.h"

#define BLOCKS                                                                                     \
    "p|h1|h2|h3|h4|h5|h6|hr|blockquote|dl|figure|section|article|center|address|prompt|caption"
#define LINES "div|dt|dd|figcaption|summary"
#define EMBEDDED                                                                                   \
    "svg|audio|video|object|embed|iframe|canvas|applet|script|input|select|textarea|include|"      \
    "printedVariable|templateBlock|templateInline"
/* QTI's feedback must not show before the answer, and its choices are read apart. */
#define UNSEEN "head|style|title|feedbackInline|feedbackBlock|simpleChoice|rp"

enum { NO_BREAK_SPACE = 0xA0, LINE = 1, PARAGRAPH = 2 };

/* In the order of the TAILOR_STYLE_ flags. */
static const struct {
    const char *elements, *css, *tag, *mark;
} STYLES[] = {
    {"b|strong|mark|h1|h2|h3|h4|h5|h6", "font-weight:bold", "b", "**"},
    {"i|em|var|cite|dfn", "font-style:italic", "i", "*"},
    {"u|ins", "underline", "u", NULL},
    {"code|tt|kbd|samp", NULL, "code", "`"},
    {"s|del|strike", "line-through", "del", NULL},
};

typedef struct {
    GString *out, *run;
    unsigned style, run_style;
    int breaks, spaces; /* that wait for more text */
    bool collapsed;     /* the last waiting space stands for any white space */
    bool in_cell, after_marker;
    int list_depth;
    char **unshowable;
} writer;

static void refuse(writer *self, const char *what)
{
    if (!*self->unshowable)
        *self->unshowable = g_strdup(what);
}

static const char *mark_for(const writer *self)
{
    const GString *run = self->run, *out = self->out;
    bool is_clear = out->len == 0 || !strchr("*`", out->str[out->len - 1]);
    bool is_words = g_ascii_isalnum(run->str[0]) && g_ascii_isalnum(run->str[run->len - 1]);
    bool is_literal = !strpbrk(run->str, "`|") && run->str[0] != ' ';
    for (size_t i = 0; is_clear && i < G_N_ELEMENTS(STYLES); i++)
        if (self->run_style == 1U << i &&
            (self->run_style == TAILOR_STYLE_CODE ? is_literal : is_words))
            return STYLES[i].mark;
    return NULL;
}

static void end_run(writer *self)
{
    if (self->run->len == 0)
        return;
    const char *mark = mark_for(self);
    for (size_t i = 0; i < G_N_ELEMENTS(STYLES); i++)
        if (self->run_style & 1U << i)
            g_string_append_printf(self->out, mark ? "%s" : "<%s>", mark ? mark : STYLES[i].tag);
    if (mark && self->run_style == TAILOR_STYLE_CODE)
        g_string_append(self->out, self->run->str);
    else
        tailor_markdown_escape(self->out, self->run->str);
    for (size_t i = G_N_ELEMENTS(STYLES); i-- > 0;)
        if (self->run_style & 1U << i)
            g_string_append_printf(self->out, mark ? "%s" : "</%s>", mark ? mark : STYLES[i].tag);
    g_string_truncate(self->run, 0);
}

/* Writes the breaks and spaces that were waiting. */
static void begin_text(writer *self)
{
    if (self->breaks > 0 || self->style != self->run_style)
        end_run(self);
    if (self->breaks > 0 && self->out->len > 0)
        g_string_append(self->out, self->breaks == LINE ? "\\\n" : "\n\n");
    for (; self->spaces > 0; self->spaces--)
        tailor_markdown_escape(self->run->len ? self->run : self->out, " ");
    self->run_style = self->style;
    self->breaks = 0;
    self->collapsed = self->after_marker = false;
}

static void put_space(writer *self)
{
    bool starts_line = self->breaks > 0 || self->out->len + self->run->len == 0;
    self->spaces += !self->collapsed && (!starts_line || self->spaces > 0);
    self->collapsed = true;
}

static void ask_break(writer *self, int breaks)
{
    if (self->in_cell) {
        put_space(self);
    } else if (!self->after_marker) {
        self->breaks = MAX(self->breaks, self->list_depth > 0 ? LINE : breaks);
        self->spaces = 0;
    }
}

static void put_characters(writer *self, const char *text, const char *end)
{
    for (const char *at = text; at < end; at = g_utf8_next_char(at)) {
        if (g_ascii_isspace(*at)) {
            put_space(self);
        } else if (g_utf8_get_char(at) == NO_BREAK_SPACE) {
            self->spaces++;
            self->collapsed = false;
        } else {
            begin_text(self);
            g_string_append_unichar(self->run, g_utf8_get_char(at));
        }
    }
}

static void put_words(writer *self, const char *text)
{
    put_characters(self, text, text + strlen(text));
}

static void put_formula(writer *self, const char *tex)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *part = tailor_formula_from_tex(line, tex);
    g_autofree char *cause = part ? g_strdup_printf("a formula with %s", part) : NULL;
    if (cause)
        refuse(self, cause);
    put_words(self, line->str);
}

/* Moodle and Canvas typeset what stands between \( and \), \[ and \], or $$ and $$. */
static void put_text(writer *self, const char *text)
{
    if (strstr(text, "{mlang"))
        refuse(self, "text in several languages");
    const char *from = text;
    for (const char *at = text; *at && !(self->style & TAILOR_STYLE_CODE); at++) {
        const char *close = g_str_has_prefix(at, "\\(")   ? "\\)"
                            : g_str_has_prefix(at, "\\[") ? "\\]"
                            : g_str_has_prefix(at, "$$")  ? "$$"
                                                          : NULL;
        const char *end = close ? strstr(at + 2, close) : NULL;
        if (close && !end)
            break;
        if (!end || end == at + 2)
            continue;
        g_autofree char *tex = g_strndup(at + 2, (size_t)(end - at - 2));
        put_characters(self, from, at);
        put_formula(self, tex);
        from = end + 2;
        at = end + 1;
    }
    put_words(self, from);
}

/* Starts Markdown that stands as a block of its own. */
static void begin_block(writer *self)
{
    end_run(self);
    g_string_append(self->out, self->out->len ? "\n\n" : "");
    self->breaks = PARAGRAPH;
    self->spaces = 0;
    self->after_marker = false;
}

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited */
static void put_children(writer *self, const xmlNode *parent);

static void gather_code(const xmlNode *parent, GString *code)
{
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (node->type == XML_TEXT_NODE)
            g_string_append(code, (const char *)node->content);
        else if (tailor_element_is(node, "br"))
            g_string_append_c(code, '\n');
        else if (tailor_element_is(node, NULL))
            gather_code(node, code);
        if (tailor_element_is(node, "p|div"))
            g_string_append_c(code, '\n');
    }
}

static void put_code(writer *self, const xmlNode *pre)
{
    g_autoptr(GString) code = g_string_new(NULL);
    gather_code(pre, code);
    g_string_replace(code, "\r", "", 0);
    g_string_replace(code, "\u00A0", " ", 0);
    if (self->in_cell || tailor_element_find(pre, NULL, "img|u|ins|sup|sub|math|" EMBEDDED))
        refuse(self, "preformatted text with markup, or in a table");
    size_t longest = 2;
    for (const char *at = code->str; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    begin_block(self);
    g_string_append_printf(self->out, "%s\n%s\n%s", fence,
                           g_strchomp(code->str + strspn(code->str, "\n")), fence);
}

static char *converted(const xmlNode *parent, bool in_cell, unsigned style, char **unshowable)
{
    writer self = {.out = g_string_new(NULL),
                   .run = g_string_new(NULL),
                   .style = style,
                   .in_cell = in_cell,
                   .unshowable = unshowable};
    put_children(&self, parent);
    end_run(&self);
    g_string_free(self.run, true);
    return g_string_free(self.out, false);
}

static void put_row(writer *self, const xmlNode *row, int columns)
{
    g_string_append_c(self->out, '|');
    const xmlNode *cell = tailor_element_child(row, "td|th");
    for (int i = 0; i < columns; i++, cell = tailor_element_next(cell, "td|th")) {
        g_autofree char *text = cell ? converted(cell, true, self->style, self->unshowable) : NULL;
        g_string_append_printf(self->out, " %s |", text ? text : "");
    }
}

static int count_columns(writer *self, const xmlNode *table)
{
    int columns = 0;
    TAILOR_EACH_DESCENDANT (row, table, "tr") {
        int count = 0;
        TAILOR_EACH_CHILD (cell, row, "td|th") {
            count++;
            if (g_ascii_strtoll(tailor_element_attribute(cell, "colspan"), NULL, 10) > 1 ||
                g_ascii_strtoll(tailor_element_attribute(cell, "rowspan"), NULL, 10) > 1)
                refuse(self, "a table with merged cells");
        }
        columns = MAX(columns, count);
    }
    if (columns > TAILOR_MAX_TABLE_COLUMNS || tailor_element_find(table, NULL, "table"))
        refuse(self, "a table within a table, or with more than 64 columns");
    return *self->unshowable ? 0 : columns;
}

static void put_table(writer *self, const xmlNode *table)
{
    int columns = count_columns(self, table);
    ask_break(self, PARAGRAPH);
    /* One column is only a box around the text. */
    if (columns <= 1) {
        put_children(self, table);
        return;
    }
    put_children(self, tailor_element_child(table, "caption"));
    const xmlNode *header = tailor_element_find(table, NULL, "tr");
    header = tailor_element_child(header, "td") ? NULL : header;
    begin_block(self);
    put_row(self, header, columns);
    g_string_append(self->out, "\n|");
    for (int i = 0; i < columns; i++)
        g_string_append(self->out, "---|");
    TAILOR_EACH_DESCENDANT (row, table, "tr")
        if (row != header) {
            g_string_append_c(self->out, '\n');
            put_row(self, row, columns);
        }
}

static char *list_marker(char type, gint64 number)
{
    static const char *const ROMAN[] = {"I",  "II",  "III",  "IV", "V",
                                        "VI", "VII", "VIII", "IX", "X"};
    char upper = g_ascii_toupper(type);
    char *marker = NULL;
    if (type == '-')
        return g_strdup("-");
    if (upper == 'A' && number >= 1 && number <= 26)
        marker = g_strdup_printf("%c.", (char)('A' + number - 1));
    else if (upper == 'I' && number >= 1 && number <= (int)G_N_ELEMENTS(ROMAN))
        marker = g_strdup_printf("%s.", ROMAN[number - 1]);
    else
        marker = g_strdup_printf("%" G_GINT64_FORMAT ".", number);
    for (char *at = marker; upper != type && *at; at++)
        *at = g_ascii_tolower(*at);
    return marker;
}

static void put_node(writer *self, const xmlNode *node);

/* Markdown has no lettered lists, and options refer to the letters: markers are written as text. */
static void put_list(writer *self, const xmlNode *list, const char *css)
{
    const char *type = tailor_element_is(list, "ul")                      ? "-"
                       : strstr(css, "lower-roman")                       ? "i"
                       : strstr(css, "upper-roman")                       ? "I"
                       : strstr(css, "lower-a") || strstr(css, "lower-l") ? "a"
                       : strstr(css, "upper-")                            ? "A"
                                               : tailor_element_attribute(list, "type");
    const char *start = tailor_element_attribute(list, "start");
    gint64 number = *start ? (gint32)g_ascii_strtoll(start, NULL, 10) : 1;
    ask_break(self, LINE);
    self->list_depth++;
    for (const xmlNode *node = list->children; node; node = node->next) {
        if (tailor_element_is(node, "li")) {
            g_autofree char *marker = list_marker(*type, number++);
            self->after_marker = false;
            ask_break(self, LINE);
            self->spaces += 2 * (self->list_depth - 1);
            put_words(self, marker);
            put_space(self);
            self->after_marker = true;
        }
        put_node(self, node);
    }
    self->list_depth--;
    self->after_marker = false;
    ask_break(self, LINE);
}

static void put_script(writer *self, const xmlNode *element, const char *tag)
{
    g_autofree char *script = converted(element, true, self->style, self->unshowable);
    if (!*script)
        return;
    begin_text(self);
    end_run(self);
    g_string_append_printf(self->out, "<%s>%s</%s>", tag, script, tag);
}

static void put_link(writer *self, const xmlNode *link)
{
    const char *address = tailor_element_attribute(link, "href");
    const char *dot = strrchr(address, '.');
    g_autofree char *label = tailor_element_text(link);
    put_children(self, link);
    if (!*address || *address == '#' || strcmp(address, label) == 0)
        return;
    if ((!g_str_has_prefix(address, "http") && !g_str_has_prefix(address, "mailto:")) ||
        (dot && tailor_word_in(dot + 1, strlen(dot + 1), "mp3|mp4|ogg|wav|webm|m4a|png|jpg|gif")))
        refuse(self, "an attached file");
    g_autofree char *remark = g_strdup_printf(" (%s)", address);
    put_words(self, remark);
}

/* False for an element that only holds text. */
static bool put_special(writer *self, const xmlNode *element, const char *css)
{
    const char *equation = tailor_element_attribute(element, "data-equation-content");
    if (tailor_element_is(element, "br")) {
        ask_break(self, MIN(self->breaks + LINE, PARAGRAPH));
    } else if (tailor_element_is(element, "sup") || strstr(css, "vertical-align:super")) {
        put_script(self, element, "sup");
    } else if (tailor_element_is(element, "sub") || strstr(css, "vertical-align:sub")) {
        put_script(self, element, "sub");
    } else if (tailor_element_is(element, "math|tex") || *equation) {
        g_autofree char *tex = tailor_element_is(element, "math") ? tailor_mathml_to_tex(element)
                                                                  : tailor_element_text(element);
        put_formula(self, *equation ? equation : tex);
    } else if (tailor_element_is(element, "img")) {
        refuse(self, "a picture");
    } else if (tailor_element_is(element, EMBEDDED)) {
        g_autofree char *what = g_strdup_printf("embedded <%s>", (const char *)element->name);
        refuse(self, what);
    } else if (tailor_element_is(element, "pre")) {
        put_code(self, element);
    } else if (tailor_element_is(element, "table")) {
        put_table(self, element);
    } else if (tailor_element_is(element, "ol|ul")) {
        put_list(self, element, css);
    } else if (tailor_element_is(element, "a")) {
        put_link(self, element);
    } else if (tailor_element_is(element, "textEntryInteraction|inlineChoiceInteraction")) {
        put_words(self, "_____");
    } else {
        return false;
    }
    return true;
}

static void put_element(writer *self, const xmlNode *element)
{
    g_autoptr(GString) css = g_string_new(tailor_element_attribute(element, "style"));
    g_string_replace(g_string_ascii_down(css), " ", "", 0);
    g_string_replace(css, "font-weight:700", "font-weight:bold", 0);
    if (tailor_element_is(element, UNSEEN) || strstr(css->str, "display:none") ||
        (tailor_element_is(element, "rubricBlock") &&
         !strstr(tailor_element_attribute(element, "view"), "candidate")))
        return;
    if (tailor_element_says(element, "class", "multilang") || tailor_element_is(element, "lang"))
        refuse(self, "text in several languages");
    unsigned outer = self->style;
    for (size_t i = 0; i < G_N_ELEMENTS(STYLES); i++)
        if (tailor_element_is(element, STYLES[i].elements) ||
            (STYLES[i].css && strstr(css->str, STYLES[i].css)))
            self->style |= 1U << i;
    int breaks =
        tailor_element_is(element, BLOCKS) ? PARAGRAPH : tailor_element_is(element, LINES "|tr");
    const char *quote = tailor_element_is(element, "q") ? "\"" : "";
    if (breaks)
        ask_break(self, breaks);
    put_words(self, quote);
    if (!put_special(self, element, css->str))
        put_children(self, element);
    put_words(self, quote);
    if (breaks)
        ask_break(self, breaks);
    self->style = outer;
}

static void put_node(writer *self, const xmlNode *node)
{
    if (node->type == XML_TEXT_NODE && node->content) {
        g_autofree char *text = g_utf8_make_valid((const char *)node->content, -1);
        put_text(self, text);
    } else if (node->type == XML_ELEMENT_NODE) {
        put_element(self, node);
    }
}

static void put_children(writer *self, const xmlNode *parent)
{
    for (const xmlNode *node = parent ? parent->children : NULL; node; node = node->next)
        put_node(self, node);
}
/* NOLINTEND(misc-no-recursion) */

char *tailor_html_convert(const xmlNode *parent, char **unshowable)
{
    return converted(parent, false, 0, unshowable);
}
