// Reads parameters that are colours, spectra or textures.
#include "import/pbrt/colors.h"

#include "import/pbrt/named_spectra.h"
#include "import/pbrt/spectrum_parameters.h"
#include "import/pbrt/textures.h"

static Vec3 at_unit_luminance(Vec3 color) {
    const float brightness = luminance(color);
    return brightness > 1e-30F ? scaled(color, 1 / brightness) : splat(0);
}

Vec3 named_metal_color(const char *name) {
    return NAMED_SPECTRA[table_find(NAME_TABLE(NAMED_SPECTRA), name)].numbers;
}

static Vec3 sampled_color(const Parser *parser, const WrittenSpectrum *written, ColorUse use) {
    PbrtSpectrum spectrum = written->spectrum;
    if (use == USE_INDEX) {
        spectrum.keeps_ends = true;
        return splat(spectrum_at(spectrum, 550));
    }
    if (parser->version == VERSION_3 || use == USE_LIGHT_AS_WRITTEN) {
        return spectrum_as_light(spectrum);
    }
    return use == USE_LIGHT ? at_unit_luminance(spectrum_as_light(spectrum)) : spectrum_as_surface(spectrum);
}

// pbrt-v3 gives a temperature and a factor; v4 gives only the temperature.
static Vec3 blackbody_parameter_color(Parser *parser, const Parameter *parameter, ColorUse use) {
    const float *values = parameter_floats(&parser->parameters, parameter);
    const Vec3 color = blackbody_color(values[0]);
    const bool is_hue_only = use == USE_LIGHT && parser->version != VERSION_3;
    return scaled(is_hue_only ? at_unit_luminance(color) : color, parameter->count == 2 ? values[1] : 1);
}

static Vec3 plain_color(Parser *parser, const Parameter *parameter) {
    const ParameterList *list = &parser->parameters;
    if (parameter_is_text(parameter) || parameter->type == TYPE_BOOL || parameter->has_non_finite) {
        refuse_parameter(parser, parameter, "a finite colour or a spectrum");
        return splat(0);
    }
    if (parameter->type != TYPE_XYZ && parameter->count == 1) {
        return splat(read_float(parser, parameter_name(list, parameter), 0));
    }
    if (parameter->type == TYPE_INTEGER || parameter->count != 3) {
        refuse_parameter(parser, parameter, "three numbers");
        return splat(0);
    }
    const float *values = parameter_floats(list, parameter);
    const Vec3 color = make_vec3(values[0], values[1], values[2]);
    return parameter->type == TYPE_XYZ ? color_from_xyz(color) : color_to_srgb(color, parameter->color_space);
}

static Vec3 written_color(Parser *parser, const Parameter *parameter, const WrittenSpectrum *written,
                          ColorUse use) {
    if (!parser_is_sound(parser)) {
        return splat(0);
    }
    if (written->metal) {
        return use == USE_LIGHT ? at_unit_luminance(written->metal->numbers) : written->metal->numbers;
    }
    if (parameter->type == TYPE_BLACKBODY) {
        return blackbody_parameter_color(parser, parameter, use);
    }
    return written->spectrum.pairs ? sampled_color(parser, written, use) : plain_color(parser, parameter);
}

static float limited(float value, float high) {
    return value > 0 ? minimum(value, high) : 0;
}

static Vec3 repaired_color(Parser *parser, const char *name, Vec3 color, float high) {
    const Vec3 repaired = make_vec3(limited(color.x, high), limited(color.y, high), limited(color.z, high));
    const float rounding = 1e-4F;
    if (largest_component(negated(color)) > rounding) {
        parser_warn(parser, parameter_place(parser, name), "negative colour",
                    "\"%s\" has a negative part in sRGB, which is taken as 0", name);
    } else if (!(largest_component(subtract(color, repaired)) < rounding)) {
        warn_of_repair(parser, name, 0, high);
    }
    return repaired;
}

Shade read_shade(Parser *parser, const char *name, Vec3 fallback, float high, ColorUse use) {
    const Parameter *parameter = find_parameter(parser, name);
    if (!parameter) {
        return (Shade){fallback, NO_SPECTRUM};
    }
    WrittenSpectrum written = read_written_spectrum(parser, parameter);
    const Vec3 color = written_color(parser, parameter, &written, use);
    const bool is_kept = written.spectrum.pairs && parser->version != VERSION_3;
    Warnings *usual = warn_only_in_rgb(parser, is_kept);
    Shade shade = {repaired_color(parser, name, color, high), NO_SPECTRUM};
    parser->warnings = usual;
    if (is_kept) {
        shade.spectrum = keep_color_spectrum(parser, name, written.spectrum, use, shade.color, high);
    }
    written_spectrum_free(&written);
    return shade;
}

