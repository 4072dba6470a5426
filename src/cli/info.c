// `evenray info`: what a scene holds, and its camera as options to paste.
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/options.h"

#include "api/options.h"
#include "base/threads.h"
#include "compile/compile.h"
#include "compile/displace.h"
#include "import/import.h"
#include "lab/text.h"

typedef struct {
    const char *name;
    uint64_t value;
} Count;

enum {
    COUNT_KINDS = 12
};

typedef struct {
    Count counts[COUNT_KINDS];
    bool has_bounds;
    double low[3], high[3]; // in the file's coordinates
    uint32_t features;
    LookAt look_at;
    char camera_options[512];
} Summary;

static const struct {
    uint32_t feature;
    const char *name;
} feature_names[] = {
    {FEATURE_QUADRICS, "quadrics"},
    {FEATURE_CURVES, "curves"},
    {FEATURE_INSTANCES, "instances"},
    {FEATURE_MOTION, "motion"},
    {FEATURE_ALPHA, "alpha"},
    {FEATURE_MEDIA, "media"},
    {FEATURE_IMAGE_TEXTURES, "image_textures"},
    {FEATURE_TEXTURE_GRAPHS, "texture_graphs"},
    {FEATURE_BUMP, "bump_or_anisotropy"},
    {FEATURE_COATED_DIFFUSE | FEATURE_VARYING_MATERIALS | FEATURE_PRINCIPLED | FEATURE_RARE_MATERIALS,
     "layered_or_other_materials"},
    {FEATURE_FAR_LIGHTS, "sky_or_distant_lights"},
    {FEATURE_SUBSURFACE, "subsurface"},
    {FEATURE_SPECTRA, "spectra"},
    {FEATURE_RARE_CAMERAS, "lens_file"},
};

static bool count_contents(const Scene *scene, Summary *summary, Error *error) {
    uint64_t *object_triangles = memory_allocate(scene->object_count, sizeof *object_triangles, error);
    if (!object_triangles) {
        return false;
    }
    uint64_t triangles = 0;
    uint64_t glowing = 0;
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        object_triangles[mesh->object] += mesh->flags & MESH_LACKS_TRIANGLES ? 0 : mesh->primitive_count;
        triangles += mesh->flags & MESH_LACKS_TRIANGLES ? 0 : mesh->primitive_count;
        glowing += mesh->emitter != NONE && mesh->object == WORLD_OBJECT ? mesh->primitive_count : 0;
    }
    uint64_t shown = object_triangles[WORLD_OBJECT];
    for (size_t index = 0; index < scene->instances.count; index++) {
        shown += object_triangles[scene->instances.items[index].object];
    }
    free(object_triangles);
    const Count counts[COUNT_KINDS] = {
        {"triangles", triangles},
        {"triangles_shown", shown},
        {"quadrics", scene->quadrics.count},
        {"meshes", scene->meshes.count - scene->quadrics.count},
        {"instances", scene->instances.count},
        {"materials", scene->materials.count},
        {"textures", scene->textures.count},
        {"images", scene->images.count},
        {"lights", scene->lights.count},
        {"area_lights", glowing},
        {"media", scene->media.count},
        {"curve_segments", scene->curves.count},
    };
    memcpy(summary->counts, counts, sizeof counts);
    return true;
}

static void write_camera_options(const View *view, Summary *summary) {
    const LookAt *look = &summary->look_at;
    char angle[32] = "";
    if (view->kind == CAMERA_PERSPECTIVE && !view->lens) {
        snprintf(angle, sizeof angle, " --fov %.7g", view->field_of_view);
    }
    // Adding zero drops the sign of a negative zero.
    snprintf(summary->camera_options, sizeof summary->camera_options,
             "--look-at %.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.7g,%.7g,%.7g%s --resolution %ux%u", look->eye[0],
             look->eye[1], look->eye[2], look->target[0], look->target[1], look->target[2], look->up.x + 0.0,
             look->up.y + 0.0, look->up.z + 0.0, angle, view->width, view->height);
}

static bool summarize(const Scene *scene, ThreadPool *threads, Summary *summary, Error *error) {
    CompiledScene compiled;
    const bool is_compiled = compile_scene(scene, threads, &compiled, error);
    *summary = (Summary){.features = compiled.tables.features, .has_bounds = !box_is_empty(compiled.bounds)};
    summary->features |= scene->view.lens ? FEATURE_RARE_CAMERAS : 0;
    for (int axis = 0; axis < 3; axis++) {
        summary->low[axis] = (double)component(compiled.bounds.low, axis) + component(scene->origin, axis);
        summary->high[axis] = (double)component(compiled.bounds.high, axis) + component(scene->origin, axis);
    }
    compiled_free(&compiled);
    if (!is_compiled || !count_contents(scene, summary, error) ||
        !scene_look_at(scene, &summary->look_at, error)) {
        return false;
    }
    write_camera_options(&scene->view, summary);
    return true;
}

static void print_summary(const View *view, const Summary *summary) {
    for (const Count *count = summary->counts; count < summary->counts + COUNT_KINDS; count++) {
        printf("%-17s%llu\n", count->name, (unsigned long long)count->value);
    }
    if (summary->has_bounds) {
        printf("%-17s%g,%g,%g to %g,%g,%g\n", "bounds", summary->low[0], summary->low[1], summary->low[2],
               summary->high[0], summary->high[1], summary->high[2]);
    }
    printf("%-16s", "features");
    bool has_any = false;
    for (size_t index = 0; index < COUNT_OF(feature_names); index++) {
        if (summary->features & feature_names[index].feature) {
            printf(" %s", feature_names[index].name);
            has_any = true;
        }
    }
    printf("%s\n%-17s%u\n%-17s%u\n", has_any ? "" : " none", "spp", view->samples, "max_depth",
           view->max_depth);
    printf("%-17s%s\n%-17s%s\n", "camera", camera_kind_name(view->kind), "options", summary->camera_options);
}

