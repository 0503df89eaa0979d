/* The session as JSON lines, for a host program. docs/taking.md gives the protocol. */
#include "ui/commands/take/interfaces.h"

#include "itembank/questions/markdown.h"
#include "itembank/questions/option_set.h"
#include "ui/commands/take/lines.h"

#include <glib.h>
#include <jansson.h>
#include <math.h>

static json_t *event_new(const char *name)
{
    return json_pack("{s:s}", "event", name);
}

/* JSON lets DEL and everything beyond ASCII stand as they are, control characters included. */
static void emit(json_t *event)
{
    char *line = json_dumps(event, JSON_COMPACT | JSON_ENSURE_ASCII);
    g_autoptr(GString) escaped = g_string_new(line);
    g_string_replace(escaped, "\x7f", "\\u007f", 0);
    puts(escaped->str);
    free(line);
    json_decref(event);
}

static json_t *number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static void set_number(json_t *event, const char *key, double number)
{
    json_object_set_new(event, key, number_or_null(number));
}

static void set_text(json_t *event, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(event, key, json_string(text));
}

static void set_time(json_t *event, const char *key, int64_t left)
{
    if (left != TAILOR_NO_DEADLINE)
        set_number(event, key, (double)left / 1000);
}

static json_t *as_lines(const char *wording, bool is_markdown)
{
    g_autofree char *lines = tailor_wording_lines(wording, is_markdown, NULL);
    return json_string(lines);
}

static json_t *as_markdown(const char *wording, bool is_markdown)
{
    if (is_markdown)
        return json_string(wording);
    g_autoptr(GString) markdown = g_string_new(NULL);
    tailor_markdown_escape(markdown, wording);
    return json_string(markdown->str);
}

static json_t *set_wording(json_t *object, const tailor_prompt *prompt,
                           json_t *(*convert)(const char *wording, bool is_markdown))
{
    json_t *options = json_array();
    for (int i = 0; i < prompt->option_count; i++)
        json_array_append_new(options,
                              convert(prompt->options[i], prompt->markdown & TAILOR_PART_OPTIONS));
    json_object_set_new(object, "text", convert(prompt->text, prompt->markdown & TAILOR_PART_TEXT));
    json_object_set_new(object, "options", options);
    if (prompt->passage)
        json_object_set_new(object, "passage",
                            convert(prompt->passage, prompt->markdown & TAILOR_PART_PASSAGE));
    return object;
}

static void set_section(json_t *event, const tailor_view *view)
{
    set_text(event, "visit", view->visit);
    if (view->section)
        json_object_update_new(event, json_pack("{s:s, s:s, s:i, s:i}", "section", view->section,
                                                "section_title", view->section_title,
                                                "section_number", view->section_number,
                                                "section_count", view->section_count));
    if (view->can_correct)
        json_object_set_new(event, "can_go_back", json_true());
}

static void append_member(json_t *event, const char *key, json_t *value)
{
    if (!json_object_get(event, key))
        json_object_set_new(event, key, json_array());
    json_array_append_new(json_object_get(event, key), value ? value : json_null());
}

static void set_feedback(json_t *event, const tailor_sitting *sitting)
{
    g_autoptr(GArray) entries = tailor_sitting_feedback(sitting);
    for (guint i = 0; i < entries->len; i++) {
        const tailor_feedback *entry = &g_array_index(entries, tailor_feedback, i);
        append_member(event, "feedback",
                      json_pack("{s:s, s:i, s:b, s:s?, s:s, s:s*, s:s*}", "id", entry->id, "number",
                                entry->number, "right", entry->right, "answer", entry->answer,
                                "key", entry->key, "feedback", entry->feedback, "explanation",
                                entry->explanation));
    }
}

