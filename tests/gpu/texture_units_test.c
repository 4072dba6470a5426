// The GPU's texture units against the software filter, for each texel format, wrap and filter.
#include "tests/support/rendering.h"

#include <stdio.h>

// The texture, from -1 to 2 in u and v, on a square that a light faces squarely.
#define SCENE_FORMAT                                                                                        \
    "Camera \"orthographic\" Film \"rgb\" \"integer xresolution\" 96 \"integer yresolution\" 96 "           \
    "WorldBegin\n"                                                                                          \
    "LightSource \"distant\" \"float scale\" 3.14159\n"                                                     \
    "Texture \"t\" \"spectrum\" \"imagemap\" \"string filename\" \"tests/conformance/assets/%s\"\n"         \
    "  \"string wrap\" \"%s\" %s\n"                                                                         \
    "Material \"diffuse\" \"texture reflectance\" \"t\"\n"                                                  \
    "Shape \"trianglemesh\" \"integer indices\" [0 1 2 0 2 3] \"point3 P\" [-1 -1 1 1 -1 1 1 1 1 -1 1 1]\n" \
    "  \"point2 uv\" [-1 -1 2 -1 2 2 -1 2]\n"

static Image render_on(const char *path, DeviceKind kind) {
    Renderer renderer;
    open_scene(&renderer, path, kind, 1);
    const Image image = render_image(&renderer, 4, 1);
    renderer_close(&renderer);
    return image;
}

static void assert_devices_agree(void **state, const char *file, const char *wrap, const char *more) {
    char text[1024];
    snprintf(text, sizeof text, SCENE_FORMAT, file, wrap, more);
    const Path path = scratch_write(state, "square.pbrt", text);
    Image expected = render_on(path.text, DEVICE_CPU);
    Image image = render_on(path.text, DEVICE_CUDA);
    double difference = 0;
    double total = 0;
    for (size_t index = 0; index < 3 * image_pixel_count(&image); index++) {
        difference += fabs((double)image.floats[index] - expected.floats[index]);
        total += expected.floats[index];
    }
    print_message("%s, %s %s: %.5f\n", file, wrap, more, difference / total);
    assert_near(difference / total, 0, 0.005); // the hardware's weights have 8 bits
    image_free(&expected);
    image_free(&image);
}

static void each_format_is_read_alike(void **state) {
    require_card();
    const char *const files[] = {"colour.png", "hole.png", "waves.pfm"};
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        assert_devices_agree(state, files[index], "repeat", "");
        assert_devices_agree(state, files[index], "repeat", "\"string encoding\" \"linear\"");
        assert_devices_agree(state, files[index], "repeat", "\"string encoding\" \"gamma 2\"");
    }
}

static void each_wrap_and_filter_is_read_alike(void **state) {
    require_card();
    const char *const wraps[] = {"repeat", "clamp", "black", "octahedralsphere"};
    for (size_t index = 0; index < COUNT_OF(wraps); index++) {
        assert_devices_agree(state, "mark.png", wraps[index], "");
        assert_devices_agree(state, "mark.png", wraps[index], "\"string filter\" \"point\"");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_format_is_read_alike),
        scratch_test(each_wrap_and_filter_is_read_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