static void print_offers(const SceneOffers *offers) {
    for (OfferKind kind = 0; kind < OFFER_KINDS; kind++) {
        for (size_t index = 0; index < offers->names[kind].count; index++) {
            print_escaped(stdout, "--%-15s%zu %s\n", offer_kind_name(kind), index,
                          offers->names[kind].items[index]);
        }
    }
}

// As "cameras" and so on. Not 0 after a failure.
static int add_offers(const SceneOffers *offers, json_t *all) {
    int failures = 0;
    for (OfferKind kind = 0; kind < OFFER_KINDS; kind++) {
        char key[32];
        snprintf(key, sizeof key, "%ss", offer_kind_name(kind));
        failures |= json_object_set_new(all, key, json_array());
        for (size_t index = 0; index < offers->names[kind].count; index++) {
            failures |= json_array_append_new(json_object_get(all, key),
                                              json_from_text(offers->names[kind].items[index]));
        }
    }
    return failures;
}

static json_t *point_json(double x, double y, double z) {
    return json_pack("[ooo]", json_from_number(x), json_from_number(y), json_from_number(z));
}

static json_t *camera_json(const View *view, const Summary *summary) {
    const LookAt *look = &summary->look_at;
    json_t *angle = view->kind == CAMERA_PERSPECTIVE ? json_from_number(view->field_of_view) : json_null();
    return json_pack("{ss so so so so ss}", "kind", camera_kind_name(view->kind), "eye",
                     point_json(look->eye[0], look->eye[1], look->eye[2]), "target",
                     point_json(look->target[0], look->target[1], look->target[2]), "up",
                     point_json(look->up.x, look->up.y, look->up.z), "fov", angle, "options",
                     summary->camera_options);
}

static json_t *bounds_json(const Summary *summary) {
    if (!summary->has_bounds) {
        return json_null();
    }
    return json_pack("{so so}", "low", point_json(summary->low[0], summary->low[1], summary->low[2]), "high",
                     point_json(summary->high[0], summary->high[1], summary->high[2]));
}

static bool print_json(const Scene *scene, const Summary *summary, const Warnings *warnings, Error *error) {
    const View *view = &scene->view;
    json_t *all = json_pack("{s{} so s[] s[II] sI sI so s[]}", "counts", "bounds", bounds_json(summary),
                            "features", "resolution", (json_int_t)view->width, (json_int_t)view->height,
                            "spp", (json_int_t)view->samples, "max_depth", (json_int_t)view->max_depth,
                            "camera", camera_json(view, summary), "warnings");
    int failures = add_offers(&scene->offers, all);
    for (const Count *count = summary->counts; count < summary->counts + COUNT_KINDS; count++) {
        failures |= json_object_set_new(json_object_get(all, "counts"), count->name,
                                        json_integer((json_int_t)count->value));
    }
    for (size_t index = 0; index < COUNT_OF(feature_names); index++) {
        if (summary->features & feature_names[index].feature) {
            failures |= json_array_append_new(json_object_get(all, "features"),
                                              json_string(feature_names[index].name));
        }
    }
    for (size_t index = 0; index < warnings->count; index++) {
        failures |= json_array_append_new(json_object_get(all, "warnings"),
                                          json_from_text(warnings->items[index].message));
    }
    if (!failures) {
        json_dumpf(all, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
        putchar('\n');
    }
    json_decref(all);
    return !failures || FAIL_SYSTEM(error, "out of memory");
}

int command_info(int count, char **arguments) {
    bool as_json = false;
    OptionList list = {0};
    option_list_add(&list, (Option){"json", NULL, "print JSON", parse_flag, &as_json, 0});
    evr_options *view = option_list_add_library(&list, EVR_FOR_VIEW);
    const CommandSyntax syntax = {
        .usage = "evenray info SCENE [options]",
        .description = "Says what a scene holds and what of it is approximated, and gives its camera as "
                       "options to paste.",
        .options = list.items,
        .option_count = list.count,
        .least_operands = 1,
        .most_operands = 1,
    };
    const char *path = options_parse(&syntax, count, arguments).items[0];

    Scene scene = scene_empty();
    scene.choices = view->request.reframing.staging.choices;
    Warnings warnings = {0};
    Error error = {0};
    Summary summary;
    ThreadPool *threads = thread_pool_create(threads_available(), &error);
    bool done = threads && import_scene(path, threads, &scene, &warnings, &error) &&
                displace_meshes(&scene, threads, &error) &&
                scene_reframe(&scene, &view->request.reframing, threads, &error) &&
                summarize(&scene, threads, &summary, &error);
    if (done) {
        scene_warn_of_texels(&scene, &warnings);
    }
    report_warnings(&warnings);
    if (done && as_json) {
        done = print_json(&scene, &summary, &warnings, &error);
    } else if (done) {
        print_summary(&scene.view, &summary);
        print_offers(&scene.offers);
    }
    scene_free(&scene);
    thread_pool_free(threads);
    evr_options_free(view);
    return done ? 0 : report_error(&error);
}
