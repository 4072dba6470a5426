// Points on rectangles and triangles: uniform by solid angle from nearby, and by area from afar, where the
// two differ too little to pay for the arithmetic.
#ifndef KERNELS_LIGHT_PANEL_H
#define KERNELS_LIGHT_PANEL_H

#include "kernels/light/tables.h"
#include "kernels/math/warp.h"

// A panel is near within this many diagonals of its middle, squared.
#define PANEL_NEAR_SQUARED 1.0F
// Below this solid angle, or this height in diagonals, the spherical formulas lose their digits.
#define PANEL_LEAST_SOLID_ANGLE 0.01F
#define PANEL_LEAST_HEIGHT 1e-4F

// `offset` is from the receiver to the panel's corner, here and below.
KERNEL Flag panel_is_near(const Panel *panel, Vec3 offset) {
    const Vec3 middle = add_scaled(offset, add(panel->along_x, panel->along_y), 0.5F);
    const float diagonal_squared = square(panel->width) + square(panel->height);
    return length_squared(middle) < PANEL_NEAR_SQUARED * diagonal_squared &&
           square(dot(offset, panel->normal)) > square(PANEL_LEAST_HEIGHT) * diagonal_squared;
}

// The x and y of a point of the panel's plane, given from the corner.
KERNEL Vec2 panel_coordinates(const Panel *panel, Vec3 point) {
    const Vec3 across_y = cross(panel->along_y, panel->normal);
    const Vec3 across_x = cross(panel->along_x, panel->normal);
    return make_vec2(dot(point, across_y) / dot(panel->along_x, across_y),
                     dot(point, across_x) / dot(panel->along_y, across_x));
}

// A rectangle from the foot of the receiver on its plane, in units of the receiver's height.
typedef struct {
    float left, right, bottom, top;
    float left_angle; // the signed solid angle between x = 0 and x = left
    float solid_angle;
} SphericalRectangle;

// The rectangle from (0, 0) to (x, y) has the solid angle atan(x y / sqrt(1 + x^2 + y^2)). This is the
// difference of two of them, as the argument of one complex product.
KERNEL float strip_solid_angle(float x, float bottom, float top) {
    const float to_bottom = sqrtf(1 + square(x) + square(bottom));
    const float to_top = sqrtf(1 + square(x) + square(top));
    return evr_atan2f(x * (top * to_bottom - bottom * to_top), to_bottom * to_top + square(x) * bottom * top);
}

KERNEL SphericalRectangle spherical_rectangle(const Panel *panel, Vec3 offset) {
    const float scale = 1 / fabsf(dot(offset, panel->normal));
    SphericalRectangle view;
    view.left = dot(offset, panel->along_x) / panel->width * scale;
    view.right = view.left + panel->width * scale;
    view.bottom = dot(offset, panel->along_y) / panel->height * scale;
    view.top = view.bottom + panel->height * scale;
    view.left_angle = strip_solid_angle(view.left, view.bottom, view.top);
    view.solid_angle = strip_solid_angle(view.right, view.bottom, view.top) - view.left_angle;
    return view;
}

// Urena, Fajardo and King 2013, "An Area-Preserving Parametrization for Spherical Rectangles".
KERNEL Vec2 spherical_rectangle_sample(const SphericalRectangle *view, Vec2 sample) {
    float sine;
    float cosine;
    evr_sincospif((view->left_angle + sample.x * view->solid_angle) * INVERSE_PI, &sine, &cosine);
    const float bottom_cosine = 1 / sqrtf(1 + square(view->bottom));
    const float gap = view->top / sqrtf(1 + square(view->top)) - view->bottom * bottom_cosine * cosine;
    const float x =
        clamp(sine / safe_sqrt(square(gap) - square(bottom_cosine * sine)), view->left, view->right);

    const float to_line = 1 + square(x);
    const float rise = blend(view->bottom / sqrtf(to_line + square(view->bottom)),
                             view->top / sqrtf(to_line + square(view->top)), sample.y);
    const float y = clamp(rise * sqrtf(to_line / maximum(1 - square(rise), 0)), view->bottom, view->top);
    return make_vec2((x - view->left) / (view->right - view->left),
                     (y - view->bottom) / (view->top - view->bottom));
}

typedef struct {
    Vec3 a, b, c; // unit vectors to the corners
    float volume; // |det(a, b, c)|
    float solid_angle;
} SphericalTriangle;

