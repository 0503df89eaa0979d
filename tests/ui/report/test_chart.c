/* Charts put data where it belongs, stay in their box, and survive any numbers and any text. */
#include "ui/report/render/svg.h"
#include "ui/report/report.h"
#include "ui/report/text.h"

#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

#define HOSTILE "<script>\"&\033[2J数学"

enum { MOST = 3000, KINDS = UI_ARROWS + 4 };

static char *drawn(ui_chart *chart, int width, int height)
{
    g_auto(GStrv) lines = ui_chart_lines(chart, width, height);
    ui_chart_free(chart);
    return g_strjoinv("\n", lines);
}

static void a_histogram_has_its_heights(void **state)
{
    (void)state;
    ui_chart *chart = ui_chart_new(NULL, NULL, NULL);
    ui_chart_add(chart, &(ui_series){UI_HISTOGRAM, .count = 3, .y = (double[]){4, 1.5, 2}});
    g_autofree char *picture = drawn(chart, 14, 6);
    assert_string_equal(picture, "4┤████\n"
                                 " │████\n"
                                 "2┤████▄▄▄▄████\n"
                                 "0┤████████████\n"
                                 " └──┬───┬───┬─\n"
                                 "    1   2   3");
}

static void named_bars_are_in_proportion(void **state)
{
    (void)state;
    ui_chart *chart = ui_chart_new(NULL, NULL, NULL);
    ui_chart_categories(chart, (const char *[]){"se", "length"}, 2);
    ui_chart_percent(chart, UI_Y);
    ui_chart_add(chart, &(ui_series){UI_BARS, .count = 2, .y = (double[]){0.8, 0.2}});
    g_autofree char *picture = drawn(chart, 23, 2);
    assert_string_equal(picture, "se     ████████ 80.0%\n"
                                 "length ██ 20.0%");
}

static void svg_places_points_in_proportion(void **state)
{
    (void)state;
    ui_chart *chart = ui_chart_new(NULL, NULL, NULL);
    ui_chart_add(chart, &(ui_series){UI_LINE, .count = 3, .x = (double[]){0, 1, 4},
                                     .y = (double[]){0, 10, 5}});
    g_autoptr(GString) svg = g_string_new(NULL);
    ui_svg_chart(svg, chart, false);
    ui_chart_free(chart);
    /* The plot runs from 26 to 484 across, and from 276 up to 10. */
    assert_non_null(strstr(svg->str, "M26.0 276.0h0L140.5 10.0L484.0 143.0"));
}

static double awkward_number(GRand *random, int spread)
{
    static const double EXTREMES[] = {NAN, INFINITY, -INFINITY, 1e308, -1e308, 0, 1e-300, 1e12};
    if (spread == 0)
        return 7;
    if (spread == 1 && g_rand_int_range(random, 0, 4) == 0)
        return EXTREMES[g_rand_int_range(random, 0, G_N_ELEMENTS(EXTREMES))];
    return g_rand_double_range(random, -3, 3);
}

static void fill_at_random(ui_chart *chart, GRand *random, int kind)
{
    static const size_t COUNTS[] = {0, 1, 2, 9, 100, MOST};
    static double numbers[4][MOST];
    static const char *names[MOST];
    size_t count = COUNTS[g_rand_int_range(random, 0, G_N_ELEMENTS(COUNTS) - (kind != UI_POINTS))];
    for (int array = 0; array < 4; array++) {
        int spread = g_rand_int_range(random, 0, 3);
        for (size_t i = 0; i < MAX(count, 4); i++) {
            numbers[array][i] = awkward_number(random, spread);
            names[i] = HOSTILE;
        }
    }
    bool named_bars = kind == UI_ARROWS + 1, matrix = kind == UI_ARROWS + 2;
    size_t side = (size_t)sqrt((double)count);
    if (named_bars)
        ui_chart_categories(chart, names, count);
    if (kind > UI_ARROWS + 1)
        ui_chart_grid(chart, &(ui_grid){side, side, numbers[0], numbers[1][0], numbers[1][1], -1, 1,
                                        matrix ? names : NULL, matrix ? names : NULL});
    for (int i = 0; i < 2 && kind <= UI_ARROWS + 1; i++)
        ui_chart_add(chart, &(ui_series){named_bars ? UI_BARS : (ui_mark)kind, HOSTILE, count,
                                         named_bars ? NULL : numbers[0], numbers[1 + i], numbers[2],
                                         numbers[3], numbers[2], numbers[3], names, 0});
    ui_axis axis = (ui_axis)g_rand_int_range(random, 0, 2);
    ui_chart_reference(chart, axis, numbers[2][0], HOSTILE);
    if (g_rand_boolean(random))
        ui_chart_range(chart, axis, numbers[3][0], numbers[3][1]);
    if (g_rand_boolean(random))
        ui_chart_square(chart);
}

static void any_chart_stays_in_its_box(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 1500; trial++) {
        ui_chart *chart = ui_chart_new(HOSTILE, HOSTILE, HOSTILE);
        fill_at_random(chart, random, trial % KINDS);
        int width = g_rand_int_range(random, 0, 70), height = g_rand_int_range(random, 0, 20);
        g_auto(GStrv) lines = ui_chart_lines(chart, width, height);
        assert_int_equal(g_strv_length(lines), height);
        for (char **line = lines; *line; line++) {
            assert_in_range(ui_text_width(*line), 0, width);
            assert_null(strchr(*line, '\033'));
        }
        ui_chart_free(chart);
    }
}

static void any_chart_is_well_formed_svg(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 600; trial++) {
        ui_chart *chart = ui_chart_new(HOSTILE, HOSTILE, HOSTILE);
        fill_at_random(chart, random, trial % KINDS);
        g_autoptr(GString) svg = g_string_new(NULL);
        ui_svg_chart(svg, chart, trial % 2);
        g_autoptr(GMarkupParseContext) parser =
            g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
        assert_true(g_markup_parse_context_parse(parser, svg->str, -1, NULL));
        assert_true(g_markup_parse_context_end_parse(parser, NULL));
        assert_null(strstr(svg->str, "<script"));
        assert_null(strstr(svg->str, "nan"));
        assert_in_range(svg->len, 1, 200000);
        ui_chart_free(chart);
    }
}

static void outside_utf8_charts_are_ascii(void **state)
{
    (void)state;
    assert_non_null(setlocale(LC_CTYPE, "C"));
    for (ui_mark mark = UI_LINE; mark <= UI_ARROWS; mark++) {
        const double values[] = {1, 3, 2};
        ui_chart *chart = ui_chart_new(NULL, "x", "y");
        ui_chart_add(chart,
                     &(ui_series){mark, "name", 3, .y = values, .x_end = values, .y_end = values});
        ui_chart_reference(chart, UI_Y, 2, "cap");
        g_autofree char *picture = drawn(chart, 40, 12);
        assert_true(g_str_is_ascii(picture));
        assert_non_null(strstr(picture, "name"));
    }
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
}

int main(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_histogram_has_its_heights),
        cmocka_unit_test(named_bars_are_in_proportion),
        cmocka_unit_test(svg_places_points_in_proportion),
        cmocka_unit_test(any_chart_stays_in_its_box),
        cmocka_unit_test(any_chart_is_well_formed_svg),
        cmocka_unit_test(outside_utf8_charts_are_ascii),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
