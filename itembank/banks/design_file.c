/* GKeyFile accepts a repeated key and names no line, and inih cuts long lines, so this reads the
 * few forms of a line itself: a comment, a [section], key = value, or an indented continuation. */
#include "itembank/banks/design_file.h"

#include "itembank/text/hint.h"
#include "itembank/text/row.h"
#include "itembank/text/source.h"
#include "tailor/blueprint_file.h"

typedef struct {
    tailor_source *source;
    tailor_settings *settings;
    char *section;               /* whose heading the lines are under, or NULL */
    GHashTable *lines;           /* of the options that have been given, by section and name */
    const tailor_option *option; /* whose value is being gathered, or NULL */
    GString *value;
    size_t line, indent, blank_lines;
    const char *path; /* NULL for a text, which can name no file */
    const tailor_read_options *options;
} design_reader;

static char *trim(char *text)
{
    for (size_t blank; (blank = tailor_leading_blank(text));)
        text += blank;
    char *end = text + strlen(text);
    for (size_t blank; (blank = tailor_trailing_blank(text, end));)
        end -= blank;
    *end = '\0';
    return text;
}

static bool is_comment(const char *text)
{
    return *text == '#' || *text == ';';
}

/* Whether a character would act on a terminal that showed the file. */
static bool is_control(gunichar character)
{
    return (g_unichar_iscntrl(character) && character != '\t') ||
           (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* The control character that a text begins with, written as in JSON; otherwise 0. */
static gunichar escaped_control(const char *text)
{
    if (!g_str_has_prefix(text, "\\u"))
        return 0;
    char digits[sizeof "001b"];
    guint64 code = 0;
    if (g_strlcpy(digits, text + 2, sizeof digits) >= sizeof digits)
        g_ascii_string_to_unsigned(digits, 16, 1, G_MAXUINT16, &code, NULL);
    return is_control((gunichar)code) ? (gunichar)code : 0;
}

/* Appends what stands between the quotes that enclose the text; false if none do. */
static bool append_quoted(GString *value, const char *text)
{
    static const char ESCAPED[] = "nrt\"\\";
    static const char MEANT[] = "\n\r\t\"\\";
    char quote = *text++;
    if (quote != '"' && quote != '\'')
        return false;
    size_t before = value->len;
    for (; *text && *text != quote; text++) {
        if (escaped_control(text)) {
            g_string_append_unichar(value, escaped_control(text));
            text += strlen("u001b");
            continue;
        }
        const char *escape = *text == '\\' && text[1] ? strchr(ESCAPED, text[1]) : NULL;
        g_string_append_c(value, *(escape ? &MEANT[escape - ESCAPED] : text));
        text += escape != NULL;
    }
    const char *rest = *text ? text + 1 + strspn(text + 1, " \t") : NULL;
    if (rest && (!*rest || is_comment(rest)))
        return true;
    g_string_truncate(value, before);
    return false;
}

static void append_value(design_reader *reader, char *text)
{
    if (append_quoted(reader->value, text))
        return;
    /* Free text may hold any character, so it has no comments. */
    for (char *at = text; *at && reader->option->kind != TAILOR_OPTION_TEXT; at++) {
        if (is_comment(at) && (at == text || g_ascii_isspace(at[-1]))) {
            *at = '\0';
            break;
        }
    }
    g_string_append(reader->value, trim(text));
}

static bool is_blueprint(const tailor_option *option)
{
    return strcmp(option->name, "blueprint") == 0;
}

tailor_status tailor_design_set(tailor_settings *settings, const tailor_option *option,
                                const char *value, const char *beside,
                                const tailor_read_options *options, tailor_error *err)
{
    if (!is_blueprint(option) || !*value || strchr(value, '|'))
        return tailor_settings_set(settings, option->name, value, err);
    if (g_ascii_strcasecmp(value, "none") == 0)
        return tailor_settings_set(settings, option->name, "", err);
    if (!beside || g_path_is_absolute(value))
        return tailor_blueprint_file_read(value, options, settings, err);
    g_autofree char *folder = g_path_get_dirname(beside);
    g_autofree char *path = g_build_filename(folder, value, NULL);
    return tailor_blueprint_file_read(path, options, settings, err);
}

tailor_status tailor_design_set_in(tailor_settings *settings, const char *section,
                                   const tailor_option *option, const char *value,
                                   const char *beside, const tailor_read_options *options,
                                   tailor_error *err)
{
    if (!section)
        return tailor_design_set(settings, option, value, beside, options, err);
    tailor_settings *read = tailor_settings_new();
    tailor_status status = read ? tailor_design_set(read, option, value, beside, options, err)
                                : tailor_out_of_memory(err);
    bool named = tailor_settings_is_set(read, option->name);
    if (status == TAILOR_OK)
        status = tailor_settings_set_in(settings, section, option->name,
                                        named ? tailor_settings_text(read, option->name) : "", err);
    tailor_settings_free(read);
    return status;
}

static tailor_status store_value(design_reader *reader, tailor_error *err)
{
    const tailor_option *option = g_steal_pointer(&reader->option);
    if (!option)
        return TAILOR_OK;
    const char *value = reader->value->str;
    tailor_status status =
        reader->path
            ? tailor_design_set_in(reader->settings, reader->section, option, value, reader->path,
                                   reader->options, err)
            : tailor_settings_set_in(reader->settings, reader->section, option->name, value, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s, line %zu", reader->source->name, reader->line);
    return status;
}

/* The key of a line, with hyphens for spaces; NULL if the line assigns nothing. */
static char *key_of(const char *line)
{
    size_t length = strcspn(line, "=:");
    if (!line[length])
        return NULL;
    g_autofree char *key = g_strndup(line, length);
    return g_strdelimit(g_strdup(trim(key)), " ", '-');
}

static tailor_status refuse_unknown(const design_reader *reader, const char *key, tailor_error *err)
{
    tailor_hint hint = {.given = key + strspn(key, "-")};
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (size_t i = 0; i < count; i++)
        tailor_hint_consider(&hint, options[i].name);
    if (hint.best)
        return tailor_source_fail(reader->source, reader->line, err,
                                  "there is no design option '%.60s'; did you mean '%s'?", key,
                                  hint.best);
    return tailor_source_fail(reader->source, reader->line, err,
                              "there is no design option '%.60s'; the reference lists them", key);
}

static tailor_status begin_option(design_reader *reader, const char *key, char *line,
                                  tailor_error *err)
{
    reader->line = reader->source->line - 1;
    if (!key)
        return tailor_source_fail(reader->source, reader->line, err,
                                  "'%.60s' is not of the form option = value; start a comment with "
                                  "#, and indent the further lines of a text",
                                  line);
    const tailor_option *option = tailor_option_find(key);
    if (!option)
        return refuse_unknown(reader, key, err);
    g_autofree char *place = g_strjoin(" ", option->name, reader->section, NULL);
    size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->lines, place));
    if (earlier)
        return tailor_source_fail(reader->source, reader->line, err,
                                  "%s was already given on line %zu; keep one", option->name,
                                  earlier);
    g_hash_table_insert(reader->lines, g_steal_pointer(&place), GSIZE_TO_POINTER(reader->line));
    reader->option = option;
    g_string_truncate(reader->value, 0);
    append_value(reader, trim(line + strcspn(line, "=:") + 1));
    return TAILOR_OK;
}

static bool continues_value(const design_reader *reader, size_t indent, const char *line,
                            const char *key)
{
    if (indent <= reader->indent)
        return false;
    if (reader->option->kind == TAILOR_OPTION_LIST && g_str_has_suffix(reader->value->str, ","))
        return true;
    /* An option that is indented by mistake must not vanish into a text. */
    bool is_option = key && tailor_option_find(key) && line[strcspn(line, "=:")] == '=';
    return reader->option->kind == TAILOR_OPTION_TEXT && !is_option;
}

/* Only [section NAME] means anything. Other headings return to the whole design. */
static void read_heading(design_reader *reader, const char *start, const char *end)
{
    static const char WORD[] = "section ";
    g_autofree char *text = g_strndup(start, (size_t)(end - start));
    char *heading = trim(text);
    g_clear_pointer(&reader->section, g_free);
    if (g_ascii_strncasecmp(heading, WORD, strlen(WORD)) == 0)
        reader->section = g_strdup(trim(heading + strlen(WORD)));
}

static tailor_status read_line(design_reader *reader, char *whole, tailor_error *err)
{
    char *line = trim(whole);
    size_t indent = (size_t)(line - whole);
    if (!*line) {
        reader->blank_lines++;
        return TAILOR_OK;
    }
    size_t breaks = reader->blank_lines + 1;
    reader->blank_lines = 0;
    g_autofree char *key = key_of(line);
    if (reader->option && continues_value(reader, indent, line, key)) {
        if (reader->option->kind != TAILOR_OPTION_TEXT) {
            append_value(reader, line);
            return TAILOR_OK;
        }
        for (; reader->value->len > 0 && breaks > 0; breaks--)
            g_string_append_c(reader->value, '\n');
        g_string_append(reader->value, line);
        return TAILOR_OK;
    }
    if (is_comment(line))
        return TAILOR_OK;
    tailor_status status = store_value(reader, err);
    char *close = *line == '[' ? strchr(line, ']') : NULL;
    const char *after = close ? trim(close + 1) : line;
    if (close)
        read_heading(reader, line + 1, close);
    if (status != TAILOR_OK || !*after || is_comment(after))
        return status;
    reader->indent = indent;
    return begin_option(reader, key, line, err);
}

static tailor_status read_design(tailor_source *source, const char *path,
                                 const tailor_read_options *options, tailor_settings *settings,
                                 tailor_error *err)
{
    design_reader reader = {.source = source,
                            .settings = settings,
                            .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .value = g_string_new(NULL),
                            .path = path,
                            .options = options};
    char *line;
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && (status = tailor_source_line(source, &line, err)) == TAILOR_OK)
        status = read_line(&reader, line, err);
    if (status == TAILOR_DONE)
        status = store_value(&reader, err);
    g_free(reader.section);
    g_hash_table_unref(reader.lines);
    g_string_free(reader.value, true);
    return status;
}

