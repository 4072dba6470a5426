// One function for each directive, called once its name has been read. Each returns whether reading may go
// on.
#ifndef IMPORT_PBRT_DIRECTIVES_H
#define IMPORT_PBRT_DIRECTIVES_H

#include "import/pbrt/parser.h"

// transforms.c
bool directive_identity(Parser *parser);
bool directive_translate(Parser *parser);
bool directive_scale(Parser *parser);
bool directive_rotate(Parser *parser);
bool directive_look_at(Parser *parser);
bool directive_transform(Parser *parser);
bool directive_concat_transform(Parser *parser);
bool directive_coordinate_system(Parser *parser);
bool directive_coord_sys_transform(Parser *parser);
bool directive_active_transform(Parser *parser);
bool directive_transform_times(Parser *parser);

// state.c
bool directive_world_begin(Parser *parser);
bool directive_world_end(Parser *parser);
bool directive_attribute_begin(Parser *parser);
bool directive_transform_begin(Parser *parser);
bool directive_scope_end(Parser *parser);
bool directive_attribute(Parser *parser);
bool directive_color_space(Parser *parser);
bool directive_reverse_orientation(Parser *parser);
bool directive_object_begin(Parser *parser);
bool directive_object_end(Parser *parser);
bool directive_object_instance(Parser *parser);

// camera.c
bool directive_camera(Parser *parser);

// film.c
bool directive_film(Parser *parser);
bool directive_pixel_filter(Parser *parser);

// settings.c
bool directive_sampler(Parser *parser);
bool directive_integrator(Parser *parser);
bool directive_accelerator(Parser *parser);
bool directive_option(Parser *parser);

// shapes.c
bool directive_shape(Parser *parser);

// material_definitions.c
bool directive_material(Parser *parser);
bool directive_make_named_material(Parser *parser);
bool directive_named_material(Parser *parser);

// textures.c
bool directive_texture(Parser *parser);

// lights.c
bool directive_light_source(Parser *parser);
bool directive_area_light_source(Parser *parser);

// media.c
bool directive_make_named_medium(Parser *parser);
bool directive_medium_interface(Parser *parser);

#endif
