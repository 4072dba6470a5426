// Calls tinyobjloader, and shows its results as plain arrays. No exception leaves this file.
#include "import/obj/library.h"

#include "import/obj/text.h"
#include "import/paths.h"

#include <algorithm>
#include <memory>
#include <sstream>
#include <tiny_obj_loader.h>

struct ObjStorage {
    tinyobj::attrib_t attributes;
    std::vector<tinyobj::material_t> parsed_materials;
    std::vector<std::string> libraries; // of each material
    std::vector<ObjMaterial> materials;
    std::vector<ObjCorner> corners;
    std::vector<ObjFace> faces;
};

namespace {

using Owned = std::unique_ptr<char, decltype(&free)>;

// A file's tidied text as a stream, without a copy.
struct Text : std::streambuf {
    Owned data{nullptr, free};
    size_t most_corners = 0;
    std::istream stream{this};

    bool read(const char *path, Error *error) {
        Bytes bytes;
        if (!obj_text_read(path, &bytes, &most_corners, error)) {
            return false;
        }
        data.reset(reinterpret_cast<char *>(bytes.data));
        setg(data.get(), data.get(), data.get() + bytes.size);
        return true;
    }
};

std::string with_spaces(std::string name) {
    std::replace(name.begin(), name.end(), OBJ_SPACE_IN_NAME, ' ');
    return name;
}

// A model is often passed on without its materials, so a missing library is only a warning.
struct LibraryReader : tinyobj::MaterialReader {
    const char *path;
    ObjStorage *storage;
    Warnings *warnings;
    Error failure{};

    bool load(const std::string &name, std::map<std::string, int> *numbers) {
        Error error{};
        const Owned found(path_resolve(path, name.c_str(), &error), free);
        Text text;
        if (found && text.read(found.get(), &error)) {
            std::string remarks;
            tinyobj::LoadMtl(numbers, &storage->parsed_materials, &text.stream, &remarks, &remarks);
            storage->libraries.resize(storage->parsed_materials.size(), found.get());
        } else if (found || error.kind == ERROR_SYSTEM) {
            failure = error;
        }
        return found != nullptr;
    }

