// Reading and sampling the tables of a Measurement, between the four slices that are nearest to the viewer's
// direction.
#ifndef KERNELS_MATERIAL_MEASURED_TABLES_H
#define KERNELS_MATERIAL_MEASURED_TABLES_H

#include "kernels/material/tables.h"

// Between two neighbours on an axis, which are one at its end.
typedef struct {
    uint32_t below, above;
    float share;
} AxisPlace;

typedef struct {
    const float *values;
    uint32_t numbers[4];
    float weights[4];
} Slices;

KERNEL AxisPlace axis_place(const float *values, MeasuredAxis axis, float value) {
    const float *nodes = values + axis.first;
    uint32_t below = 0;
    for (uint32_t count = axis.count; count > 1; count -= count / 2) {
        below += nodes[below + count / 2] <= value ? count / 2 : 0;
    }
    const uint32_t above = below + 1 < axis.count ? below + 1 : below;
    const AxisPlace place = {below, above,
                             clamp((value - nodes[below]) / (nodes[above] - nodes[below]), 0, 1)};
    return place;
}

KERNEL AxisPlace even_place(uint32_t count, float position) {
    const float place = clamp(position, 0, ALMOST_ONE) * (float)(count - 1);
    const AxisPlace result = {(uint32_t)place, (uint32_t)place + 1, place - floorf(place)};
    return result;
}

KERNEL float slice_value(const float *slice, MeasuredTable table, Vec2 point) {
    const AxisPlace column = even_place(table.columns, point.x);
    const AxisPlace row = even_place(table.rows, point.y);
    const float *first = slice + (size_t)row.below * table.columns + column.below;
    const float *second = first + table.columns;
    return blend(blend(first[0], first[1], column.share), blend(second[0], second[1], column.share),
                 row.share);
}

// Of a table with `channel_count` slices for each direction.
KERNEL float channel_value(const Slices *slices, MeasuredTable table, uint32_t channel_count,
                           uint32_t channel, Vec2 point) {
    float sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const size_t slice = (size_t)slices->numbers[corner] * channel_count + channel;
        const float *values = slices->values + table.first + slice * table.columns * table.rows;
        sum += slices->weights[corner] > 0 ? slices->weights[corner] * slice_value(values, table, point) : 0;
    }
    return sum;
}

// ---- Distributions, whose integrals count a cell's side as 1 and end at 1

KERNEL uint32_t distribution_slice_size(MeasuredTable table) {
    return (2 * table.columns + 1) * table.rows;
}

KERNEL float slices_at(const Slices *slices, MeasuredTable table, uint32_t offset) {
    float sum = 0;
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        sum +=
            slices->weights[corner] *
            slices->values[table.first + slices->numbers[corner] * distribution_slice_size(table) + offset];
    }
    return sum;
}

// A line of a slice, which may lie between two rows.
typedef struct {
    const Slices *slices;
    MeasuredTable table;
    uint32_t start, stride; // of its values
    uint32_t integrals;     // where they start
    float share;            // of the next row
} TableLine;

KERNEL float line_at(const TableLine *line, uint32_t offset) {
    const float own = slices_at(line->slices, line->table, offset);
    return line->share > 0
               ? blend(own, slices_at(line->slices, line->table, offset + line->table.columns), line->share)
               : own;
}

KERNEL float line_value(const TableLine *line, uint32_t node) {
    return line_at(line, line->start + node * line->stride);
}

// Its values are the rows' totals.
KERNEL TableLine line_down(const Slices *slices, MeasuredTable table) {
    const uint32_t size = table.columns * table.rows;
    const TableLine line = {slices, table, size + table.columns - 1, table.columns, 2 * size, 0};
    return line;
}

KERNEL TableLine line_across(const Slices *slices, MeasuredTable table, AxisPlace row) {
    const uint32_t start = row.below * table.columns;
    const TableLine line = {slices, table, start, 1, start + table.columns * table.rows, row.share};
    return line;
}

KERNEL float line_integral(const TableLine *line, AxisPlace place) {
    const float mean = blend(line_value(line, place.below), line_value(line, place.above), place.share / 2);
    return line_at(line, line->integrals + place.below) + mean * place.share;
}

// Where the integral reaches this share of the whole.
KERNEL AxisPlace line_invert(const TableLine *line, uint32_t node_count, float share) {
    const float goal = share * line_at(line, line->integrals + node_count - 1);
    uint32_t below = 0;
    for (uint32_t count = node_count - 1; count > 1; count -= count / 2) {
        below += line_at(line, line->integrals + below + count / 2) <= goal ? count / 2 : 0;
    }
    const float rest = goal - line_at(line, line->integrals + below);
    const float first = line_value(line, below);
    const float root = safe_sqrt(square(first) + 2 * (line_value(line, below + 1) - first) * rest);
    const AxisPlace place = {below, below + 1, clamp(2 * rest / (first + root), 0, 1)};
    return place;
}

KERNEL Vec2 table_warp(const Slices *slices, MeasuredTable table, Vec2 sample) {
    const TableLine down = line_down(slices, table);
    const AxisPlace row = line_invert(&down, table.rows, sample.y);
    const TableLine across = line_across(slices, table, row);
    const AxisPlace column = line_invert(&across, table.columns, sample.x);
    return make_vec2(((float)column.below + column.share) / (float)(table.columns - 1),
                     ((float)row.below + row.share) / (float)(table.rows - 1));
}

// The sample that table_warp() takes to the point.
KERNEL Vec2 table_unwarp(const Slices *slices, MeasuredTable table, Vec2 point) {
    const AxisPlace row = even_place(table.rows, point.y);
    const TableLine down = line_down(slices, table);
    const TableLine across = line_across(slices, table, row);
    const float whole = line_at(&across, across.integrals + table.columns - 1);
    return make_vec2(clamp(line_integral(&across, even_place(table.columns, point.x)) / whole, 0, 1),
                     line_integral(&down, row));
}

KERNEL float table_density(const Slices *slices, MeasuredTable table, Vec2 point) {
    const TableLine across = line_across(slices, table, even_place(table.rows, point.y));
    const AxisPlace column = even_place(table.columns, point.x);
    return blend(line_value(&across, column.below), line_value(&across, column.above), column.share) *
           (float)((table.columns - 1) * (table.rows - 1));
}

#endif
