#include "tests/support/rendering.h"

#include "base/files.h"
#include "base/threads.h"

#include <glob.h>

enum {
    FIRST_SAMPLES = 128,
    MOST_SAMPLES = 16384,
    COMPARED_BLOCK_SIDE = 8,
};

// Relative errors.
typedef struct {
    double mean, block, pixel;
} Mismatch;

static void open_as(Renderer *renderer, const char *path, DeviceKind kind, int thread_count, Use spectral) {
    const RendererSource source = {
        .path = path, .device = {.kind = kind, .thread_count = thread_count}, .choices.spectral = spectral};
    Error error;
    assert_succeeds(renderer_open(renderer, &source, &error), error);
}

void open_scene(Renderer *renderer, const char *path, DeviceKind kind, int thread_count) {
    open_as(renderer, path, kind, thread_count, USE_AUTO);
}

void open_spectral_scene(Renderer *renderer, const char *path, DeviceKind kind, int thread_count) {
    open_as(renderer, path, kind, thread_count, USE_ON);
}

void shorten_paths_through_hair(Scene *scene) {
    for (size_t index = 0; index < scene->materials.count; index++) {
        if (scene->materials.items[index].kind == MATERIAL_HAIR) {
            scene->view.max_depth = 1;
        }
    }
}

RenderResult render_samples(Renderer *renderer, uint32_t samples, uint32_t seed) {
    RenderSettings settings = render_settings_default(&renderer->scene.view);
    settings.end_sample = samples;
    RenderResult result;
    Error error;
    assert_succeeds(render_choose_sampler(renderer, NULL, seed, &settings, &error), error);
    assert_succeeds(render(renderer, &settings, &result, &error), error);
    assert_near(result.dropped_samples, 0, 0);
    return result;
}

Image render_image(Renderer *renderer, uint32_t samples, uint32_t seed) {
    RenderResult result = render_samples(renderer, samples, seed);
    const Image image = result.images.image;
    result.images.image = (Image){0};
    render_result_free(&result);
    return image;
}

static size_t value_count(const Image *image) {
    return (size_t)image->width * image->height * image->channels;
}

double image_mean(const Image *image) {
    double sum = 0;
    for (size_t index = 0; index < value_count(image); index++) {
        sum += image->floats[index];
    }
    return sum / (double)value_count(image);
}

void assert_same_bits(const Image *image, const Image *other) {
    assert_int_equal(value_count(image), value_count(other));
    assert_true(memcmp(image->floats, other->floats, value_count(image) * sizeof(float)) == 0);
}

double share_differing(const Image *image, const Image *other) {
    assert_int_equal(value_count(image), value_count(other));
    size_t differing = 0;
    for (size_t index = 0; index < value_count(image); index++) {
        const float expected = other->floats[index];
        differing += !(fabsf(image->floats[index] - expected) <= 1e-3F * (0.1F + fabsf(expected)));
    }
    return (double)differing / (double)value_count(image);
}

void require_card(void) {
    if (device_card_count() == 0) {
        skip();
    }
}

// A scene whose reference is less certain says so in a comment, such as "# tolerance: block 0.06".
static double tolerance(const Bytes *scene, const char *marker, double usual) {
    const char *stated = strstr((const char *)scene->data, marker);
    return stated ? strtod(stated + strlen(marker), NULL) : usual;
}

static Mismatch allowed_mismatch(const char *path) {
    Bytes scene;
    Error error;
    assert_succeeds(file_read(path, &scene, &error), error);
    const Mismatch allowed = {tolerance(&scene, "# tolerance: mean", 0.005),
                              tolerance(&scene, "# tolerance: block", 0.04),
                              tolerance(&scene, "# tolerance: pixel", 0.03)};
    free(scene.data);
    return allowed;
}

// That of the worst channel's mean over the region. `dark` keeps nearly black regions from counting for much.
static double region_mismatch(const Image *image, const Image *reference, ImageRegion region, double dark) {
    double worst = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
        double ours = 0;
        double theirs = 0;
        for (uint32_t y = region.y; y < region.y + region.height; y++) {
            for (uint32_t x = region.x; x < region.x + region.width; x++) {
                ours += image->floats[3 * (y * image->width + x) + channel];
                theirs += reference->floats[3 * (y * image->width + x) + channel];
            }
        }
        worst = fmax(worst, fabs(ours - theirs) / (fabs(theirs) + dark * region.width * region.height));
    }
    return worst;
}

