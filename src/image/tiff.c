// Reads the first picture of a TIFF file through libtiff. That is loaded when it is needed, and not linked:
// distributions build it with JBIG-KIT, which is under the GPL, and the wheel takes in all that we link.
#include "base/memory.h"
#include "image/formats.h"

#ifdef WITH_TIFF

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <tiffio.h>

enum {
    SAMPLE_LIMIT = 16, // of a pixel
    // The library's own buffers hold a strip or a tile.
    BLOCK_BYTE_LIMIT = 1 << 30,
};

#define EACH_FUNCTION(DO)                 \
    DO(ClientOpenExt);                    \
    DO(Close);                            \
    DO(ComputeStrip);                     \
    DO(GetField);                         \
    DO(GetFieldDefaulted);                \
    DO(IsTiled);                          \
    DO(OpenOptionsAlloc);                 \
    DO(OpenOptionsFree);                  \
    DO(OpenOptionsSetErrorHandlerExtR);   \
    DO(OpenOptionsSetMaxSingleMemAlloc);  \
    DO(OpenOptionsSetWarningHandlerExtR); \
    DO(RGBAImageOK);                      \
    DO(ReadEncodedStrip);                 \
    DO(ReadRGBAImageOriented);            \
    DO(ReadTile);                         \
    DO(StripSize);                        \
    DO(TileSize)

#define DECLARE(name) __typeof__ (&TIFF##name)(name)
#define FIND(name) is_whole &= (*(void **)&libtiff.name = dlsym(library, "TIFF" #name)) != NULL

static struct {
    EACH_FUNCTION(DECLARE);
    bool is_loaded;
} libtiff;

// Its name from version 4.5 on.
static const char LIBRARY_NAME[] = "libtiff.so.6";

static void load_library(void) {
    void *library = dlopen(LIBRARY_NAME, RTLD_NOW | RTLD_LOCAL);
    if (library) {
        bool is_whole = true;
        EACH_FUNCTION(FIND);
        libtiff.is_loaded = is_whole;
    }
}

static bool need_library(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    return libtiff.is_loaded ||
           FAIL_INPUT(error,
                      "it is TIFF, which needs libtiff 4.5 or later (%s); install that, as with `apt install "
                      "libtiff6`, or convert the image to PNG or EXR",
                      LIBRARY_NAME);
}

typedef struct {
    const unsigned char *data;
    uint64_t size;
    uint64_t position;
    bool ran_out;        // the library would only warn, and do without the palette or whatever else was cut
    char complaint[200]; // the library's first
} Source;

// A file is made of blocks, which are strips or tiles.
typedef struct {
    uint32_t block_width, block_height;
    uint16_t bits, sample_count, sample_format, photometric;
    bool has_planes; // each of which holds one sample of every pixel
    bool is_premultiplied;
} Layout;

static tmsize_t source_read(thandle_t handle, void *destination, tmsize_t wanted) {
    Source *source = handle;
    const uint64_t left = source->position < source->size ? source->size - source->position : 0;
    const uint64_t count = left < (uint64_t)wanted ? left : (uint64_t)wanted;
    if (count > 0) {
        memcpy(destination, source->data + source->position, count);
    }
    source->position += count;
    source->ran_out |= count < (uint64_t)wanted;
    return (tmsize_t)count;
}

static toff_t source_seek(thandle_t handle, toff_t offset, int origin) {
    Source *source = handle;
    source->position = offset + (origin == SEEK_SET   ? 0
                                 : origin == SEEK_CUR ? source->position
                                                      : source->size);
    return source->position;
}

static toff_t source_size(thandle_t handle) {
    return ((const Source *)handle)->size;
}

static int source_close(thandle_t handle) {
    (void)handle;
    return 0;
}

// Returning 1 keeps the library from printing. Its warnings, which are of unknown tags and the like, have no
// source.
static int note_complaint(TIFF *tiff, void *context, const char *module, const char *format,
                          va_list arguments) {
    (void)tiff;
    (void)module;
    Source *source = context;
    if (source && !source->complaint[0]) {
        vsnprintf(source->complaint, sizeof source->complaint, format, arguments);
    }
    return 1;
}

static bool fail_to_decode(const Source *source, Error *error) {
    return FAIL_INPUT(error, "the file is damaged, cut short or of a variant that is not supported (%s)",
                      source->complaint[0] ? source->complaint : "no reason given");
}

