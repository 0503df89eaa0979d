#include "itembank/questions/formula.h"

#include "itembank/text/words.h"

enum { DEEPEST = 32 };

/* Each is a command's name, and then its text. */
static const char *const SYMBOLS[][2] = {
    {"times", "×"},
    {"div", "÷"},
    {"cdot", "·"},
    {"pm", "±"},
    {"mp", "∓"},
    {"le|leq", "≤"},
    {"ge|geq", "≥"},
    {"ne|neq", "≠"},
    {"lt", "<"},
    {"gt", ">"},
    {"approx", "≈"},
    {"equiv", "≡"},
    {"sim", "∼"},
    {"propto", "∝"},
    {"infty", "∞"},
    {"circ", "∘"},
    {"degree", "°"},
    {"angle", "∠"},
    {"triangle", "△"},
    {"perp", "⊥"},
    {"parallel", "∥"},
    {"in", "∈"},
    {"notin", "∉"},
    {"subset", "⊂"},
    {"subseteq", "⊆"},
    {"cup", "∪"},
    {"cap", "∩"},
    {"emptyset", "∅"},
    {"forall", "∀"},
    {"exists", "∃"},
    {"neg|lnot", "¬"},
    {"land|wedge", "∧"},
    {"lor|vee", "∨"},
    {"sum", "∑"},
    {"prod", "∏"},
    {"int", "∫"},
    {"partial", "∂"},
    {"nabla", "∇"},
    {"mid", "|"},
    {"prime", "′"},
    {"leftarrow", "←"},
    {"to|rightarrow", "→"},
    {"Rightarrow|implies", "⇒"},
    {"leftrightarrow", "↔"},
    {"Leftrightarrow|iff", "⇔"},
    {"dots|ldots|cdots", "…"},
    {"quad|qquad", " "},
    {"left|right|displaystyle|textstyle|limits|big|Big", ""},
    {"varepsilon", "ε"},
    {"varphi", "φ"},
};

/* In the order of Unicode, from α. */
static const char *const GREEK[] = {
    "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
    "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "varsigma",
    "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};

#define FUNCTIONS                                                                                  \
    "sin|cos|tan|cot|sec|csc|arcsin|arccos|arctan|sinh|cosh|tanh|log|ln|lg|exp|min|max|lim|det|"   \
    "gcd"

static bool starts_word(const char *text)
{
    return g_unichar_isalnum(g_utf8_get_char(text));
}

void tailor_formula_script(GString *out, char sign, const char *script, const char *after)
{
    static const char PLAIN[] = "0123456789+-";
    g_autoptr(GString) text = g_string_new(script);
    g_string_replace(text, "−", "-", 0);
    const char *small = sign == '^' ? "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻" : "₀₁₂₃₄₅₆₇₈₉₊₋";
    if (!text->str[strspn(text->str, PLAIN)]) {
        for (const char *at = text->str; *at; at++)
            g_string_append_unichar(
                out, g_utf8_get_char(g_utf8_offset_to_pointer(small, strchr(PLAIN, *at) - PLAIN)));
    } else if (sign == '^' && tailor_word_in(script, strlen(script), "st|nd|rd|th|°|∘|′|®|™")) {
        g_string_append(out, strcmp(script, "∘") == 0 ? "°" : script);
    } else {
        bool is_clear = g_utf8_strlen(script, -1) == 1 && (!*after || strchr(" ,.;?=)", *after));
        g_string_append_printf(out, is_clear ? "%c%s" : "%c(%s)", sign, script);
    }
}

typedef struct {
    const char *at;
    int depth;
    char *unshowable;
} tex_reader;

static void read_atom(tex_reader *self, GString *out);

static void give_up(tex_reader *self, const char *part, size_t length)
{
    if (!self->unshowable)
        self->unshowable = g_strndup(part, length);
}

/* NOLINTBEGIN(misc-no-recursion): formulas nest, to a limited depth */
static void read_until(tex_reader *self, char end, GString *out)
{
    while (*self->at && *self->at != end && !self->unshowable)
        read_atom(self, out);
    if (*self->at != end)
        give_up(self, "{", 1);
    self->at += *self->at != '\0';
}

static char *read_argument(tex_reader *self)
{
    GString *argument = g_string_new(NULL);
    self->at += strspn(self->at, " ");
    if (*self->at == '{' && self->depth < DEEPEST) {
        self->at++;
        read_until(self, '}', argument);
    } else if (*self->at) {
        read_atom(self, argument);
    }
    return g_string_free(argument, false);
}

/* A number or a single letter needs no brackets. */
static void put_operand(GString *out, char *text)
{
    g_strstrip(text);
    bool is_single = g_utf8_strlen(text, -1) == 1 || !text[strspn(text, "0123456789.")];
    g_string_append_printf(out, is_single ? "%s" : "(%s)", text);
}

/* Whether what comes next would run into a fraction or a root. */
static bool runs_on(const tex_reader *self)
{
    const char *next = self->at + strspn(self->at, " {");
    return *next && !strchr("+-=<>,.;?)]}", *next);
}

static void read_fraction(tex_reader *self, GString *out)
{
    g_autofree char *top = read_argument(self);
    g_autofree char *bottom = read_argument(self);
    size_t end = out->len;
    while (end > 0 && out->str[end - 1] == ' ')
        end--;
    const char *before = end ? g_utf8_prev_char(out->str + end) : "=";
    bool is_mixed = g_ascii_isdigit(*before) && !top[strspn(top, "0123456789")] &&
                    !bottom[strspn(bottom, "0123456789")];
    bool bracketed = runs_on(self) || (!is_mixed && !strchr("+-=<>,([", *before));
    g_string_append(out, bracketed ? "(" : is_mixed && end == out->len ? " " : "");
    put_operand(out, top);
    put_operand(g_string_append_c(out, '/'), bottom);
    g_string_append(out, bracketed ? ")" : "");
}

static void read_root(tex_reader *self, GString *out)
{
    if (*self->at == '[') {
        g_autoptr(GString) degree = g_string_new(NULL);
        self->at++;
        read_until(self, ']', degree);
        /* Apart, so that the degree is not read as a power of what came before. */
        g_string_append(out, out->len && !strchr("+-=( ", out->str[out->len - 1]) ? "·" : "");
        tailor_formula_script(out, '^', degree->str, "√");
    }
    g_autofree char *radicand = read_argument(self);
    g_string_append(out, "√");
    if (runs_on(self))
        g_string_append_printf(out, "(%s)", radicand);
    else
        put_operand(out, radicand);
}

static bool is_named(const char *name, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, "|", -1);
    return g_strv_contains((const char *const *)list, name);
}

