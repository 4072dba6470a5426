// From a scene to the kernels' tables.
#ifndef COMPILE_COMPILE_H
#define COMPILE_COMPILE_H

#include "compile/compiled.h"

// Everything but the tree that rays traverse, which is each device's own. Free the result also after a
// failure.
bool compile_scene(const Scene *scene, ThreadPool *threads, CompiledScene *compiled, Error *error);

// For a scene whose geometry and lights have been posed anew. The textures' tables are kept, and each other
// is marked if it has come out as it was. After a failure it can be tried again.
bool compile_scene_again(CompiledScene *compiled, ThreadPool *threads, Error *error);

// It does not depend on the number of samples, so a render that is resumed or split sees the same camera.
Camera compile_camera(const View *view);

// The steps of compile_scene(), in order. Each fills its part of the tables and adds the features that it
// needs.
bool compile_spectra(CompiledScene *compiled, ThreadPool *threads, Error *error);
bool compile_textures(CompiledScene *compiled, ThreadPool *threads, Error *error);
bool compile_materials(CompiledScene *compiled, ThreadPool *threads, Error *error);
bool compile_media(CompiledScene *compiled, Error *error);
bool compile_lights(CompiledScene *compiled, ThreadPool *threads, Error *error);
bool compile_routes(CompiledScene *compiled, Error *error);

// Those that a material needs, but for its textures and a mix's parts.
uint32_t material_features(const MaterialRecord *record);

#endif