static bool read_layout(TIFF *tiff, Layout *layout, Image *image, Error *error) {
    uint16_t planes = 0;
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    libtiff.GetField(tiff, TIFFTAG_IMAGEWIDTH, &image->width);
    libtiff.GetField(tiff, TIFFTAG_IMAGELENGTH, &image->height);
    libtiff.GetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout->bits);
    libtiff.GetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout->sample_count);
    libtiff.GetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout->sample_format);
    libtiff.GetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
    libtiff.GetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    if (!libtiff.GetField(tiff, TIFFTAG_PHOTOMETRIC, &layout->photometric)) {
        layout->photometric = layout->sample_count < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    }
    layout->has_planes = planes == PLANARCONFIG_SEPARATE;
    layout->is_premultiplied = extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    if (libtiff.IsTiled(tiff)) {
        libtiff.GetField(tiff, TIFFTAG_TILEWIDTH, &layout->block_width);
        libtiff.GetField(tiff, TIFFTAG_TILELENGTH, &layout->block_height);
    } else {
        libtiff.GetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout->block_height);
        layout->block_width = image->width;
        layout->block_height = layout->block_height < image->height ? layout->block_height : image->height;
    }
    const uint32_t colors = layout->photometric == PHOTOMETRIC_MINISBLACK ? 1 : 3;
    image->channels = layout->sample_count > colors ? colors + 1 : colors;
    image->is_encoded = layout->sample_format != SAMPLEFORMAT_IEEEFP;
    return image_check_size(image->width, image->height, error) &&
           image_check_size(layout->block_width, layout->block_height, error) &&
           (layout->sample_count <= SAMPLE_LIMIT ||
            FAIL_INPUT(error, "%u channels are past the limit of %d", layout->sample_count, SAMPLE_LIMIT));
}

// Grey or RGB in whole bytes. The library turns all else into 8-bit RGBA.
static bool is_plain(const Layout *layout) {
    const bool has_plain_colors = layout->photometric == PHOTOMETRIC_MINISBLACK ||
                                  (layout->photometric == PHOTOMETRIC_RGB && layout->sample_count >= 3);
    const uint16_t bits = layout->bits;
    return has_plain_colors &&
           (layout->sample_format == SAMPLEFORMAT_IEEEFP
                ? bits == 16 || bits == 32 || bits == 64
                : layout->sample_format != SAMPLEFORMAT_INT && (bits == 8 || bits == 16 || bits == 32));
}

static float from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const float fraction = (float)(bits & 1023);
    const float size = exponent == 31  ? INFINITY
                       : exponent == 0 ? ldexpf(fraction, -24)
                                       : ldexpf(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

static float deep_sample(const Layout *layout, const void *samples, size_t index) {
    if (layout->sample_format != SAMPLEFORMAT_IEEEFP) {
        return layout->bits == 16 ? (float)((const uint16_t *)samples)[index] / UINT16_MAX
                                  : (float)((double)((const uint32_t *)samples)[index] / UINT32_MAX);
    }
    if (layout->bits == 16) {
        return from_half(((const uint16_t *)samples)[index]);
    }
    return layout->bits == 32 ? ((const float *)samples)[index] : (float)((const double *)samples)[index];
}

static void copy_block(const Layout *layout, const void *block, ImageRegion region, uint32_t plane,
                       Image *image) {
    const size_t step = layout->has_planes ? 1 : layout->sample_count;
    const size_t count = layout->has_planes ? 1 : image->channels;
    for (size_t y = 0; y < region.height && region.y + y < image->height; y++) {
        for (size_t x = 0; x < region.width && region.x + x < image->width; x++) {
            const size_t from = (y * region.width + x) * step;
            const size_t to = ((region.y + y) * image->width + region.x + x) * image->channels + plane;
            for (size_t channel = 0; channel < count; channel++) {
                if (image->bytes) {
                    image->bytes[to + channel] = ((const uint8_t *)block)[from + channel];
                } else {
                    image->floats[to + channel] = deep_sample(layout, block, from + channel);
                }
            }
        }
    }
}

static bool read_plane(TIFF *tiff, const Layout *layout, uint16_t plane, void *block, Image *image) {
    for (uint32_t y = 0; y < image->height; y += layout->block_height) {
        for (uint32_t x = 0; x < image->width; x += layout->block_width) {
            const tmsize_t size =
                libtiff.IsTiled(tiff)
                    ? libtiff.ReadTile(tiff, block, x, y, 0, plane)
                    : libtiff.ReadEncodedStrip(tiff, libtiff.ComputeStrip(tiff, y, plane), block, -1);
            if (size < 0) {
                return false;
            }
            copy_block(layout, block, (ImageRegion){x, y, layout->block_width, layout->block_height}, plane,
                       image);
        }
    }
    return true;
}

static bool read_plain(TIFF *tiff, const Source *source, const Layout *layout, Image *image, Error *error) {
    const size_t count = image_pixel_count(image) * image->channels;
    if (layout->bits == 8 ? !(image->bytes = memory_allocate(count, 1, error))
                          : !(image->floats = memory_allocate(count, sizeof(float), error))) {
        return false;
    }
    const tmsize_t block_size = libtiff.IsTiled(tiff) ? libtiff.TileSize(tiff) : libtiff.StripSize(tiff);
    if (block_size <= 0) {
        return fail_to_decode(source, error);
    }
    void *block = memory_allocate((size_t)block_size, 1, error);
    bool done = block != NULL;
    for (uint16_t plane = 0; done && plane < (layout->has_planes ? image->channels : 1); plane++) {
        done = read_plane(tiff, layout, plane, block, image) || fail_to_decode(source, error);
    }
    free(block);
    return done;
}

// Palettes, single bits, YCbCr and CMYK. The rows come as they are stored.
static bool read_converted(TIFF *tiff, Source *source, uint16_t orientation, Image *image, Error *error) {
    char reason[1024];
    if (!libtiff.RGBAImageOK(tiff, reason)) {
        return FAIL_INPUT(error, "this kind of TIFF is not supported (%s)", reason);
    }
    uint32_t *pixels = memory_allocate(image_pixel_count(image), sizeof *pixels, error);
    image->bytes = (uint8_t *)pixels;
    image->channels = 4;
    image->is_encoded = true;
    if (!pixels) {
        return false;
    }
    if (!libtiff.ReadRGBAImageOriented(tiff, image->width, image->height, pixels, orientation, true)) {
        return fail_to_decode(source, error);
    }
    for (size_t index = 0; index < image_pixel_count(image); index++) {
        const uint32_t pixel = pixels[index];
        memcpy(&pixels[index],
               (uint8_t[]){TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel), TIFFGetA(pixel)}, 4);
    }
    return true;
}

