#include "render/lost_light.h"

#include "kernels/material/microfacet.h"
#include "render/pilot/sources.h"
#include "render/spots.h"

// Any glass ball hides some caustics, so it is news only if much of the picture is seen that way.
static const double WORRYING_GLAZED_SHARE = 0.5;
static const double SURVEYED_PIXELS = 256;

static void warn_of_light_tracing(Job *job, const CompiledScene *scene) {
    const RenderSettings *settings = job->settings;
    const View *view = &settings->view;
    Warnings *warnings = &job->result->warnings;
    const bool is_used = record_has_splats(&job->film.record);
    const bool is_wanted = settings->light_tracing == USE_ON ||
                           (settings->light_tracing == USE_AUTO && view_has_hidden_caustics(view, scene));
    if (is_used ? settings->light_tracing != USE_OFF : !is_wanted) {
        return;
    }
    if (!is_used && !view_takes_light_paths(view)) {
        const bool is_moot = view->max_depth < 2 || view->regularize;
        if (settings->light_tracing == USE_ON || !is_moot) {
            warn(warnings, "light tracing",
                 "light tracing needs a perspective camera that stands still and has no lens file, a filter "
                 "with a width, a depth of 2 and no regularising; without it, points, spots and distant "
                 "lights cast no caustics");
        }
    } else if (job->resumed_samples > 0 && (is_used || settings->light_tracing == USE_ON)) {
        warn(warnings, "light tracing", "%s was begun %s light tracing, and goes on so",
             settings->checkpoint_path, is_used ? "with" : "without");
    }
}

// scene_may_have_mirrors() also counts coats, whose caustics are too faint to warn of.
static bool is_glass_or_mirror(const MaterialRecord *record) {
    const bool may_be_smooth =
        record->kind == MATERIAL_CONDUCTOR ||
        (record->kind == MATERIAL_DIELECTRIC && !(record->flags & RECORD_HAS_SUBSURFACE));
    const bool is_solid_glass = record->kind == MATERIAL_PRINCIPLED &&
                                (record->flags & (RECORD_TRANSMITS | RECORD_IS_PANE)) == RECORD_TRANSMITS;
    return record->kind == MATERIAL_THIN_DIELECTRIC || record->kind == MATERIAL_MIRROR ||
           ((may_be_smooth || is_solid_glass) && is_smooth(record->alpha));
}

static bool has_glass_or_mirror(const CompiledScene *scene) {
    for (size_t index = 0; index < scene->scene->materials.count; index++) {
        if (is_glass_or_mirror(&scene->tables.materials.records[index])) {
            return true;
        }
    }
    return false;
}

// No camera path can hit a point, nor aim at one by way of glass.
static void warn_of_missing_caustics(Job *job, const CompiledScene *scene) {
    const View *view = &job->settings->view;
    const bool is_told = job->settings->light_tracing != USE_OFF && view_has_hidden_caustics(view, scene) &&
                         !view_takes_light_paths(view);
    if (!is_told) {
        warn(&job->result->warnings, "lost light",
             "no camera path can find the light of a point, spot or distant light by way of glass or a "
             "mirror, so the picture may lack it, whatever its error says; give the light a size, or %s",
             view->ignores_hidden_caustics ? "ask for Integrator \"bdpt\""
                                           : "start afresh with `light-tracing=on`");
    }
}

// Where suns are many, the dim ones are one light that no light path starts from.
static void warn_of_crowded_suns(Job *job, const CompiledScene *scene) {
    const LightTables *lights = &scene->tables.lights;
    const View *view = &job->settings->view;
    for (uint32_t index = 0; index < lights->far_count; index++) {
        if (lights->far_lights[index].member_count > 0 && view->max_depth >= 2 &&
            !view->ignores_hidden_caustics && scene_may_have_mirrors(scene)) {
            warn(&job->result->warnings, "crowded suns",
                 "the scene has so many distant lights that the dim ones cast no caustics; join them into a "
                 "sky");
        }
    }
}

typedef struct {
    const CompiledScene *scene;
    uint32_t glazed_pixels;
} Survey;

static void count_glazed(void *context, size_t first_pixel, size_t pixel_count, const Spot *spots) {
    (void)first_pixel;
    Survey *survey = context;
    const SceneTables *tables = &survey->scene->tables;
    for (const Spot *spot = spots; spot < spots + pixel_count; spot++) {
        if (spot->primitive != NONE) {
            const Mesh *mesh = &tables->geometry.meshes[tables->geometry.primitives[spot->primitive].mesh];
            const MaterialRecord *record = &tables->materials.records[mesh->material];
            survey->glazed_pixels += is_glass_or_mirror(record) || (record->flags & RECORD_IS_PANE);
        }
    }
}

// A light path is joined to the lens by a straight, clear line.
static bool warn_of_unseen_caustics(Job *job, const CompiledScene *scene, Error *error) {
    RenderSettings coarse = *job->settings;
    View *view = &coarse.view;
    const double scale = fmin(sqrt(SURVEYED_PIXELS / view->width / view->height), 1);
    view->width = (uint32_t)ceil(scale * view->width);
    view->height = (uint32_t)ceil(scale * view->height);
    coarse.region = (ImageRegion){.width = view->width, .height = view->height};
    coarse.sampler = (SamplerSetup){0};
    Survey survey = {scene, 0};
    if (!spots_at_centres(job->film.device, &coarse, count_glazed, &survey, error)) {
        return false;
    }
    if (survey.glazed_pixels > WORRYING_GLAZED_SHARE * view->width * view->height) {
        warn(&job->result->warnings, "unseen caustics",
             "most of the picture is seen through glass or in a mirror, and lacks there the caustics of "
             "points, spots and distant lights; give the light a size");
    }
    return true;
}

bool job_warn_of_lost_light(Job *job, const CompiledScene *scene, Error *error) {
    const View *view = &job->settings->view;
    warn_of_light_tracing(job, scene);
    warn_of_crowded_suns(job, scene);
    if (view->max_depth < 2 || view->regularize || !sources_include_delta(&scene->tables.lights) ||
        !has_glass_or_mirror(scene)) {
        return true;
    }
    if (record_has_splats(&job->film.record) && !view->ignores_hidden_caustics) {
        return warn_of_unseen_caustics(job, scene, error);
    }
    warn_of_missing_caustics(job, scene);
    return true;
}