static void ask(const tailor_sitting *sitting, bool show_estimate)
{
    static const char *const KINDS[] = {[TAILOR_CHOICE] = "choice",
                                        [TAILOR_RATING] = "rating",
                                        [TAILOR_NUMBER] = "number",
                                        [TAILOR_TEXT] = "text",
                                        [TAILOR_MULTIPLE] = "multiple"};
    const tailor_view *view = tailor_sitting_view(sitting);
    const tailor_prompt *prompt = &view->prompt;
    json_t *event =
        set_wording(json_pack("{s:s, s:s}", "event", "item", "id", prompt->id), prompt, as_lines);
    json_object_update_new(event,
                           json_pack("{s:s, s:i, s:i}", "kind", KINDS[prompt->kind], "number",
                                     prompt->number, "most", view->most_questions));
    if (prompt->markdown)
        json_object_set_new(event, "markdown", set_wording(json_object(), prompt, as_markdown));
    set_section(event, view);
    set_feedback(event, sitting);
    set_time(event, "seconds_left", tailor_sitting_test_time(sitting));
    set_time(event, "item_seconds_left", tailor_sitting_question_time(sitting));
    if (view->timed_out)
        json_object_set_new(event, "timed_out", json_true());
    if (prompt->number == 1) {
        set_text(event, "title", view->title);
        set_text(event, "instructions", tailor_settings_text(view->settings, "instructions"));
    }
    if (show_estimate && view->trail_length > 0) {
        set_number(event, "theta", view->trail[view->trail_length - 1].theta);
        set_number(event, "se", view->trail[view->trail_length - 1].se);
    }
    emit(event);
}

static void lapse(const tailor_view *view)
{
    json_t *event = event_new("timeout");
    set_text(event, "id", view->prompt.id);
    emit(event);
}

static tailor_status complain(const char *message)
{
    json_t *event = event_new("error");
    set_text(event, "message", message);
    emit(event);
    return TAILOR_OK;
}

static void hold(void)
{
    complain("the test is paused; send the reply again later");
}

static const char *typed_text(json_t *answer, char digits[G_ASCII_DTOSTR_BUF_SIZE])
{
    if (json_is_integer(answer))
        g_snprintf(digits, G_ASCII_DTOSTR_BUF_SIZE, "%" JSON_INTEGER_FORMAT,
                   json_integer_value(answer));
    else if (json_is_real(answer))
        g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", json_real_value(answer));
    else
        return json_string_value(answer);
    return digits;
}

/* Empty if any member is no option's number. */
static tailor_option_set choices_in(const json_t *list)
{
    tailor_option_set set = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_int_t choice = json_integer_value(json_array_get(list, i));
        if (choice < 1 || choice > TAILOR_MAX_OPTIONS)
            return 0;
        set |= tailor_option_bit((int)choice);
    }
    return set;
}

static tailor_status act_on(tailor_sitting *sitting, json_t *message, tailor_error *err)
{
    const char *id = NULL;
    json_t *answer = NULL, *choices = json_object_get(message, "choices");
    json_int_t choice = 0;
    int skip = 0;
    if (json_is_true(json_object_get(message, "back")))
        return tailor_sitting_view(sitting)->can_correct
                   ? tailor_sitting_correct(sitting, err)
                   : complain("There is no answer to go back to.");
    if (json_unpack(message, "{s?I, s?o, s?b, s?s}", "choice", &choice, "answer", &answer, "skip",
                    &skip, "id", &id) != 0 ||
        (choice != 0) + (answer != NULL) + (choices != NULL) + skip != 1)
        return complain("Send one of {\"choice\":N} (from 1), {\"choices\":[N,...]}, "
                        "{\"answer\":\"text\"} and {\"skip\":true}.");
    if (id && strcmp(id, tailor_sitting_view(sitting)->prompt.id) != 0)
        return complain("That reply is for another item than the current one.");
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    tailor_reply reply = {.code = skip ? TAILOR_OMITTED : TAILOR_ANSWERED,
                          .choice = (int)CLAMP(choice, 0, TAILOR_MAX_OPTIONS + 1),
                          .typed = typed_text(answer, digits)};
    reply.choices = choices_in(choices) | tailor_option_bit(reply.choice);
    const char *objection = tailor_sitting_objection(sitting, &reply);
    return objection ? complain(objection) : tailor_sitting_reply(sitting, &reply, err);
}

static tailor_status hear(tailor_sitting *sitting, char *line, tailor_error *err)
{
    if (!*line)
        return TAILOR_OK;
    json_t *message = json_loads(line, JSON_REJECT_DUPLICATES, NULL);
    tailor_status status = act_on(sitting, message, err);
    json_decref(message);
    return status;
}

