// Times a card's launch structure: how many bounces go through queues before the rest of a path is traced
// whole.
//
//   structure_bench SCENE...
//
// Build it with NVCCFLAGS=-DWITH_FINISH, so that whole paths get the same feature mask as the stages do.
#include "base/threads.h"
#include "render/render.h"

#include <stdio.h>

enum {
    SAMPLES = 64,
    REPEATS = 2,
};

static bool time_render(Renderer *renderer, double *least_seconds, double *rays, Error *error) {
    RenderSettings settings = render_settings_default(&renderer->scene.view);
    settings.end_sample = SAMPLES;
    bool rendered = render_choose_sampler(renderer, NULL, 1, &settings, error);
    *least_seconds = INFINITY;
    for (int repeat = 0; rendered && repeat < REPEATS; repeat++) {
        RenderResult result;
        rendered = render(renderer, &settings, &result, error);
        *least_seconds = fmin(*least_seconds, result.render_seconds);
        *rays = result.rays;
        render_result_free(&result);
    }
    return rendered;
}

static bool time_scene(const char *path, Error *error) {
    const uint32_t rounds[] = {0, 2, 4, 8, 32};
    const RendererSource source = {.path = path,
                                   .device = {.kind = DEVICE_CUDA, .thread_count = threads_available()}};
    Renderer renderer;
    bool timed = renderer_open(&renderer, &source, error);
    printf("%s\n ", path);
    for (size_t index = 0; timed && index < COUNT_OF(rounds); index++) {
        double seconds = 0;
        double rays = 0;
        renderer.device->wave_rounds = rounds[index];
        timed = time_render(&renderer, &seconds, &rays, error);
        printf(" %u rounds: %.1f ms, %.2f G rays/s;", rounds[index], 1e3 * seconds, 1e-9 * rays / seconds);
    }
    printf("\n");
    renderer_close(&renderer);
    return timed;
}

int main(int count, char **arguments) {
    for (int index = 1; index < count; index++) {
        Error error;
        if (!time_scene(arguments[index], &error)) {
            fprintf(stderr, "%s\n", error.message);
            return error.kind;
        }
    }
    return 0;
}
