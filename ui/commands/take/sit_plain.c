/* The session as plain lines, for screen readers and pipes: nothing is drawn, moved or coloured. */
#include "ui/commands/take/interfaces.h"

#include "itembank/questions/markdown.h"
#include "itembank/questions/option_set.h"
#include "ui/commands/take/labels.h"
#include "ui/commands/take/lines.h"
#include "ui/screens/language.h"
#include "ui/screens/wording.h"

#include <stdio.h>
#include <unistd.h>

/* Line ends are kept, and long lines are left to the reader's own software. */
static void print(const char *text)
{
    ui_write_lines(text, stdout);
}

static void print_and_free(char *text)
{
    if (text)
        print(text);
    g_free(text);
}

static void print_all(GPtrArray *sentences)
{
    for (guint i = 0; i < sentences->len; i++)
        print(sentences->pdata[i]);
    g_ptr_array_unref(sentences);
}

static void hold(void)
{
    print(_("The test is paused, so that answer was not taken. Give it again after the pause."));
}

static void greet(const tailor_view *view)
{
    if (view->section_number > 1)
        putchar('\n');
    print(ui_test_title(view));
    print_and_free(g_strdup_printf(_("Examinee: %s"), view->examinee));
    print_and_free(ui_section_title(view));
    if (view->resumed) {
        puts(_("Welcome back. Your earlier answers are saved."));
        return;
    }
    print(tailor_settings_text(view->settings, "instructions"));
    print_all(ui_briefing(view));
    puts(_("Type your answer and press Enter. Type ? for help."));
}

static void print_time(const char *label, int64_t left)
{
    if (left == TAILOR_NO_DEADLINE)
        return;
    g_autofree char *duration = ui_duration_text(left);
    printf(_("%s: %s.\n"), label, duration);
}

/* A script cannot see the options, so for it a number is always a place. */
static char first_label(const tailor_prompt *prompt)
{
    return (char)(isatty(STDIN_FILENO) ? ui_first_label(prompt, true) : '1');
}

static void print_request(const tailor_prompt *prompt)
{
    char first = first_label(prompt);
    if (prompt->kind == TAILOR_MULTIPLE)
        printf(_("Choose all that apply, as in %c %c:\n"), first, first + 1);
    else if (prompt->option_count > 0 && first == '1')
        printf(_("Your answer, from 1 to %d:\n"), prompt->option_count);
    else if (prompt->option_count > 0)
        printf(_("Your answer, from %c to %c:\n"), first, first + prompt->option_count - 1);
    else
        puts(prompt->kind == TAILOR_NUMBER ? _("Your answer, as a number:") : _("Your answer:"));
}

/* An option's later lines line up with its first. */
static void print_option(const tailor_prompt *prompt, int index)
{
    char first = first_label(prompt);
    g_autofree char *label = first == '1' ? g_strdup_printf("  %d) ", index + 1)
                                          : g_strdup_printf("  %c) ", first + index);
    g_autofree char *text =
        tailor_wording_lines(prompt->options[index], prompt->markdown & TAILOR_PART_OPTIONS, NULL);
    g_autofree char *next_line = g_strdup_printf("\n%*s", (int)strlen(label), "");
    g_autoptr(GString) lines = g_string_append(g_string_new(label), text);
    g_string_replace(lines, "\n", next_line, 0);
    print(lines->str);
}

static void print_question(const tailor_sitting *sitting)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    putchar('\n');
    print_and_free(ui_question_title(view));
    print_time(_("Time left"), tailor_sitting_test_time(sitting));
    print_time(_("Time for this question"), tailor_sitting_question_time(sitting));
    const tailor_prompt *prompt = &view->prompt;
    if (prompt->passage) {
        print_and_free(
            tailor_wording_lines(prompt->passage, prompt->markdown & TAILOR_PART_PASSAGE, NULL));
        putchar('\n');
    }
    print_and_free(tailor_wording_lines(prompt->text, prompt->markdown & TAILOR_PART_TEXT, NULL));
    for (int i = 0; i < prompt->option_count; i++)
        print_option(prompt, i);
}

static void print_feedback(const tailor_sitting *sitting)
{
    g_autoptr(GArray) entries = tailor_sitting_feedback(sitting);
    for (guint i = 0; i < entries->len; i++) {
        const tailor_feedback *entry = &g_array_index(entries, tailor_feedback, i);
        putchar('\n');
        print_and_free(ui_feedback_title(entry));
        print_all(ui_feedback_remarks(entry));
    }
}

static void ask(const tailor_sitting *sitting, bool show_estimate)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    if (view->timed_out)
        puts(UI_TIMED_OUT);
    print_feedback(sitting);
    if (show_estimate)
        print_and_free(ui_running_estimate(view));
    print_question(sitting);
}

static void lapse(const tailor_view *view)
{
    printf(_("The time for question %d has run out. Press Enter to go on.\n"), view->prompt.number);
}

