// One function for each directive, called once its name has been read. Each returns whether reading may go
// on.
#ifndef IMPORT_PBRT_DIRECTIVES_H
#define IMPORT_PBRT_DIRECTIVES_H

#include "import/pbrt/parser.h"

// transforms.c
bool parse_identity(Parser *parser);
bool parse_translate(Parser *parser);
bool parse_scale(Parser *parser);
bool parse_rotate(Parser *parser);
bool parse_look_at(Parser *parser);
bool parse_transform(Parser *parser);
bool parse_concat_transform(Parser *parser);
bool parse_coordinate_system(Parser *parser);
bool parse_coord_sys_transform(Parser *parser);
bool parse_active_transform(Parser *parser);
bool parse_transform_times(Parser *parser);

// state.c
bool parse_world_begin(Parser *parser);
bool parse_world_end(Parser *parser);
bool parse_attribute_begin(Parser *parser);
bool parse_transform_begin(Parser *parser);
bool parse_scope_end(Parser *parser);
bool parse_attribute(Parser *parser);
bool parse_color_space(Parser *parser);
bool parse_reverse_orientation(Parser *parser);
bool parse_object_begin(Parser *parser);
bool parse_object_end(Parser *parser);
bool parse_object_instance(Parser *parser);

// camera.c
bool parse_camera(Parser *parser);

// film.c
bool parse_film(Parser *parser);
bool parse_pixel_filter(Parser *parser);

// settings.c
bool parse_sampler(Parser *parser);
bool parse_integrator(Parser *parser);
bool parse_accelerator(Parser *parser);
bool parse_option(Parser *parser);

// shapes.c
bool parse_shape(Parser *parser);

// material_definitions.c
bool parse_material(Parser *parser);
bool parse_make_named_material(Parser *parser);
bool parse_named_material(Parser *parser);

// textures.c
bool parse_texture(Parser *parser);

// lights.c
bool parse_light_source(Parser *parser);
bool parse_area_light_source(Parser *parser);

// media.c
bool parse_make_named_medium(Parser *parser);
bool parse_medium_interface(Parser *parser);

#endif