tailor_status tailor_design_file_read(const char *path, const tailor_read_options *options,
                                      tailor_settings *settings, tailor_error *err)
{
    g_autoptr(tailor_source) source = NULL;
    tailor_status status = tailor_source_open(path, options, TAILOR_MAX_DESIGN_FILE, &source, err);
    return status != TAILOR_OK ? status : read_design(source, path, options, settings, err);
}

tailor_status tailor_design_file_parse(const char *name, const char *text,
                                       tailor_settings *settings, tailor_error *err)
{
    if (!name || !text)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the name or the text is NULL");
    g_autoptr(tailor_source) source = NULL;
    tailor_status status = tailor_source_from_memory(name, text, strlen(text), &source, err);
    return status != TAILOR_OK ? status : read_design(source, NULL, NULL, settings, err);
}

static bool has_control(const char *valid)
{
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        if (is_control(g_utf8_get_char(at)))
            return true;
    return false;
}

/* A line for each rule, unless one would not read back the same. */
static bool write_rules(const char *value, GString *out)
{
    g_auto(GStrv) lines = g_strsplit(value, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!g_utf8_validate(*line, -1, NULL) || has_control(*line) ||
            (*line)[strcspn(*line, "|=")] != '|' || tailor_leading_blank(*line) ||
            tailor_trailing_blank(*line, *line + strlen(*line)))
            return false;
    g_string_truncate(out, out->len - strlen(" "));
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "\n    %s", *line);
    return true;
}