Vec3 read_color(Parser *parser, const char *name, Vec3 fallback, float high) {
    return read_shade(parser, name, fallback, high, USE_SURFACE).color;
}

uint32_t read_index_spectrum(Parser *parser, const char *name) {
    const Parameter *parameter = find_parameter(parser, name);
    if (!parameter || parser->version == VERSION_3) {
        return NO_SPECTRUM;
    }
    WrittenSpectrum written = read_written_spectrum(parser, parameter);
    const uint32_t spectrum =
        written.spectrum.pairs ? keep_index_spectrum(parser, written.spectrum) : NO_SPECTRUM;
    written_spectrum_free(&written);
    return spectrum;
}

float read_index(Parser *parser, const char *name, float fallback) {
    const float lowest = 0.01F;
    const float highest = 100;
    const Parameter *parameter = find_parameter(parser, name);
    if (!parameter) {
        return fallback;
    }
    WrittenSpectrum written = read_written_spectrum(parser, parameter);
    const Vec3 index = parameter->type == TYPE_TEXTURE
                           ? read_color_slot(parser, name, splat(fallback), highest).value
                           : written_color(parser, parameter, &written, USE_INDEX);
    written_spectrum_free(&written);
    if (parameter->type == TYPE_TEXTURE && read_color_slot(parser, name, splat(0), highest).texture != NONE) {
        parser_warn(parser, parameter->place, "textured index",
                    "an index of refraction cannot vary; it is %g", fallback);
        return fallback;
    }
    if (!(index.y >= lowest && index.y <= highest)) {
        parser_warn(parser, parameter->place, "index", "an index of refraction of %g is taken as 1", index.y);
        return 1;
    }
    return index.y;
}

// A float texture serves as a grey colour, but a colour does not say which number is meant.
static ColorSlot named_texture(Parser *parser, const char *parameter_name, bool is_color, Vec3 fallback) {
    const char *name = read_string(parser, parameter_name, "");
    const uint32_t color = symbols_look_up(&parser->color_textures, name);
    const uint32_t definition =
        is_color && color != NONE ? color : symbols_look_up(&parser->float_textures, name);
    if (definition != NONE) {
        return parser->texture_values.items[definition];
    }
    const Place place = parameter_place(parser, parameter_name);
    if (color != NONE && parser->version != VERSION_3) {
        parser_refuse(parser, place, "\"%s\" needs a float texture, but \"%s\" is a spectrum texture",
                      parameter_name, name);
    }
    const Symbols *symbols = is_color ? &parser->color_textures : &parser->float_textures;
    excuse_unknown(parser, place, symbols->noun, name, symbols_nearest(symbols, name));
    return constant_color(fallback);
}

static ColorSlot slot_of_shade(Parser *parser, Shade shade) {
    if (shade.spectrum == NO_SPECTRUM) {
        return constant_color(shade.color);
    }
    Texture texture = texture_default(TEXTURE_SPECTRUM);
    texture.inputs[0].value = shade.color;
    texture.spectrum = shade.spectrum;
    return add_texture(parser, &texture);
}

ColorSlot read_color_slot(Parser *parser, const char *name, Vec3 fallback, float high) {
    const Parameter *parameter = find_parameter(parser, name);
    if (!parameter || parameter->type != TYPE_TEXTURE) {
        return slot_of_shade(parser, read_shade(parser, name, fallback, high, USE_SURFACE));
    }
    ColorSlot slot = named_texture(parser, name, true, fallback);
    slot.value =
        minimum_each(maximum_each(slot.value, splat(0)), splat(slot.texture == NONE ? high : LARGEST_VALUE));
    return slot;
}

FloatSlot read_float_slot(Parser *parser, const char *name, float fallback, float low, float high) {
    const Parameter *parameter = find_parameter(parser, name);
    if (!parameter || parameter->type != TYPE_TEXTURE) {
        return constant_float(read_clamped(parser, name, fallback, low, high));
    }
    const ColorSlot slot = named_texture(parser, name, false, splat(fallback));
    return (FloatSlot){slot.texture == NONE ? clamp(slot.value.x, low, high) : slot.value.x, slot.texture};
}
