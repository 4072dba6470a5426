// Makes a mesh of the faces of each of an OBJ file's materials.
#include "import/obj/obj.h"

#include "image/color.h"
#include "import/obj/materials.h"
#include "import/stage.h"
#include "import/tessellate/polygon.h"
#include "import/tessellate/triangles.h"

// Past this many different corners at one position, more are added without a search, which keeps the time
// linear.
enum {
    LONGEST_SEARCH = 16
};

typedef struct {
    ObjCorner corner;
    uint32_t next; // at the same position, or NONE
} Joint;

// Numbers the different corners.
typedef struct {
    uint32_t *newest; // for each position, or NONE
    ARRAY(Joint) joints;
} Welder;

typedef struct {
    const char *path;
    ObjModel model;
    Welder welder;
    Vec3 *smooth_normals; // a corner numbers them after the file's
    float color_scale;
    Warnings *warnings;
    Error *error;
} Importer;

static bool weld(Welder *welder, ObjCorner corner, uint32_t *number, Error *error) {
    *number = welder->newest[corner.position];
    for (int step = 0; *number != NONE && step < LONGEST_SEARCH; step++) {
        const Joint *joint = &welder->joints.items[*number];
        if (joint->corner.normal == corner.normal && joint->corner.uv == corner.uv) {
            return true;
        }
        *number = joint->next;
    }
    const Joint joint = {corner, welder->newest[corner.position]};
    *number = welder->newest[corner.position] = (uint32_t)welder->joints.count;
    return ARRAY_PUSH(&welder->joints, joint, error);
}

static void welder_clear(Welder *welder) {
    for (size_t index = 0; index < welder->joints.count; index++) {
        welder->newest[welder->joints.items[index].corner.position] = NONE;
    }
    welder->joints.count = 0;
}

static bool check_number(const Importer *importer, const char *kind, int number, int least, size_t count) {
    return (number >= least && (number < 0 || (size_t)number < count)) ||
           FAIL_INPUT(importer->error, "%s: a face names %s %ld, but the file has %zu, numbered from 1",
                      importer->path, kind, number + 1L, count);
}

// Some exporters number normals and uvs that they never write.
static bool check_corners(Importer *importer) {
    const ObjModel *model = &importer->model;
    for (const ObjFace *face = model->faces; face < model->faces + model->face_count; face++) {
        for (size_t index = 0; index < face->corner_count; index++) {
            ObjCorner *corner = &model->corners[face->first_corner + index];
            corner->normal = model->normal_count > 0 ? corner->normal : -1;
            corner->uv = model->uv_count > 0 ? corner->uv : -1;
            if (!check_number(importer, "vertex", corner->position, 0, model->position_count) ||
                !check_number(importer, "normal", corner->normal, -1, model->normal_count) ||
                !check_number(importer, "texture vertex", corner->uv, -1, model->uv_count)) {
                return false;
            }
        }
    }
    return true;
}

// As long as twice the face's area.
static Vec3 face_normal(const ObjModel *model, const ObjFace *face) {
    const ObjCorner *corners = &model->corners[face->first_corner];
    const Vec3 first = model->positions[corners[0].position];
    Vec3 sum = splat(0);
    for (size_t index = 2; index < face->corner_count; index++) {
        sum = add(sum, cross(subtract(model->positions[corners[index - 1].position], first),
                             subtract(model->positions[corners[index].position], first)));
    }
    return sum;
}

// A corner with no normal shares the sum of those of the faces that meet there in its smoothing group.
static bool smooth_groups(Importer *importer) {
    const ObjModel *model = &importer->model;
    ARRAY(Vec3) sums = {0};
    bool done = true;
    for (const ObjFace *face = model->faces; done && face < model->faces + model->face_count; face++) {
        const Vec3 normal = face->smoothing_group != 0 ? face_normal(model, face) : splat(0);
        for (size_t index = 0; done && face->smoothing_group != 0 && index < face->corner_count; index++) {
            ObjCorner *corner = &model->corners[face->first_corner + index];
            if (corner->normal >= 0) {
                continue;
            }
            uint32_t number;
            done = weld(&importer->welder, (ObjCorner){corner->position, (int)face->smoothing_group, 0},
                        &number, importer->error) &&
                   (number < sums.count || ARRAY_PUSH(&sums, splat(0), importer->error));
            if (done) {
                sums.items[number] = add(sums.items[number], normal);
                corner->normal = (int)(model->normal_count + number);
            }
        }
    }
    importer->smooth_normals = sums.items;
    welder_clear(&importer->welder);
    return done;
}

