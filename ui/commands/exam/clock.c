#include "itembank/roster/schedule.h"
#include "ui/commands/exam/storing.h"
#include "ui/screens/wording.h"

static const ui_option OPTIONS[] = {
    {"opens", UI_TEXT, "TIME", .help = "nobody can begin before this; none takes it away"},
    {"closes", UI_TEXT, "TIME", .help = "every test ends at this time; none takes it away"},
    {"pause", UI_SWITCH, .help = "stop the clocks, and take no answers"},
    {"resume", UI_SWITCH, .help = "go on after a pause"},
    {"add-minutes", UI_NUMBER, "N", "give more time, also where it has just run out",
     .highest = 100000},
    {0},
};

/* ISO 8601, in which the date, the seconds, the zone or the whole time of day may be left out. */
static GDateTime *parse_time(const char *text, const char *whole_day)
{
    g_autoptr(GRegex) form = g_regex_new(
        "^(\\d{4}-\\d\\d-\\d\\d)?(?:[ T]?(\\d\\d?)(:\\d\\d)(:\\d\\d)?(Z|[-+][\\d:]+)?)?$", 0, 0,
        NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!*text || !g_utf8_validate(text, -1, NULL) || !g_regex_match(form, text, 0, &match))
        return NULL;
    g_autofree char *date = g_match_info_expand_references(match, "\\1", NULL);
    g_autofree char *hour = g_match_info_expand_references(match, "\\2", NULL);
    g_autofree char *seconds = g_match_info_expand_references(match, "\\4", NULL);
    g_autofree char *rest =
        g_match_info_expand_references(match, *seconds ? "\\2\\3\\4\\5" : "\\2\\3:00\\5", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *today = g_date_time_format(now, "%F");
    g_autofree char *full = g_strconcat(*date ? date : today, strlen(hour) == 1 ? "T0" : "T",
                                        *hour ? rest : whole_day, NULL);
    return g_date_time_new_from_iso8601(full, g_date_time_get_timezone(now));
}

static tailor_status read_time(const ui_arguments *arguments, const char *option,
                               const char *whole_day, int64_t *out, tailor_error *err)
{
    const char *text = ui_get_text(arguments, option);
    *out = text ? 0 : TAILOR_TIME_UNCHANGED;
    if (!text || strcmp(text, "none") == 0)
        return TAILOR_OK;
    g_autoptr(GDateTime) time =
        strcmp(text, "now") == 0 ? g_date_time_new_now_local() : parse_time(text, whole_day);
    if (!time || g_date_time_to_unix(time) <= 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--%s: '%s' is not a time; write 14:30 for today, or 2027-03-01 14:30, "
                           "2027-03-01, now or none",
                           option, text);
    *out = 1000 * g_date_time_to_unix(time);
    return TAILOR_OK;
}

static tailor_status set_times(const ui_arguments *arguments, tailor_exam *exam, tailor_error *err)
{
    int64_t opens, closes;
    tailor_status status = read_time(arguments, "opens", "00:00:00", &opens, err);
    if (status == TAILOR_OK)
        status = read_time(arguments, "closes", "23:59:59", &closes, err);
    /* 2:30 for 14:30 would end everybody's test at once. */
    if (status == TAILOR_OK && closes > 0 && closes < g_get_real_time() / 1000 &&
        strcmp(ui_get_text(arguments, "closes"), "now") != 0) {
        g_autofree char *when = tailor_local_time_text(closes);
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--closes: %s has passed; to end every test, write --closes now", when);
    }
    return status == TAILOR_OK ? tailor_exam_set_times(exam, opens, closes, err) : status;
}

static void add_time(ui_report *report, const char *key, const char *label, int64_t moment)
{
    g_autofree char *universal = ui_moment_text(moment), *local = tailor_local_time_text(moment);
    ui_report_field(report, key, NULL, ui_text(universal));
    ui_report_field(report, NULL, label, ui_text(local ? local : "not set"));
}

static tailor_status keep_time(const ui_arguments *arguments, tailor_exam *exam, tailor_error *err)
{
    const char *examinee = ui_operand(arguments, 1);
    bool pause = ui_given(arguments, "pause"), resume = ui_given(arguments, "resume");
    double minutes = ui_get_number(arguments, "add-minutes");
    size_t changed = 0;
    tailor_time_given given = {0};
    tailor_schedule schedule;
    tailor_status status = TAILOR_OK;
    if (ui_given(arguments, "opens") || ui_given(arguments, "closes"))
        status = set_times(arguments, exam, err);
    if (status == TAILOR_OK && minutes > 0)
        status = tailor_exam_give_time(exam, examinee, minutes, &given, err);
    if (status == TAILOR_OK && (pause || resume))
        status = tailor_exam_pause(exam, examinee, pause, &changed, err);
    if (status == TAILOR_OK)
        status = tailor_exam_schedule(exam, &schedule, err);
    if (status != TAILOR_OK)
        return status;
    ui_report *report = ui_report_new("The clock");
    add_time(report, "opens_at", "Opens", schedule.opens_at);
    add_time(report, "closes_at", "Closes", schedule.closes_at);
    ui_report_field(report, "paused", "Room paused", ui_boolean(schedule.paused));
    if (pause || resume)
        ui_report_field(report, "sessions", pause ? "Tests paused" : "Tests resumed",
                        ui_count(changed));
    if (minutes > 0) {
        ui_report_field(report, "extended", "Tests given more time", ui_count(given.extended));
        ui_report_field(report, "reopened", "Of which reopened", ui_count(given.reopened));
    }
    ui_report_print(report, arguments);
    return TAILOR_OK;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    bool times = ui_given(arguments, "opens") || ui_given(arguments, "closes");
    bool pause = ui_given(arguments, "pause"), resume = ui_given(arguments, "resume");
    bool acts = pause || resume || ui_given(arguments, "add-minutes");
    if (pause && resume)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "give either --pause or --resume");
    if (ui_operand(arguments, 1) && (times || !acts))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "one examinee can have --pause, --resume or --add-minutes; opening and "
                           "closing times are everybody's");
    return ui_with_exam(arguments, times || acts ? TAILOR_EXAM_WRITE : TAILOR_EXAM_READ, keep_time,
                        err);
}

const ui_command command_exam_clock = {
    .name = "exam clock",
    .topic = UI_TOPIC_DELIVERY,
    .operands = "EXAM [EXAMINEE]",
    .summary = "set opening and closing times, pause, or add time",
    .description =
        "Shows or sets when the test can be taken. A TIME is 14:30 for today, 2027-03-01 14:30, a "
        "date alone for that whole day, or now, in this computer's time zone.\n"
        "Pausing and adding time act on the whole room, unless an examinee is named. `tailor "
        "watch` has keys for both.",
    .examples =
        (const ui_example[]){
            {"tailor exam clock exam.db --opens 9:00 --closes 10:30", "this morning only"},
            {"tailor exam clock exam.db --pause", "for a fire drill"},
            {"tailor exam clock exam.db ada --add-minutes 10", "even if her time has run out"},
            {0}},
    .options = OPTIONS,
    .shared = UI_FORMAT,
    .run = run,
};
