// The directives that define and choose materials.
#include "import/pbrt/material_definitions.h"

#include "import/pbrt/directives.h"
#include "import/pbrt/materials.h"
#include "import/pbrt/parameters.h"
#include "import/pbrt/state.h"

static const struct {
    const char *name;
    Material (*read)(Parser *parser);
    Version version; // that has it, if only one does
} MATERIALS[] = {
    {"diffuse", read_diffuse, VERSION_4},
    {"coateddiffuse", read_coated_diffuse, VERSION_4},
    {"coatedconductor", read_coated_conductor, VERSION_4},
    {"conductor", read_conductor, VERSION_4},
    {"dielectric", read_dielectric, VERSION_4},
    {"thindielectric", read_thin_dielectric, VERSION_4},
    {"diffusetransmission", read_diffuse_transmission, VERSION_4},
    {"measured", read_measured, VERSION_4},
    {"interface", read_interface, VERSION_4},
    {"", read_interface, VERSION_UNKNOWN},
    {"none", read_interface, VERSION_UNKNOWN},
    {"mix", read_mix, VERSION_UNKNOWN},
    {"hair", read_hair, VERSION_UNKNOWN},
    {"subsurface", read_subsurface, VERSION_UNKNOWN},
    {"matte", read_matte, VERSION_3},
    {"plastic", read_plastic, VERSION_3},
    {"uber", read_uber, VERSION_3},
    {"substrate", read_substrate, VERSION_3},
    {"metal", read_metal, VERSION_3},
    {"mirror", read_mirror, VERSION_3},
    {"glass", read_glass, VERSION_3},
    {"translucent", read_translucent, VERSION_3},
    {"disney", read_disney, VERSION_3},
    {"kdsubsurface", read_subsurface, VERSION_3},
    {"fourier", read_fourier, VERSION_3},
    {0},
};

// The definition's parameters stand in for the directive's while it is read.
static bool build(Parser *parser, MaterialDefinition *definition) {
    const ParameterList outer_parameters = parser->parameters;
    const Place outer_place = parser->place;
    parser->parameters = definition->parameters;
    parser->place = definition->place;

    Material material = MATERIALS[definition->type].read(parser);
    if (material.kind != MATERIAL_MIX && material.kind != MATERIAL_INTERFACE &&
        material.kind != MATERIAL_HAIR) {
        read_bump(parser, &material);
    }
    warn_of_unused_parameters(parser);
    ignore_all_parameters(parser);

    parser->parameters = outer_parameters;
    parser->place = outer_place;
    definition->material = (uint32_t)parser->scene->materials.count;
    return parser_is_sound(parser) && ARRAY_PUSH(&parser->scene->materials, material, &parser->error);
}

static bool copy_parameters(ParameterList *list, const ParameterList *source, bool only_unused,
                            Error *error) {
    for (size_t index = 0; index < source->all.count; index++) {
        const Parameter parameter = source->all.items[index];
        if (!(only_unused && parameter.is_used) && !parameter_list_append(list, source, parameter, error)) {
            return false;
        }
    }
    return true;
}

// Takes over `parameters`, and gives the definition's number or NONE. pbrt-v3 may define a texture again
// later, so its materials are built at once.
static uint32_t add_definition(Parser *parser, int type, ParameterList *parameters) {
    const MaterialDefinition definition = {type, parser->place, *parameters, NONE};
    const uint32_t number = (uint32_t)parser->material_definitions.count;
    if (!parser_is_sound(parser) || !ARRAY_PUSH(&parser->material_definitions, definition, &parser->error)) {
        parameter_list_free(parameters);
        return NONE;
    }
    return parser->version != VERSION_3 || build(parser, &parser->material_definitions.items[number]) ? number
                                                                                                      : NONE;
}

static uint32_t define_from_parameters(Parser *parser, int type) {
    if (type < 0 || !notice_version(parser, MATERIALS[type].version)) {
        return NONE;
    }
    ParameterList parameters = {0};
    copy_parameters(&parameters, &parser->parameters, false, &parser->error);
    ignore_all_parameters(parser);
    return add_definition(parser, type, &parameters);
}

