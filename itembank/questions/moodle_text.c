/* Reduces the HTML of Moodle's editor to text. It is rarely well-formed, so GMarkup cannot. */
#include "itembank/questions/moodle.h"
#include "itembank/text/words.h"

/* The editor writes most characters as themselves; any other entity is reported. */
static const struct {
    const char *name, *text;
} ENTITIES[] = {
    {"amp", "&"},    {"lt", "<"},     {"gt", ">"},     {"quot", "\""}, {"apos", "'"},
    {"nbsp", " "},   {"times", "×"},  {"divide", "÷"}, {"minus", "−"}, {"plusmn", "±"},
    {"deg", "°"},    {"le", "≤"},     {"ge", "≥"},     {"ne", "≠"},    {"pi", "π"},
    {"frac12", "½"}, {"frac14", "¼"}, {"frac34", "¾"}, {"sup2", "²"},  {"sup3", "³"},
    {"ndash", "–"},  {"mdash", "—"},  {"hellip", "…"}, {"lsquo", "‘"}, {"rsquo", "’"},
    {"ldquo", "“"},  {"rdquo", "”"},  {"euro", "€"},   {"pound", "£"}, {"middot", "·"},
    {"szlig", "ß"},
};

/* Letters such as &eacute; are a base and an accent. */
static const struct {
    const char *name;
    gunichar mark;
} ACCENTS[] = {{"grave", 0x300}, {"acute", 0x301}, {"circ", 0x302}, {"tilde", 0x303},
               {"uml", 0x308},   {"ring", 0x30A},  {"cedil", 0x327}};

static gunichar character_of(const char *name)
{
    guint64 code = 0;
    bool hexadecimal = name[0] == '#' && g_ascii_tolower(name[1]) == 'x';
    if (name[0] == '#' && g_ascii_string_to_unsigned(name + 1 + hexadecimal, hexadecimal ? 16 : 10,
                                                     1, 0x10FFFF, &code, NULL))
        return g_unichar_validate((gunichar)code) ? (gunichar)code : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ACCENTS); i++) {
        gunichar composed;
        if (strcmp(name + 1, ACCENTS[i].name) == 0 &&
            g_unichar_compose((gunichar)name[0], ACCENTS[i].mark, &composed))
            return composed;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ENTITIES); i++)
        if (strcmp(name, ENTITIES[i].name) == 0)
            return g_utf8_get_char(ENTITIES[i].text);
    return 0;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '#')
        length++;
    return length;
}

/* Each of these returns how many bytes it took. */
static size_t take_entity(tailor_moodle_question *question, const char *text, GString *out)
{
    size_t length = name_length(text + 1);
    if (length == 0 || text[length + 1] != ';') {
        g_string_append_c(out, '&');
        return 1;
    }
    g_autofree char *name = g_strndup(text + 1, length);
    gunichar character = character_of(name);
    if (character == '\r')
        return length + 2;
    if (character) {
        g_string_append_unichar(out, character);
    } else {
        g_autofree char *reason = g_strdup_printf("the HTML entity &%s;", name);
        tailor_moodle_refuse(question, reason);
    }
    return length + 2;
}