static bool put_symbol(const char *name, GString *out)
{
    for (guint i = 0; i < G_N_ELEMENTS(GREEK); i++)
        if (g_ascii_strcasecmp(name, GREEK[i]) == 0) {
            g_string_append_unichar(out, (g_ascii_isupper(*name) ? 0x391 : 0x3B1) + i);
            return true;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(SYMBOLS); i++)
        if (strstr(SYMBOLS[i][0], name) && is_named(name, SYMBOLS[i][0])) {
            g_string_append(out, SYMBOLS[i][1]);
            return true;
        }
    return false;
}

static void read_command(tex_reader *self, GString *out)
{
    const char *start = self->at++;
    while (g_ascii_isalpha(*self->at))
        self->at++;
    g_autofree char *name = g_strndup(start + 1, (size_t)(self->at - start - 1));
    if (!*name && *self->at && strchr(",;: !{}%$&#_", *self->at)) {
        char sign = *self->at++;
        if (sign != '!')
            g_string_append_c(out, strchr(",;: ", sign) ? ' ' : sign);
    } else if (is_named(name, "frac|dfrac|tfrac")) {
        read_fraction(self, out);
    } else if (is_named(name, "sqrt")) {
        read_root(self, out);
    } else if (is_named(name, "text|textrm|mathrm|mathit|mbox|operatorname")) {
        g_autofree char *words = read_argument(self);
        g_string_append(out, words);
    } else if (is_named(name, FUNCTIONS)) {
        bool follows_word = out->len && g_ascii_isalnum(out->str[out->len - 1]);
        bool leads_word = starts_word(self->at) || *self->at == '{' || *self->at == '\\';
        g_string_append_printf(out, "%s%s%s", follows_word ? " " : "", name, leads_word ? " " : "");
    } else if (!*name || !put_symbol(name, out)) {
        give_up(self, start, (size_t)(self->at - start));
    }
}

/* Braces show nothing, so {a^2}^3 and {a/b}c need brackets to keep their meaning. */
static void read_group(tex_reader *self, GString *out)
{
    size_t start = out->len;
    const char *source = self->at++;
    read_until(self, '}', out);
    bool is_power = memchr(source, '^', (size_t)(self->at - source)) != NULL;
    if ((strchr(out->str + start, '/') && runs_on(self)) || (is_power && *self->at == '^'))
        g_string_append_c(g_string_insert_c(out, (gssize)start, '('), ')');
}

static void read_atom(tex_reader *self, GString *out)
{
    char first = *self->at;
    if (++self->depth > DEEPEST || first == '&' || first == '}') {
        give_up(self, self->at, 1);
    } else if (first == '\\') {
        read_command(self, out);
    } else if (first == '{') {
        read_group(self, out);
    } else if (first == '^' || first == '_') {
        self->at++;
        g_autofree char *script = read_argument(self);
        tailor_formula_script(out, first, g_strstrip(script), self->at);
    } else if (g_ascii_isspace(first) || first == '~') {
        self->at++;
        g_string_append(out, out->len && out->str[out->len - 1] == ' ' ? "" : " ");
    } else {
        g_string_append_unichar(out, g_utf8_get_char(self->at));
        self->at = g_utf8_next_char(self->at);
    }
    self->depth--;
}
/* NOLINTEND(misc-no-recursion) */

char *tailor_formula_from_tex(GString *out, const char *tex)
{
    tex_reader reader = {.at = tex};
    g_autoptr(GString) text = g_string_new(NULL);
    read_until(&reader, '\0', text);
    g_string_append(out, g_strstrip(text->str));
    return reader.unshowable;
}