    // The line is one name with spaces in it, or else several names.
    bool operator()(const std::string &line, std::vector<tinyobj::material_t> *,
                    std::map<std::string, int> *numbers, std::string *, std::string *) override {
        const std::string names = with_spaces(line);
        if (load(names, numbers)) {
            return true;
        }
        std::istringstream words(names);
        for (std::string name; words >> name;) {
            if (!load(name, numbers)) {
                warn(warnings, "OBJ library", "%s: cannot find the materials %s; their faces are grey", path,
                     names.c_str());
            }
        }
        return true;
    }
};

Vec3 vector_of(const float values[3]) {
    return make_vec3(values[0], values[1], values[2]);
}

ObjMaterial plain_material(const tinyobj::material_t &material, const std::string &library) {
    const auto map = [&](const std::string &name, const tinyobj::texture_option_t &options) {
        return ObjMap{name.c_str(),
                      library.c_str(),
                      make_vec2(options.scale[0], options.scale[1]),
                      make_vec2(options.origin_offset[0], options.origin_offset[1]),
                      options.clamp,
                      options.bump_multiplier};
    };
    return ObjMaterial{
        vector_of(material.diffuse),
        vector_of(material.specular),
        vector_of(material.emission),
        vector_of(material.transmittance),
        material.shininess,
        material.ior,
        material.dissolve,
        material.illum,
        material.roughness,
        material.metallic,
        map(material.diffuse_texname, material.diffuse_texopt),
        map(material.specular_texname, material.specular_texopt),
        map(material.emissive_texname, material.emissive_texopt),
        map(material.alpha_texname, material.alpha_texopt),
        map(material.roughness_texname, material.roughness_texopt),
        map(material.metallic_texname, material.metallic_texopt),
        map(material.normal_texname, material.normal_texopt),
        map(material.bump_texname, material.bump_texopt),
    };
}

void gather_faces(const tinyobj::mesh_t &mesh, ObjStorage *storage) {
    size_t first_corner = storage->corners.size();
    for (size_t face = 0; face < mesh.num_face_vertices.size(); face++) {
        const int material = mesh.material_ids[face];
        storage->faces.push_back({first_corner, mesh.num_face_vertices[face],
                                  static_cast<uint32_t>(material < 0 ? storage->materials.size() : material),
                                  mesh.smoothing_group_ids[face]});
        first_corner += mesh.num_face_vertices[face];
    }
    for (const tinyobj::index_t &corner : mesh.indices) {
        storage->corners.push_back({corner.vertex_index, corner.normal_index, corner.texcoord_index});
    }
}

void show(ObjStorage *storage, ObjModel *model) {
    const tinyobj::attrib_t &attributes = storage->attributes;
    model->positions = reinterpret_cast<const Vec3 *>(attributes.vertices.data());
    model->colors =
        attributes.colors.empty() ? nullptr : reinterpret_cast<const Vec3 *>(attributes.colors.data());
    model->normals = reinterpret_cast<const Vec3 *>(attributes.normals.data());
    model->uvs = reinterpret_cast<const Vec2 *>(attributes.texcoords.data());
    model->position_count = attributes.vertices.size() / 3;
    model->normal_count = attributes.normals.size() / 3;
    model->uv_count = attributes.texcoords.size() / 2;
    model->corners = storage->corners.data();
    model->faces = storage->faces.data();
    model->face_count = storage->faces.size();
    model->materials = storage->materials.data();
    model->material_count = storage->materials.size();
}

std::string line_with(const std::string &text, const char *start) {
    const size_t first = std::min(text.find(start), text.size());
    return with_spaces(text.substr(first, text.find('\n', first) - first));
}

bool parse(const char *path, ObjStorage *storage, Warnings *warnings, Error *error) {
    Text text;
    if (!text.read(path, error)) {
        return false;
    }
    LibraryReader reader;
    reader.path = path;
    reader.storage = storage;
    reader.warnings = warnings;
    std::vector<tinyobj::shape_t> shapes;
    std::string remarks;
    std::string faults;
    // The library counts a face's corners in a byte. Short of that, we split polygons better than it does.
    const bool triangulate = text.most_corners > OBJ_CORNER_LIMIT;
    if (!tinyobj::LoadObj(&storage->attributes, &shapes, &storage->parsed_materials, &remarks, &faults,
                          &text.stream, &reader, triangulate, false)) {
        return FAIL_INPUT(error, "%s: %s", path, line_with(faults, "").c_str());
    }
    if (reader.failure.kind != ERROR_NONE) {
        *error = reader.failure;
        return false;
    }
    // When the library splits faces, it drops those with a bad index before we could refuse them.
    if (triangulate && remarks.find("indices out of bounds") != std::string::npos) {
        return FAIL_INPUT(error, "%s: a face names a vertex, normal or uv that the file does not have", path);
    }
    const std::string unknown = line_with(remarks, "material [");
    if (!unknown.empty() && !storage->parsed_materials.empty()) {
        warn(warnings, "OBJ material", "%s: %s; its faces are grey", path, unknown.c_str());
    }
    for (size_t index = 0; index < storage->parsed_materials.size(); index++) {
        storage->materials.push_back(
            plain_material(storage->parsed_materials[index], storage->libraries[index]));
    }
    for (const tinyobj::shape_t &shape : shapes) {
        gather_faces(shape.mesh, storage);
        if (!shape.lines.indices.empty() || !shape.points.indices.empty()) {
            warn(warnings, "OBJ lines", "%s: points and lines are skipped", path);
        }
    }
    std::stable_sort(storage->faces.begin(), storage->faces.end(),
                     [](const ObjFace &a, const ObjFace &b) { return a.material < b.material; });
    return true;
}

} // namespace

bool obj_model_read(const char *path, ObjModel *model, Warnings *warnings, Error *error) {
    *model = ObjModel{};
    try {
        model->storage = new ObjStorage;
        if (!parse(path, model->storage, warnings, error)) {
            return false;
        }
    } catch (const std::exception &) {
        return FAIL_SYSTEM(error, "out of memory while reading %s", path);
    }
    show(model->storage, model);
    return true;
}

void obj_model_free(ObjModel *model) {
    delete model->storage;
    *model = ObjModel{};
}
