// The material "measured".
#include "import/pbrt/materials.h"
#include "import/pbrt/parameters.h"
#include "import/rgl/measurement.h"
#include "import/source.h"

// Gives its number, or NONE after a refusal.
static uint32_t read_file(Parser *parser, const char *path) {
    Scene *scene = parser->scene;
    Bytes file = {0};
    const uint32_t number = (uint32_t)scene->measurements.count;
    const bool is_read = source_read(path, &file, &parser->error) &&
                         measurement_add(scene, &file, path, &parser->error) &&
                         provenance_attach(&scene->provenance, read_file_key(parser, "filename"),
                                           digest_bytes(0, file.data, file.size), path, &parser->error) &&
                         names_set(&parser->measured_files, path, number, &parser->error);
    free(file.data);
    if (!is_read) {
        locate_error(parser, parameter_place(parser, "filename"));
    }
    return is_read ? number : NONE;
}

Material read_measured(Parser *parser) {
    Material material = material_default(MATERIAL_MEASURED);
    char *path = read_path(parser, "filename");
    if (!path) {
        return material;
    }
    material.measurement = names_find(&parser->measured_files, path);
    material.measurement = material.measurement != NONE ? material.measurement : read_file(parser, path);
    if (material.measurement != NONE) {
        material.color = constant_color(measurement_albedo(parser->scene, material.measurement));
    }
    free(path);
    return material;
}