static void write_value(const char *value, GString *out)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    if (!has_control(valid) && !strpbrk(value, "#;") && *value != '"' && *value != '\'' &&
        !tailor_leading_blank(value) && !tailor_trailing_blank(value, value + strlen(value))) {
        g_string_append(out, value);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (strchr("\n\r\"\\", *at))
            g_string_append_c(out, '\\');
        if (*at == '\n' || *at == '\r')
            g_string_append_c(out, *at == '\n' ? 'n' : 'r');
        else if (is_control(character))
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
    }
    g_string_append_c(out, '"');
}

static void write_options(const tailor_settings *settings, bool own, GString *out)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++) {
        if (!tailor_settings_is_set(settings, option->name) ||
            (own && tailor_option_is_shared(option)))
            continue;
        g_string_append_printf(out, "%s = ", option->name);
        const char *value = tailor_settings_text(settings, option->name);
        if (!is_blueprint(option) || !write_rules(value, out))
            write_value(value, out);
        g_string_append_c(out, '\n');
    }
}

void tailor_design_file_write(const tailor_settings *settings, GString *out)
{
    write_options(settings, false, g_string_append(out, "[design]\n"));
    const tailor_settings *own;
    const char *name;
    for (size_t i = 0; (own = tailor_settings_section_at(settings, i, &name)); i++) {
        g_string_append_printf(out, "\n[section %s]\n", name);
        write_options(own, true, out);
    }
}

char *tailor_design_file_text(const tailor_settings *settings)
{
    GString *text = g_string_new(NULL);
    tailor_design_file_write(settings, text);
    return g_string_free(text, FALSE);
}

tailor_status tailor_settings_from_questions(tailor_settings *settings,
                                             const tailor_questions *questions, tailor_error *err)
{
    if (!questions)
        return tailor_fail(err, TAILOR_ERR_DATA, "the questions are NULL");
    tailor_metric metric = tailor_questions_metric(questions);
    const struct {
        const char *name;
        bool stated;
        double value;
    } numbers[] = {{"scale", metric.scale != 0 && metric.scale != 1, metric.scale},
                   {"prior-mean", metric.sd != 0 && metric.mean != 0, metric.mean},
                   {"prior-sd", metric.sd != 0 && metric.sd != 1, metric.sd}};
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers) && status == TAILOR_OK; i++)
        if (numbers[i].stated && !tailor_settings_is_set(settings, numbers[i].name))
            status = tailor_settings_set_number(settings, numbers[i].name, numbers[i].value, err);
    const char *correlation = tailor_questions_correlation(questions);
    if (status != TAILOR_OK || !correlation ||
        tailor_settings_is_set(settings, "prior-correlation"))
        return status;
    return tailor_settings_set(settings, "prior-correlation", correlation, err);
}

double tailor_settings_named_scale(const tailor_settings *settings)
{
    return tailor_settings_is_set(settings, "scale") ? tailor_settings_number(settings, "scale")
                                                     : 0;
}