// Van Oosterom and Strackee 1983, "The Solid Angle of a Plane Triangle".
KERNEL SphericalTriangle spherical_triangle(const Panel *panel, Vec3 offset) {
    const Vec3 to_b = add(offset, panel->along_x);
    const Vec3 to_c = add(offset, panel->along_y);
    const Vec3 scales = make_vec3(1 / length(offset), 1 / length(to_b), 1 / length(to_c));
    SphericalTriangle view;
    view.a = scaled(offset, scales.x);
    view.b = scaled(to_b, scales.y);
    view.c = scaled(to_c, scales.z);
    view.volume = fabsf(dot(offset, panel->normal)) * scales.x * (2 * panel->area * scales.y * scales.z);
    view.solid_angle =
        2 * evr_atan2f(view.volume, 1 + dot(view.a, view.b) + dot(view.c, add(view.a, view.b)));
    return view;
}

// A direction, by Arvo's map in the form of Peters 2021, "BRDF Importance Sampling for Polygonal Lights".
KERNEL Vec3 spherical_triangle_sample(const SphericalTriangle *view, Vec2 sample) {
    float sine;
    float cosine;
    evr_sincospif(0.5F * INVERSE_PI * sample.x * view->solid_angle, &sine, &cosine);
    const float of_a = view->volume * cosine - dot(view->c, add(view->a, view->b)) * sine;
    const Vec3 halfway = add_scaled(scaled(view->a, of_a), view->c, (1 + dot(view->a, view->b)) * sine);
    const Vec3 end =
        add_scaled(negated(view->a), halfway, 2 * dot(view->a, halfway) / length_squared(halfway));

    const float end_cosine = dot(view->b, end);
    const float along = blend(1, end_cosine, sample.y);
    const float across = safe_sqrt(sample.y * (1 + along) / (1 + end_cosine));
    return add_scaled(scaled(view->b, along - across * end_cosine), end, across);
}

typedef struct {
    Vec2 coordinates;
    float solid_angle; // over which it is uniform, or 0 if it is uniform by area
} PanelPoint;

KERNEL float usable_solid_angle(float solid_angle) {
    return solid_angle > PANEL_LEAST_SOLID_ANGLE ? solid_angle : 0;
}

// `is_near` is what panel_is_near() says, here and below.
KERNEL PanelPoint rectangle_sample(const Panel *panel, Vec3 offset, bool is_near, Vec2 sample) {
    PanelPoint point = {sample, 0};
    if (is_near) {
        const SphericalRectangle view = spherical_rectangle(panel, offset);
        point.solid_angle = usable_solid_angle(view.solid_angle);
        point.coordinates = point.solid_angle > 0 ? spherical_rectangle_sample(&view, sample) : sample;
    }
    return point;
}

KERNEL PanelPoint triangle_sample(const Panel *panel, Vec3 offset, bool is_near, Vec2 sample) {
    PanelPoint point = {warp_triangle(sample), 0};
    if (!is_near) {
        return point;
    }
    const SphericalTriangle view = spherical_triangle(panel, offset);
    point.solid_angle = usable_solid_angle(view.solid_angle);
    if (point.solid_angle > 0) {
        const Vec3 direction = spherical_triangle_sample(&view, sample);
        const float distance = dot(offset, panel->normal) / dot(direction, panel->normal);
        const Vec2 found = panel_coordinates(panel, add_scaled(negated(offset), direction, distance));
        point.coordinates.x = clamp(found.x, 0, 1);
        point.coordinates.y = clamp(found.y, 0, 1 - point.coordinates.x);
    }
    return point;
}

// The PanelPoint.solid_angle of the two functions above.
KERNEL float panel_solid_angle(const Panel *panel, bool is_rectangle, Vec3 offset) {
    if (!panel_is_near(panel, offset)) {
        return 0;
    }
    return usable_solid_angle(is_rectangle ? spherical_rectangle(panel, offset).solid_angle
                                           : spherical_triangle(panel, offset).solid_angle);
}

KERNEL Vec3 panel_point(const Panel *panel, Vec3 corner, Vec2 coordinates) {
    return add_scaled(add_scaled(corner, panel->along_x, coordinates.x), panel->along_y, coordinates.y);
}

// By solid angle, for a point at this distance whose normal has this cosine with the line of sight.
KERNEL float panel_density(const Panel *panel, float solid_angle, float distance_squared, float cosine) {
    return solid_angle > 0 ? 1 / solid_angle : distance_squared / (panel->area * fabsf(cosine));
}

#endif