/* A slash marks a command, since any word could be a typed answer. */
static bool is_command(const tailor_prompt *prompt, const char *line, const char *word)
{
    if (*line == '/')
        line++;
    else if (prompt->kind == TAILOR_TEXT ||
             (isatty(STDIN_FILENO) && ui_option_saying(prompt, line)))
        return false;
    return g_ascii_strcasecmp(line, word) == 0;
}

static int choice_in(const tailor_prompt *prompt, const char *line)
{
    int choice = isatty(STDIN_FILENO) ? ui_option_saying(prompt, line) : 0;
    char first = first_label(prompt);
    /* Letters serve for numbered options too. */
    if (first == '1' && g_ascii_isalpha(*line))
        first = 'A';
    return choice ? choice : ui_option_labelled(prompt, first, line);
}

/* Empty if any part names no option. */
static tailor_option_set choices_in(const tailor_prompt *prompt, const char *line)
{
    static const char *const SEPARATORS[] = {"", ";", ",", ";, "};
    g_autofree char *narrow = g_utf8_normalize(line, -1, G_NORMALIZE_ALL_COMPOSE);
    for (size_t i = 0; narrow && i < G_N_ELEMENTS(SEPARATORS); i++) {
        g_auto(GStrv) words = g_strsplit_set(narrow, SEPARATORS[i], -1);
        tailor_option_set set = 0;
        bool all = true;
        for (char **word = words; *word; word++) {
            int choice = choice_in(prompt, g_strstrip(*word));
            all &= choice || !**word;
            set |= tailor_option_bit(choice);
        }
        if (all)
            return set;
    }
    return 0;
}

static void print_help(const tailor_view *view)
{
    puts(_(
        "Type an option's label, or your own answer where there are no options, and press Enter."));
    puts(_("/repeat reads the question and the time left again."));
    if (tailor_settings_number(view->settings, "allow-skip") > 0)
        puts(_("/skip leaves this question unanswered."));
    if (view->questionnaire)
        puts(_("/back lets you change your last answer."));
    puts(_("/quit leaves, to go on later."));
    print_request(&view->prompt);
}

static tailor_status hear(tailor_sitting *sitting, char *line, tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    const tailor_prompt *prompt = &view->prompt;
    tailor_reply reply = {
        .code = is_command(prompt, line, "skip") ? TAILOR_OMITTED : TAILOR_ANSWERED,
        .choice = choice_in(prompt, line),
        .typed = line,
        .choices = prompt->kind == TAILOR_MULTIPLE ? choices_in(prompt, line) : 0};
    const char *objection = tailor_sitting_objection(sitting, &reply);
    if (strcmp(line, "?") == 0 || is_command(prompt, line, "help")) {
        print_help(view);
    } else if (is_command(prompt, line, "repeat")) {
        print_question(sitting);
        print_request(prompt);
    } else if (view->questionnaire && is_command(prompt, line, "back")) {
        if (view->can_correct)
            return tailor_sitting_correct(sitting, err);
        puts(UI_NO_WAY_BACK);
        print_request(prompt);
    } else if (is_command(prompt, line, "quit")) {
        puts(UI_SAVED);
        return TAILOR_DONE;
    } else if (objection) {
        puts(_(objection));
        print_request(prompt);
    } else {
        return tailor_sitting_reply(sitting, &reply, err);
    }
    return TAILOR_OK;
}

static tailor_status conclude(const tailor_sitting *sitting, tailor_error *err)
{
    (void)err;
    const tailor_view *view = tailor_sitting_view(sitting);
    printf("\n%s\n", ui_ending_title(view));
    if (ui_shows_score(view)) {
        g_autofree char *decision = ui_decision_text(view);
        if (decision)
            print_and_free(g_strdup_printf(_("Result: %s"), decision));
        for (int trait = 0; trait < view->outcome.dimensions; trait++) {
            g_autofree char *label = ui_score_label(&view->outcome, view->settings, trait);
            g_autofree char *score = ui_score_sentence(&view->outcome, view->settings, trait);
            if (score)
                print_and_free(g_strdup_printf("%s: %s", label, score));
        }
    }
    print_all(ui_closing_remarks(view, tailor_sitting_percent(sitting)));
    print_feedback(sitting);
    return TAILOR_OK;
}

tailor_status ui_sit_plain(tailor_sitting *sitting, bool show_estimate, tailor_error *err)
{
    bool attended = isatty(STDIN_FILENO);
    const ui_dialogue plain = {attended, greet, ask,      print_request,
                               lapse,    hear,  conclude, attended ? hold : NULL};
    return ui_dialogue_run(&plain, sitting, show_estimate, err);
}

tailor_status ui_print_questions(tailor_sitting *sitting, bool show_estimate, tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    tailor_status status = tailor_sitting_begin(sitting, err);
    while (status == TAILOR_OK && !view->finished) {
        print_and_free(
            g_strdup_printf("%s[%s]", view->prompt.number > 1 ? "\n" : "", view->prompt.id));
        ask(sitting, show_estimate);
        print_request(&view->prompt);
        status = tailor_sitting_reply(sitting, &(tailor_reply){.code = TAILOR_OMITTED}, err);
    }
    return status;
}