static void separate(GString *out, char separator)
{
    if (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    if (out->len > 0 && out->str[out->len - 1] != '\n')
        g_string_append_c(out, separator);
}

/* x<sup>2</sup> becomes x^2, and x<sup>n+1</sup> becomes x^(n+1). */
static void open_script(const char *content, char sign, bool *bracketed, GString *out)
{
    size_t length = name_length(content);
    *bracketed = content[length] != '<';
    g_string_append_c(out, sign);
    if (*bracketed)
        g_string_append_c(out, '(');
}

enum { DEEPEST_LIST = 8 };

typedef struct {
    char style; /* '-', or the type of an ordered list */
    int next;
} list;

/* The elements that are open. */
typedef struct {
    bool bracketed, preformatted;
    bool keeps_indent; /* the text starts with a <pre> */
    int depth;
    list lists[DEEPEST_LIST]; /* from 1; the first serves an <li> outside any list */
    size_t marker_end;        /* of the last list item's number or dash */
} layout;

/* Where an attribute's value starts, or "". The name comes with its space and equals sign. */
static const char *value_in(const char *tag, size_t length, const char *name)
{
    const char *found = g_strstr_len(tag, (gssize)length, name);
    return found ? found + strlen(name) + strspn(found + strlen(name), "\"'") : "";
}

static void open_list(layout *open, const char *tag, size_t length)
{
    open->depth = MIN(open->depth + 1, DEEPEST_LIST - 1);
    list *opened = &open->lists[open->depth];
    const char *start = value_in(tag, length, " start=");
    *opened = (list){'-', 1};
    if (g_ascii_tolower(tag[1]) == 'o')
        opened->style = *value_in(tag, length, " type=");
    if (g_ascii_isdigit(*start))
        opened->next = (int)MIN(g_ascii_strtoull(start, NULL, 10), G_MAXINT16);
}

static void mark_item(layout *open, GString *out)
{
    static const char *const ROMAN[] = {"I",  "II",  "III",  "IV", "V",
                                        "VI", "VII", "VIII", "IX", "X"};
    list *current = &open->lists[open->depth];
    int number = current->next++;
    char style = g_ascii_toupper(current->style);
    size_t from = out->len;
    g_string_append_printf(out, "%*s", 2 * MAX(open->depth - 1, 0), "");
    if (style == '-')
        g_string_append(out, "- ");
    else if (style == 'A' && number >= 1 && number <= 26)
        g_string_append_printf(out, "%c. ", 'A' + number - 1);
    else if (style == 'I' && number >= 1 && number <= (int)G_N_ELEMENTS(ROMAN))
        g_string_append_printf(out, "%s. ", ROMAN[number - 1]);
    else
        g_string_append_printf(out, "%d. ", number);
    for (; g_ascii_islower(current->style) && from < out->len; from++)
        out->str[from] = g_ascii_tolower(out->str[from]);
    open->marker_end = out->len;
}

/* A tag of this length that starts a new line. */
static void take_block(layout *open, const char *tag, size_t length, GString *out)
{
    bool closes = tag[1] == '/';
    const char *name = tag + 1 + closes;
    size_t letters = name_length(name);
    if (open->preformatted && tailor_word_in(name, letters, "br"))
        g_string_append_c(out, '\n');
    else if (closes || out->len != open->marker_end)
        separate(out, '\n');
    if (tailor_word_in(name, letters, "pre")) {
        open->preformatted = !closes;
        open->keeps_indent |= out->len == 0;
    } else if (tailor_word_in(name, letters, "ol|ul")) {
        if (closes)
            open->depth = MAX(open->depth - 1, 0);
        else
            open_list(open, tag, length);
    } else if (!closes && tailor_word_in(name, letters, "li")) {
        mark_item(open, out);
    }
}

static size_t take_tag(tailor_moodle_question *question, const char *text, layout *open,
                       GString *out)
{
    if (g_str_has_prefix(text, "<!--")) {
        const char *end = strstr(text, "-->");
        return end ? (size_t)(end + 3 - text) : strlen(text);
    }
    bool closes = text[1] == '/';
    const char *name = text + 1 + closes;
    size_t length = name_length(name);
    size_t end = 1 + strcspn(text + 1, "<>");
    if (!g_ascii_isalpha(*name) || text[end] != '>') {
        g_string_append_c(out, '<');
        return 1;
    }
    bool is_script = tailor_word_in(name, length, "sup|sub");
    if (tailor_word_in(name, length, "img|svg|audio|video|object|iframe|math|script|style"))
        tailor_moodle_refuse(question, "a picture or other embedded content");
    else if (tailor_word_in(name, length, "p|br|div|li|tr|ul|ol|h1|h2|h3|h4|h5|h6|pre|blockquote"))
        take_block(open, text, end, out);
    else if (is_script && !closes)
        open_script(text + end + 1, g_ascii_tolower(name[2]) == 'p' ? '^' : '_', &open->bracketed,
                    out);
    else if (is_script && open->bracketed)
        g_string_append_c(out, ')');
    if (!closes && tailor_word_in(name, length, "td|th") && out->len &&
        out->str[out->len - 1] != '\n') {
        separate(out, ' ');
        g_string_append(out, "| ");
    }
    /* HTML drops a line break straight after <pre>. */
    if (!closes && tailor_word_in(name, length, "pre")) {
        end += text[end + 1] == '\r';
        end += text[end + 1] == '\n';
    }
    return end + 1;
}

char *tailor_moodle_plain_text(tailor_moodle_question *question, const char *text, bool is_html)
{
    if (!is_html)
        return g_strstrip(g_strdup(text));
    GString *out = g_string_new(NULL);
    layout open = {.lists[0].style = '-'};
    while (*text) {
        if (*text == '<') {
            text += take_tag(question, text, &open, out);
        } else if (*text == '&') {
            text += take_entity(question, text, out);
        } else if (open.preformatted && (*text == '\t' || *text == '\r')) {
            g_string_append(out, *text++ == '\t' ? "    " : "");
        } else if (!open.preformatted && g_ascii_isspace(*text)) {
            separate(out, ' ');
            text++;
        } else {
            g_string_append_c(out, *text++);
        }
    }
    char *plain = g_strchomp(g_string_free(out, false));
    return open.keeps_indent ? plain : g_strchug(plain);
}