// Images of whole numbers hold colours that are not multiplied by alpha.
static void divide_by_alpha(Image *image) {
    const size_t colors = image->channels - 1;
    for (size_t first = 0; first < image_pixel_count(image) * image->channels; first += image->channels) {
        const size_t alpha = first + colors;
        for (size_t place = first; place < alpha; place++) {
            if (image->bytes && image->bytes[alpha] > 0) {
                image->bytes[place] = (uint8_t)fminf(
                    roundf((float)image->bytes[place] * UINT8_MAX / image->bytes[alpha]), UINT8_MAX);
            } else if (image->floats && image->floats[alpha] > 0) {
                image->floats[place] = fminf(image->floats[place] / image->floats[alpha], 1);
            }
        }
    }
}

static ImageOrientation orientation_of(uint16_t tag) {
    return (ImageOrientation){
        .is_transposed = tag >= ORIENTATION_LEFTTOP,
        .starts_at_right = tag == ORIENTATION_TOPRIGHT || tag == ORIENTATION_BOTRIGHT ||
                           tag == ORIENTATION_RIGHTTOP || tag == ORIENTATION_RIGHTBOT,
        .starts_at_bottom = tag == ORIENTATION_BOTRIGHT || tag == ORIENTATION_BOTLEFT ||
                            tag == ORIENTATION_RIGHTBOT || tag == ORIENTATION_LEFTBOT,
    };
}

static bool read_picture(TIFF *tiff, Source *source, Image *image, Error *error) {
    Layout layout = {0};
    uint16_t orientation = ORIENTATION_TOPLEFT;
    libtiff.GetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    if (!read_layout(tiff, &layout, image, error) ||
        !(is_plain(&layout) ? read_plain(tiff, source, &layout, image, error)
                            : read_converted(tiff, source, orientation, image, error))) {
        return false;
    }
    if (image->is_encoded && image->channels % 2 == 0 && (layout.is_premultiplied || !is_plain(&layout))) {
        divide_by_alpha(image);
    }
    return image_set_upright(image, orientation_of(orientation), error);
}

bool tiff_decode(const unsigned char *data, size_t size, Image *image, Error *error) {
    if (!need_library(error)) {
        return false;
    }
    Source source = {.data = data, .size = size};
    TIFFOpenOptions *options = libtiff.OpenOptionsAlloc();
    if (!options) {
        return FAIL_SYSTEM(error, "out of memory");
    }
    libtiff.OpenOptionsSetErrorHandlerExtR(options, note_complaint, &source);
    libtiff.OpenOptionsSetWarningHandlerExtR(options, note_complaint, NULL);
    libtiff.OpenOptionsSetMaxSingleMemAlloc(options, BLOCK_BYTE_LIMIT);
    // It is opened for reading, so the function that stands in for writing is never called.
    TIFF *tiff = libtiff.ClientOpenExt("TIFF", "rm", &source, source_read, source_read, source_seek,
                                       source_close, source_size, NULL, NULL, options);
    libtiff.OpenOptionsFree(options);
    if (!tiff) {
        return fail_to_decode(&source, error);
    }
    const bool done = source.ran_out ? FAIL_INPUT(error, "the file is cut short")
                                     : read_picture(tiff, &source, image, error);
    libtiff.Close(tiff);
    return done;
}

#else

bool tiff_decode(const unsigned char *data, size_t size, Image *image, Error *error) {
    (void)data;
    (void)size;
    (void)image;
    return FAIL_INPUT(error, "it is TIFF, and Evenray was built without libtiff 4.5 or later; install "
                             "libtiff-dev and build it again");
}

#endif