static void add_trait(json_t *event, const tailor_section_score *part, int trait)
{
    const char *name = part->outcome.trait_names[trait];
    tailor_scaled own = tailor_outcome_score(&part->outcome, part->settings, trait);
    g_autofree char *flag =
        part->outcome.measured[trait] ? NULL : tailor_unmeasured_flag(name, trait);
    append_member(event, "traits", number_or_null(own.theta));
    append_member(event, "trait_errors", number_or_null(own.se));
    append_member(event, "trait_names", json_string(name));
    append_member(event, "trait_scores", number_or_null(own.score));
    append_member(event, "trait_scores_low", number_or_null(own.low));
    append_member(event, "trait_scores_high", number_or_null(own.high));
    append_member(event, "trait_flags", json_string(flag));
}

static void add_score(json_t *event, const tailor_section_score *part)
{
    const tailor_outcome *outcome = &part->outcome;
    tailor_scaled scaled = tailor_outcome_score(outcome, part->settings, 0);
    g_autofree char *decision = tailor_decision_text(part->settings, outcome->decision);
    set_number(event, "theta", scaled.theta);
    set_number(event, "se", scaled.se);
    set_number(event, "score", scaled.score);
    set_number(event, "score_low", scaled.low);
    set_number(event, "score_high", scaled.high);
    set_number(event, "score_se", scaled.score_se);
    if (!isnan(part->percent))
        set_number(event, "percent", part->percent);
    set_text(event, "decision", decision);
    g_autofree char *level = tailor_level_text(part->settings, outcome->decision);
    set_text(event, "level", level);
    set_text(event, "flag", outcome->flag);
    for (int trait = 0; outcome->dimensions > 1 && trait < outcome->dimensions; trait++)
        add_trait(event, part, trait);
}

/* A host program is not the examinee, so it gets a questionnaire's score unless the design says no.
 */
static json_t *set_ending(json_t *event, const tailor_section_score *part)
{
    set_text(event, "section", part->section);
    if (strcmp(tailor_settings_text(part->settings, "show-result"), "no") != 0)
        add_score(event, part);
    json_object_set_new(event, "length", json_integer(part->outcome.length));
    set_text(event, "stop_reason", part->stop_reason);
    return event;
}

/* One result ends the whole sitting, as a host that knows nothing of sections expects. */
static tailor_status conclude(const tailor_sitting *sitting, tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    if (view->more_sections) {
        json_t *event = event_new("feedback");
        set_text(event, "section", view->section);
        set_feedback(event, sitting);
        if (json_object_get(event, "feedback"))
            emit(event);
        else
            json_decref(event);
        return TAILOR_OK;
    }
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(tailor_section_score));
    tailor_status status = view->section ? tailor_sitting_scores(sitting, parts, err) : TAILOR_OK;
    if (status != TAILOR_OK)
        return status;
    json_t *event = event_new("result");
    int length = 0;
    for (guint i = 0; i < parts->len; i++) {
        const tailor_section_score *part = &g_array_index(parts, tailor_section_score, i);
        append_member(event, "sections", set_ending(json_object(), part));
        length += part->outcome.length;
    }
    if (view->section)
        json_object_update_new(
            event, json_pack("{s:i, s:s?}", "length", length, "stop_reason", view->stop_reason));
    else
        set_ending(event, &(tailor_section_score){NULL, view->stop_reason, view->settings,
                                                  view->outcome, tailor_sitting_percent(sitting)});
    set_text(event, "visit", view->visit);
    set_feedback(event, sitting);
    set_text(event, "closing", tailor_settings_text(view->settings, "closing"));
    emit(event);
    return TAILOR_OK;
}

tailor_status ui_sit_json(tailor_sitting *sitting, bool show_estimate, tailor_error *err)
{
    static const ui_dialogue JSON = {
        .ask = ask, .lapse = lapse, .hear = hear, .conclude = conclude, .hold = hold};
    return ui_dialogue_run(&JSON, sitting, show_estimate, err);
}
