/* Heat maps in SVG: a labelled matrix, or a surface as filled contours. */
#include "ui/report/render/svg.h"

#include <math.h>

/* From near white to blue for shares up to 1, and to orange for shares down to -1. */
static void close_shaded(GString *out, double share)
{
    static const double PALE[] = {246, 248, 251}, BLUE[] = {23, 74, 135}, ORANGE[] = {190, 88, 10};
    const double *full = share < 0 ? ORANGE : BLUE;
    g_string_append(out, "\" fill=\"#");
    for (int i = 0; i < 3; i++)
        g_string_append_printf(out, "%02x",
                               (unsigned)lround(PALE[i] + fabs(share) * (full[i] - PALE[i])));
    g_string_append(out, "\"/>");
}

static void put_box(GString *out, ui_point corner, ui_point opposite, double share)
{
    ui_svg_box(g_string_append(out, "<path d=\""), corner, opposite);
    close_shaded(out, share);
}

static void put_matrix_cell(const ui_svg *svg, const ui_scale *scale, ui_point corner,
                            ui_point size, double value)
{
    double share = value / scale->high;
    if (!(fabs(share) <= 1.01))
        return;
    put_box(svg->out, corner, (ui_point){corner.x + size.x - 1, corner.y + size.y - 1}, share);
    if (size.x >= 32)
        ui_svg_text(svg->out, (ui_point){corner.x + size.x / 2, corner.y + 13},
                    fabs(share) > 0.6 ? "class=\"light\" text-anchor=\"middle\""
                                      : "class=\"ink\" text-anchor=\"middle\"",
                    ui_scale_cell_label(scale, value).text, 12);
}

void ui_svg_matrix(const ui_svg *svg)
{
    const ui_grid *grid = &svg->chart->grid;
    ui_scale scale = ui_chart_grid_scale(svg->chart);
    ui_point size = {fmin((svg->right - svg->left) / (double)grid->columns, 90),
                     (svg->bottom - svg->top) / (double)grid->rows};
    for (size_t column = 0; grid->column_labels && column < grid->columns; column++)
        ui_svg_text(svg->out, (ui_point){svg->left + ((double)column + 0.5) * size.x, svg->top - 6},
                    "text-anchor=\"middle\"", grid->column_labels[column], (int)(size.x / 6));
    for (size_t row = 0; row < grid->rows; row++) {
        double y = svg->top + (double)row * size.y;
        if (grid->row_labels)
            ui_svg_text(svg->out, (ui_point){svg->left - 7, y + 13}, "text-anchor=\"end\"",
                        grid->row_labels[row], 24);
        for (size_t column = 0; column < grid->columns; column++)
            put_matrix_cell(svg, &scale, (ui_point){svg->left + (double)column * size.x, y}, size,
                            grid->values[row * grid->columns + column]);
    }
}

static ui_point place_node(const ui_svg *svg, double column, double row)
{
    const ui_grid *grid = &svg->chart->grid;
    return ui_svg_place(
        svg, grid->x_min + (grid->x_max - grid->x_min) * column / (double)(grid->columns - 1),
        grid->y_min + (grid->y_max - grid->y_min) * row / (double)(grid->rows - 1));
}

static const int CORNERS[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

/* Fills heights with how far the cell's corners lie above the level; returns how many do. */
static int heights_above(const ui_grid *grid, size_t column, size_t row, double level,
                         double heights[4])
{
    int above = 0;
    for (int i = 0; i < 4; i++) {
        size_t node =
            (row + (size_t)CORNERS[i][1]) * grid->columns + column + (size_t)CORNERS[i][0];
        heights[i] = grid->values[node] - level;
        above += heights[i] >= 0;
    }
    return isfinite(heights[0] + heights[1] + heights[2] + heights[3]) ? above : 0;
}

/* Walks round the cell, keeping its corners above the level and the crossings between them. */
static void put_part_of_cell(const ui_svg *svg, double column, double row, const double heights[4])
{
    char command = 'M';
    for (int i = 0; i < 4; i++) {
        const int *here = CORNERS[i], *next = CORNERS[(i + 1) % 4];
        double height = heights[i], next_height = heights[(i + 1) % 4];
        if (height >= 0) {
            ui_svg_step(svg->out, command, place_node(svg, column + here[0], row + here[1]));
            command = 'L';
        }
        if ((height >= 0) != (next_height >= 0)) {
            double share = height / (height - next_height);
            ui_svg_step(svg->out, command,
                        place_node(svg, column + here[0] + share * (next[0] - here[0]),
                                   row + here[1] + share * (next[1] - here[1])));
            command = 'L';
        }
    }
    g_string_append_c(svg->out, 'z');
}

/* The region at or above a level, with each run of whole cells as one box. */
static void put_region(const ui_svg *svg, double level)
{
    const ui_grid *grid = &svg->chart->grid;
    for (size_t row = 0; row + 1 < grid->rows; row++)
        for (size_t column = 0, run = 0; column < grid->columns; column++) {
            double heights[4];
            int above =
                column + 1 < grid->columns ? heights_above(grid, column, row, level, heights) : 0;
            if (above == 4)
                continue;
            if (column > run)
                ui_svg_box(svg->out, place_node(svg, (double)run, (double)row),
                           place_node(svg, (double)column, (double)row + 1));
            if (above > 0)
                put_part_of_cell(svg, (double)column, (double)row, heights);
            run = column + 1;
        }
}

/* The shade of the band that starts at a level. */
static double share_of_band(const ui_scale *scale, double level)
{
    return (level + scale->step / 2) / scale->high;
}

void ui_svg_surface(const ui_svg *svg)
{
    ui_scale scale = ui_chart_grid_scale(svg->chart);
    for (int i = 0; i + 1 < ui_scale_tick_count(&scale); i++) {
        g_string_append(svg->out, "<path d=\"");
        put_region(svg, ui_scale_tick(&scale, i));
        close_shaded(svg->out, share_of_band(&scale, ui_scale_tick(&scale, i)));
    }
}

void ui_svg_colour_bar(const ui_svg *svg)
{
    ui_scale scale = ui_chart_grid_scale(svg->chart);
    scale.start = svg->bottom;
    scale.end = svg->top;
    double x = svg->right + 8;
    int count = ui_scale_tick_count(&scale);
    for (int i = 0; i < count; i++) {
        double level = ui_scale_tick(&scale, i), y = ui_scale_place(&scale, level);
        if (i + 1 < count)
            put_box(svg->out, (ui_point){x, y},
                    (ui_point){x + 8, ui_scale_place(&scale, level + scale.step)},
                    share_of_band(&scale, level));
        if (i % 2 == 0)
            ui_svg_text(svg->out, (ui_point){x + 11, y + 4}, "", ui_scale_label(&scale, level).text,
                        8);
    }
}
