// The material "hair". Its colour is the first that it has of an absorption, a reflectance and pigments.
#include "import/pbrt/colors.h"
#include "import/pbrt/materials.h"

static const float MOST_PIGMENT = 1e3F;

Material read_hair(Parser *parser) {
    Material material = material_default(MATERIAL_HAIR);
    Fibre *fibre = &material.fibre;
    const char *color_name = either_name(parser, "color", "reflectance");
    const bool has_pheomelanin = find_parameter(parser, "pheomelanin");
    const bool has_pigment = find_parameter(parser, "eumelanin") || has_pheomelanin;
    const bool has_color = find_parameter(parser, color_name);
    const bool has_absorption = find_parameter(parser, "sigma_a");
    if (has_absorption + has_color + has_pigment > 1) {
        parser_warn(parser, parser->place, "hair colour",
                    "this hair has its colour in more than one way, and only \"%s\" counts",
                    has_absorption ? "sigma_a" : color_name);
    }
    if (has_absorption) {
        fibre->absorption = read_color_slot(parser, "sigma_a", splat(0), LARGEST_VALUE);
    } else if (has_color) {
        material.color = read_color_slot(parser, color_name, splat(0.5F), 1);
        material.is_given_by_color = true;
    } else {
        fibre->eumelanin = read_float_slot(parser, "eumelanin", has_pigment ? 0 : 1.3F, 0, MOST_PIGMENT);
        fibre->pheomelanin = read_float_slot(parser, "pheomelanin", 0, 0, MOST_PIGMENT);
    }
    material.index = read_index(parser, "eta", 1.55F);
    material.roughness.u = read_float_slot(parser, "beta_m", 0.3F, 0, 1);
    material.roughness.v = read_float_slot(parser, "beta_n", 0.3F, 0, 1);
    fibre->tilt = read_float_slot(parser, "alpha", 2, -360, 360);
    return material;
}