static Mismatch measure_mismatch(const Image *image, const Image *reference) {
    const size_t count = value_count(reference);
    double dark = 1e-6;
    for (size_t index = 0; index < count; index++) {
        dark += 0.1 * fmin(reference->floats[index], 1) / (double)count;
    }
    Mismatch found = {
        .mean = region_mismatch(image, reference, (ImageRegion){0, 0, image->width, image->height}, dark)};
    for (uint32_t y = 0; y + COMPARED_BLOCK_SIDE <= image->height; y += COMPARED_BLOCK_SIDE) {
        for (uint32_t x = 0; x + COMPARED_BLOCK_SIDE <= image->width; x += COMPARED_BLOCK_SIDE) {
            found.block =
                fmax(found.block,
                     region_mismatch(image, reference,
                                     (ImageRegion){x, y, COMPARED_BLOCK_SIDE, COMPARED_BLOCK_SIDE}, dark));
        }
    }
    for (size_t index = 0; index < count; index++) {
        const double expected = reference->floats[index];
        found.pixel += pow((image->floats[index] - expected) / (fabs(expected) + dark), 2) / (double)count;
    }
    found.pixel = sqrt(found.pixel);
    return found;
}

static Image read_reference(const char *scene_path) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.*s.reference.pfm", (int)(strlen(scene_path) - strlen(".pbrt")),
             scene_path);
    Image stored;
    Image reference;
    Error error;
    assert_succeeds(image_read(path.text, &stored, &error), error);
    assert_succeeds(image_to_linear_rgb(&stored, &reference, &error), error);
    image_free(&stored);
    return reference;
}

// Doubles the samples in `image`.
static void add_as_many_samples(Renderer *renderer, Image *image, uint32_t samples) {
    Image more = render_image(renderer, samples, samples);
    for (size_t index = 0; index < value_count(image); index++) {
        image->floats[index] = (image->floats[index] + more.floats[index]) / 2;
    }
    image_free(&more);
}

static bool scene_conforms(const char *path, DeviceKind kind, Use spectral) {
    const Mismatch allowed = allowed_mismatch(path);
    Image reference = read_reference(path);
    Renderer renderer;
    open_as(&renderer, path, kind, threads_available(), spectral);
    Image image = render_image(&renderer, FIRST_SAMPLES, 1);
    assert_int_equal(image.width, reference.width);
    assert_int_equal(image.height, reference.height);

    bool conforms = false;
    for (uint32_t samples = FIRST_SAMPLES;; samples *= 2) {
        const Mismatch found = measure_mismatch(&image, &reference);
        conforms = found.mean <= allowed.mean && found.block <= allowed.block && found.pixel <= allowed.pixel;
        if (conforms || samples == MOST_SAMPLES) {
            print_message("%s %s: mean %.4f, block %.3f, pixel %.3f at %u samples\n",
                          conforms ? "matches" : "DIFFERS", path, found.mean, found.block, found.pixel,
                          samples);
            break;
        }
        add_as_many_samples(&renderer, &image, samples);
    }
    image_free(&image);
    image_free(&reference);
    renderer_close(&renderer);
    return conforms;
}

static void assert_all_conform(const char *folder, DeviceKind kind, Use spectral) {
    Path pattern;
    snprintf(pattern.text, sizeof pattern.text, "%s/*.pbrt", folder);
    glob_t scenes;
    assert_int_equal(glob(pattern.text, 0, NULL, &scenes), 0);
    int failures = 0;
    for (size_t index = 0; index < scenes.gl_pathc; index++) {
        const char *path = scenes.gl_pathv[index];
        failures += !needs_missing_library(path) && !scene_conforms(path, kind, spectral);
    }
    globfree(&scenes);
    assert_int_equal(failures, 0);
}

void assert_folder_conforms(const char *folder, DeviceKind kind) {
    assert_all_conform(folder, kind, USE_AUTO);
}

void assert_exotic_scenes_conform(DeviceKind kind) {
    assert_all_conform("tests/conformance/exotic", kind, USE_ON);
}