static bool split_face(Importer *importer, const ObjFace *face, uint32_t *indices) {
    PolygonCorner polygon[OBJ_CORNER_LIMIT];
    for (size_t index = 0; index < face->corner_count; index++) {
        const ObjCorner corner = importer->model.corners[face->first_corner + index];
        polygon[index].position = importer->model.positions[corner.position];
        if (!weld(&importer->welder, corner, &polygon[index].vertex, importer->error)) {
            return false;
        }
    }
    if (!polygon_split(polygon, face->corner_count, indices)) {
        polygon_warn(importer->warnings, importer->path);
    }
    return true;
}

static void fill_vertex(const Importer *importer, size_t index, Triangles *triangles) {
    const ObjModel *model = &importer->model;
    const ObjCorner corner = importer->welder.joints.items[index].corner;
    triangles->positions[index] = model->positions[corner.position];
    if (corner.normal >= 0) {
        const size_t normal = (size_t)corner.normal;
        triangles->normals[index] = normal < model->normal_count
                                        ? model->normals[normal]
                                        : importer->smooth_normals[normal - model->normal_count];
    }
    if (corner.uv >= 0) {
        triangles->uvs[index] = model->uvs[corner.uv];
    }
    if (triangles->colors) {
        const Vec3 color = scaled(model->colors[corner.position], importer->color_scale);
        triangles->colors[index] =
            make_vec3(srgb_decode(color.x), srgb_decode(color.y), srgb_decode(color.z));
    }
}

// From the corners that have been welded.
static bool make_vertices(const Importer *importer, Triangles *triangles) {
    const size_t count = importer->welder.joints.count;
    unsigned extras = importer->model.colors ? WITH_COLORS : 0;
    for (size_t index = 0; index < count; index++) {
        const ObjCorner corner = importer->welder.joints.items[index].corner;
        extras |= (corner.normal >= 0 ? WITH_NORMALS : 0) | (corner.uv >= 0 ? WITH_UVS : 0);
    }
    if (!triangles_create(triangles, count, 0, extras, importer->error)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        fill_vertex(importer, index, triangles);
    }
    return true;
}

// Adds the faces from `*next` on that have its material, and moves it past them.
static bool add_mesh(Importer *importer, const ObjFace **next, Scene *scene) {
    const ObjModel *model = &importer->model;
    const uint32_t material = (*next)->material;
    ARRAY(uint32_t) indices = {0};
    bool done = true;
    for (; done && *next < model->faces + model->face_count && (*next)->material == material; ++*next) {
        const size_t count = 3 * ((*next)->corner_count - 2);
        done = ARRAY_RESERVE(&indices, count, importer->error) &&
               split_face(importer, *next, indices.items + indices.count);
        indices.count += count;
    }
    Triangles triangles = {0};
    done = done && make_vertices(importer, &triangles);
    free(triangles.indices);
    triangles.indices = indices.items;
    triangles.triangle_count = indices.count / 3;

    Mesh mesh = mesh_default();
    const ObjMaterial *source = material < model->material_count ? &model->materials[material] : NULL;
    const Transform identity = transform_identity();
    done =
        done &&
        obj_add_material(scene, source, model->colors != NULL, &mesh, importer->warnings, importer->error) &&
        scene_add_triangles(scene, &triangles, &identity, mesh, importer->error);
    triangles_free(&triangles);
    welder_clear(&importer->welder);
    return done;
}

// Colours run to 1 or to 255.
static float color_scale(const ObjModel *model) {
    for (size_t index = 0; model->colors && index < model->position_count; index++) {
        if (largest_component(model->colors[index]) >= 2) {
            return 1.0F / UINT8_MAX;
        }
    }
    return 1;
}

static bool add_meshes(Importer *importer, Scene *scene) {
    const ObjModel *model = &importer->model;
    if (model->face_count == 0) {
        return FAIL_INPUT(importer->error,
                          "%s: there is no face (a line that starts with f), so nothing to show",
                          importer->path);
    }
    importer->color_scale = color_scale(model);
    importer->welder.newest = memory_allocate(model->position_count, sizeof(uint32_t), importer->error);
    if (!importer->welder.newest) {
        return false;
    }
    memset(importer->welder.newest, 0xff, model->position_count * sizeof(uint32_t));
    bool done = check_corners(importer) && smooth_groups(importer);
    for (const ObjFace *next = model->faces; done && next < model->faces + model->face_count;) {
        done = add_mesh(importer, &next, scene);
    }
    return done;
}

bool obj_import(const char *path, int thread_count, Scene *scene, Warnings *warnings, Error *error) {
    Importer importer = {.path = path, .warnings = warnings, .error = error};
    const bool done = obj_model_read(path, &importer.model, warnings, error) && add_meshes(&importer, scene);
    obj_model_free(&importer.model);
    free(importer.welder.newest);
    free(importer.welder.joints.items);
    free(importer.smooth_normals);
    if (!done || !scene_read_images(scene, thread_count, error)) {
        return false;
    }
    obj_drop_height_maps(scene, warnings);
    scene->view = model_view();
    return model_stage(scene, false, error);
}
