// Comparing two identities, and joining them.
#include "render/estimator.h"
#include "render/identity.h"

#include <string.h>

static bool check_frame(const RenderIdentity *saved, const RenderIdentity *wanted, Error *error) {
    if (saved->frame_width != wanted->frame_width || saved->frame_height != wanted->frame_height) {
        return FAIL_INPUT(error, "its resolution is %ux%u, not %ux%u", saved->frame_width,
                          saved->frame_height, wanted->frame_width, wanted->frame_height);
    }
    const ImageRegion had = saved->region;
    const ImageRegion has = wanted->region;
    return memcmp(&had, &has, sizeof had) == 0 ||
           FAIL_INPUT(error, "its crop is %u,%u,%u,%u, not %u,%u,%u,%u", had.x, had.y, had.width, had.height,
                      has.x, has.y, has.width, has.height);
}

static bool check_number(const char *name, double saved, double wanted, Error *error) {
    return saved == wanted || FAIL_INPUT(error, "its %s is %.10g, not %.10g", name, saved, wanted);
}

static bool check_settings(const RenderIdentity *saved, const RenderIdentity *wanted, Error *error) {
    if (strcmp(saved->sampler, wanted->sampler) != 0) {
        return FAIL_INPUT(error, "its sampler is %s, not %s", saved->sampler, wanted->sampler);
    }
    return check_number("seed", saved->seed, wanted->seed, error) && check_frame(saved, wanted, error) &&
           check_number("sampler's fixed number of samples", saved->sampler_samples, wanted->sampler_samples,
                        error) &&
           check_number("maximum depth", saved->max_depth, wanted->max_depth, error) &&
           check_number("clamp", saved->sample_ceiling, wanted->sample_ceiling, error);
}

static const char *option_value(const RenderIdentity *identity, const char *name) {
    for (size_t index = 0; index < identity->options.count; index++) {
        if (strcmp(identity->options.items[index].name, name) == 0) {
            return identity->options.items[index].value;
        }
    }
    return "the default";
}

// Those that `lister`, which is one of the two, has.
static bool check_options_of(const RenderIdentity *lister, const RenderIdentity *saved,
                             const RenderIdentity *wanted, Error *error) {
    for (size_t index = 0; index < lister->options.count; index++) {
        const char *name = lister->options.items[index].name;
        const char *had = option_value(saved, name);
        const char *has = option_value(wanted, name);
        if (strcmp(had, has) != 0) {
            return FAIL_INPUT(error, "it was rendered with another `%s`: %s, not %s", name, had, has);
        }
    }
    return true;
}

static bool check_parts(const SceneIdentity *saved, const SceneIdentity *wanted, Error *error) {
    static const char *const differences[PART_COUNT] = {
        [PART_CAMERA] = "it shows the scene through another camera",
        [PART_FILM] = "it shows the scene on another film, or with another `spectral`",
        [PART_FILTER] = "it shows the scene through another filter",
        [PART_SHAPES] = "it is of another scene: the shapes differ",
        [PART_MATERIALS] = "it is of another scene: the materials differ",
        [PART_TEXTURES] = "it is of another scene: the textures differ",
        [PART_LIGHTS] = "it is of another scene: the lights differ",
        [PART_MEDIA] = "it is of another scene: the media differ",
        [PART_ARRANGEMENT] = "it is of another scene: the placement or order of things differs",
    };
    for (int part = 0; part < PART_COUNT; part++) {
        if (saved->parts[part] != wanted->parts[part]) {
            return FAIL_INPUT(error, "%s", differences[part]);
        }
    }
    return true;
}

// The parts are the same, so an attachment that only one has is one that the other's release did not read.
static bool check_attachments(const SceneIdentity *saved, const SceneIdentity *wanted, Error *error) {
    size_t next = 0;
    for (size_t index = 0; index < saved->attachments.count && next < wanted->attachments.count; index++) {
        const Attachment *had = &saved->attachments.items[index].attachment;
        while (next + 1 < wanted->attachments.count &&
               wanted->attachments.items[next].attachment.key < had->key) {
            next++;
        }
        const Attachment *has = &wanted->attachments.items[next].attachment;
        const char *name = wanted->attachments.items[next].name;
        if (had->key == has->key && had->stored != has->stored && had->decoded != has->decoded) {
            return FAIL_INPUT(error, "it is of another scene: %s differs",
                              name ? name : "a mesh, an image or a material");
        }
    }
    return true;
}

static bool check_old_checksums(OldChecksums saved, OldChecksums wanted, Error *error) {
    if (saved.camera != wanted.camera) {
        return FAIL_INPUT(error, "it shows the scene through another camera, filter or film");
    }
    return saved.scene == wanted.scene ||
           FAIL_INPUT(error, "it is of another scene: the shapes, materials, textures or lights differ");
}

static bool both_know_scene(const RenderIdentity *first, const RenderIdentity *second) {
    return first->scene.is_known && second->scene.is_known;
}

static bool both_have_old_checksums(const RenderIdentity *first, const RenderIdentity *second) {
    return first->old_checksums.are_known && second->old_checksums.are_known;
}

bool identity_check(const RenderIdentity *saved, const RenderIdentity *wanted, Error *error) {
    if (!check_settings(saved, wanted, error) || !check_options_of(saved, saved, wanted, error) ||
        !check_options_of(wanted, saved, wanted, error)) {
        return false;
    }
    if (both_know_scene(saved, wanted)) {
        return check_parts(&saved->scene, &wanted->scene, error) &&
               check_attachments(&saved->scene, &wanted->scene, error);
    }
    return !both_have_old_checksums(saved, wanted) ||
           check_old_checksums(saved->old_checksums, wanted->old_checksums, error);
}

void identity_join(RenderIdentity *identity, RenderIdentity *saved, const char *path, Warnings *warnings) {
    if (!both_know_scene(identity, saved) && !both_have_old_checksums(identity, saved)) {
        warn(warnings, "checkpoint version 1",
             "the scene and camera of %s cannot be compared in full, since %s begun in checkpoint version 1; "
             "they are taken to be the same",
             path, saved->scene.is_known ? "the other parts were" : "it was");
    }
    estimator_warn_of_mixing(path, saved->estimator_revision, identity->estimator_revision, warnings);
    if (saved->estimator_revision < identity->estimator_revision) {
        identity->estimator_revision = saved->estimator_revision;
    }
    if (!identity->old_checksums.are_known) {
        identity->old_checksums = saved->old_checksums;
    }
    if (!identity->scene.is_known) {
        identity->scene = saved->scene;
        saved->scene = (SceneIdentity){0};
    }
}