static uint32_t add_nameless(Parser *parser, uint32_t definition) {
    return definition == NONE
               ? NONE
               : symbols_add(&parser->materials, NULL, parser->place, definition, &parser->error);
}

// The row of MATERIALS, or -1.
static int choose_type(Parser *parser, const char *name, Place place) {
    const NameTable types = NAME_TABLE(MATERIALS);
    const int type = table_find(types, name);
    if (type < 0 && excuse_unknown(parser, place, "material", name, table_nearest(types, name))) {
        return table_find(types, "matte");
    }
    return type;
}

bool directive_material(Parser *parser) {
    Argument name;
    const int type =
        parse_argument(parser, "a name in quotes", &name) ? choose_type(parser, name.text, name.place) : -1;
    if (type < 0 || !parse_parameters(parser, TARGET_MATERIAL)) {
        return false;
    }
    parser->state.material = add_nameless(parser, define_from_parameters(parser, type));
    return parser->state.material != NONE;
}

bool directive_make_named_material(Parser *parser) {
    Argument name;
    if (!parse_argument(parser, "a material's name in quotes", &name) ||
        !parse_parameters(parser, TARGET_MATERIAL)) {
        return false;
    }
    const char *type = read_string(parser, "type", NULL);
    if (!type) {
        return REFUSE(parser, parser->place, "MakeNamedMaterial needs a \"string type\"");
    }
    const uint32_t definition =
        define_from_parameters(parser, choose_type(parser, type, parameter_place(parser, "type")));
    return definition != NONE && define_name(parser, &parser->materials, &name, definition) != NONE;
}

bool directive_named_material(Parser *parser) {
    Argument name;
    if (!parse_argument(parser, "a material's name in quotes", &name)) {
        return false;
    }
    parser->state.material = symbols_mention(&parser->materials, name.text, name.place, &parser->error);
    return parser->state.material != NONE;
}

static uint32_t default_material(Parser *parser) {
    if (parser->default_material == NONE) {
        const int type =
            table_find(NAME_TABLE(MATERIALS), parser->version == VERSION_3 ? "matte" : "diffuse");
        parser->default_material = add_nameless(parser, add_definition(parser, type, &(ParameterList){0}));
    }
    return parser->default_material;
}

static bool has_unused_parameters(const ParameterList *list) {
    for (size_t index = 0; index < list->all.count; index++) {
        if (!list->all.items[index].is_used) {
            return true;
        }
    }
    return false;
}

uint32_t material_for_shape(Parser *parser) {
    const uint32_t symbol =
        parser->state.material != NONE ? parser->state.material : default_material(parser);
    const uint32_t number = symbols_definition(&parser->materials, symbol);
    if (parser->version != VERSION_3 || number == NONE || !has_unused_parameters(&parser->parameters)) {
        return symbol;
    }
    const MaterialDefinition *base = &parser->material_definitions.items[number];
    ParameterList parameters = {0};
    if (copy_parameters(&parameters, &base->parameters, false, &parser->error)) {
        copy_parameters(&parameters, &parser->parameters, true, &parser->error);
    }
    ignore_all_parameters(parser);
    return add_nameless(parser, add_definition(parser, base->type, &parameters));
}

static bool replace_unknown_materials(Parser *parser) {
    Symbols *materials = &parser->materials;
    for (size_t index = 0; index < materials->all.count && parser_is_sound(parser); index++) {
        if (materials->all.items[index].definition == NONE) {
            const uint32_t definition = symbols_definition(materials, default_material(parser));
            materials->all.items[index].definition = definition;
        }
    }
    return parser_is_sound(parser);
}

// Mixes come last, so that their parts are earlier in the scene.
bool build_materials(Parser *parser) {
    if (!replace_unknown_materials(parser)) {
        return false;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t index = 0; index < parser->material_definitions.count; index++) {
            MaterialDefinition *definition = &parser->material_definitions.items[index];
            const bool is_due = pass == 1 || MATERIALS[definition->type].read != read_mix;
            if (is_due && definition->material == NONE && !build(parser, definition)) {
                return false;
            }
        }
    }
    return true;
}
