// The report as one HTML file that needs no other.
#include "base/embed.h"
#include "image/formats.h"
#include "lab/report/exhibits.h"
#include "lab/report/plot.h"
#include "lab/summary.h"
#include "lab/text.h"
#include "lab/verdict.h"

#include <evenray/version.h>
#include <nettle/base64.h>
#include <stdlib.h>

EMBED_FILE(report_style, "src/lab/report/report.css");
EMBED_FILE(report_script, "src/lab/report/report.js");

static void write_element(FILE *stream, const char *opening, const char *text, const char *closing) {
    fputs(opening, stream);
    write_markup_text(stream, text);
    fputs(closing, stream);
}

static void write_base64(FILE *stream, const unsigned char *data, size_t size) {
    enum {
        CHUNK = 3 * 1024
    };
    for (size_t start = 0; start < size; start += CHUNK) {
        const size_t length = size - start < CHUNK ? size - start : CHUNK;
        char text[BASE64_ENCODE_RAW_LENGTH(CHUNK)];
        base64_encode_raw(text, length, data + start);
        fwrite(text, 1, BASE64_ENCODE_RAW_LENGTH(length), stream);
    }
}

static bool write_image(FILE *stream, const Image *image, const char *name, Error *error) {
    char *png = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&png, &size);
    bool encoded = memory && png_encode(image, &(ImageExtras){0}, memory, error) && !ferror(memory);
    encoded = memory && fclose(memory) == 0 && encoded && png;
    if (encoded) {
        write_element(stream, "<img alt='", name, "' src='data:image/png;base64,");
        write_base64(stream, (const unsigned char *)png, size);
        fputs("'>", stream);
    }
    free(png);
    return encoded || FAIL_SYSTEM(error, "out of memory");
}

static bool write_false_color(FILE *stream, const Image *values, float top, const char *name, Error *error) {
    Image colors;
    fputs("<figure>", stream);
    const bool written =
        image_false_color(values, top, &colors, error) && write_image(stream, &colors, name, error);
    write_element(stream, "<figcaption>", name, "</figcaption></figure>\n");
    image_free(&colors);
    return written;
}

static void write_scale(FILE *stream, float top) {
    fputs("<div class='scale'>0<span style='background: linear-gradient(to right", stream);
    for (int step = 0; step <= 16; step++) {
        float color[3];
        false_color(step / 16.0f, color);
        fprintf(stream, ", rgb(%.0f %.0f %.0f)", 255 * srgb_encode(color[0]), 255 * srgb_encode(color[1]),
                255 * srgb_encode(color[2]));
    }
    fprintf(stream, ")'></span>%.3g</div>\n", top);
}

static void write_table(FILE *stream, const Experiment *experiment, const Race *race) {
    fputs("<div class='table'><table>\n", stream);
    for (size_t row = 0; row <= experiment->entrant_count; row++) {
        const TableRow cells = table_row(experiment, race, row);
        fputs("<tr>", stream);
        for (size_t column = 0; column < TABLE_COLUMNS; column++) {
            fputs(row == 0 ? "<th scope='col'>" : "<td>", stream);
            if (row > 0 && column == 1) {
                fprintf(stream, "<span class='key' style='background: %s'></span>",
                        curve_color(race->order[row - 1]));
            }
            write_element(stream, "", cells.cells[column], row == 0 ? "</th>" : "</td>");
        }
        fputs("</tr>\n", stream);
    }
    write_element(stream, "</table></div>\n<p class='note'>", table_note(experiment, race).text, "</p>\n");
}

static void write_verdict(FILE *stream, const Experiment *experiment, const Race *race) {
    Verdict verdict;
    verdict_compose(experiment, race, &verdict);
    write_element(stream, "<section class='verdict'>\n<p class='subject'>", race->name, "");
    if (race->description) {
        write_element(stream, ": ", race->description, "");
    }
    write_element(stream, "</p>\n<h2>", verdict.sentences[0], "</h2>\n<ul>\n");
    for (size_t index = 1; index < verdict.count; index++) {
        write_element(stream, "<li>", verdict.sentences[index], "</li>\n");
    }
    fputs("</ul>\n", stream);
    for (size_t index = 0; index < race->warnings.count; index++) {
        write_element(stream, "<p class='warning'>", race->warnings.items[index].message, "</p>\n");
    }
    write_table(stream, experiment, race);
    fputs("</section>\n", stream);
}

// The script fills the lists, and draws the wipe and the zoom from the hidden images.
static bool write_viewer(FILE *stream, const Experiment *experiment, const Race *race, const Sheet *sheet,
                         Error *error) {
    const ImageRegion inset = sheet->insets[0];
    fprintf(
        stream,
        "<h3>Pictures</h3>\n<p class='note'>The first seed at %u samples a pixel, %u &#215; %u pixels. Drag "
        "the slider to wipe, "
        "and click the picture to move the zoom.</p>\n"
        "<div class='viewer' data-left='%zu' data-right='%zu' data-x='%u' data-y='%u' data-size='%u'>\n"
        "<div class='wipe'><div class='choices'><select aria-label='Left picture'></select>"
        "<select aria-label='Right picture'></select></div>\n"
        "<div class='stage'><img alt=''><img alt=''><div class='line'></div><div class='box'></div></div>\n"
        "<input class='split' type='range' min='0' max='100' step='0.5' value='50' aria-label='Wipe'></div>\n"
        "<div><label class='choices'>Zoom <input class='size' type='range'></label>"
        "<div class='zooms grid'></div></div>\n<div class='pictures' hidden>\n",
        experiment->counts[experiment_picture_level(experiment)], race->reference.width,
        race->reference.height,
        experiment->entrant_count > 1 ? 1 + race->order[experiment->entrant_count - 1] : 0,
        1 + race->order[0], inset.x + inset.width / 2, inset.y + inset.height / 2, inset.width);
    for (size_t column = 0; column < sheet->column_count; column++) {
        if (!write_image(stream, &sheet->columns[column].image, sheet->columns[column].title, error)) {
            return false;
        }
    }
    fputs("</div></div>\n", stream);
    return true;
}

static bool write_error_maps(FILE *stream, const Sheet *sheet, Error *error) {
    fprintf(stream,
            "<h3>Error maps</h3>\n<p class='note'>Each pixel's %s, on one scale.</p>\n<div class='grid'>\n",
            sheet->scale_title);
    for (const SheetColumn *column = sheet->columns + 1; column < sheet->columns + sheet->column_count;
         column++) {
        if (!write_false_color(stream, &column->errors, sheet->top, column->title, error)) {
            return false;
        }
    }
    fputs("</div>\n", stream);
    write_scale(stream, sheet->top);
    return true;
}

static bool write_spectra(FILE *stream, const Exhibits *exhibits, size_t race_index, Error *error) {
    const float top = 3;
    fputs("<h3>Spectrum of the error</h3>\n<p class='note'>Low frequencies are in the middle. White noise is "
          "flat, blue noise has a dark centre, and a spike is a pattern that the eye will see.</p>\n<div "
          "class='pair'>\n",
          stream);
    write_spectrum_chart(exhibits, race_index, stream);
    fputs("<div><div class='grid'>\n", stream);
    for (size_t lane = 0; lane < exhibits->experiment->entrant_count; lane++) {
        if (!write_false_color(stream, &exhibits->races[race_index].spectra[lane].power, top,
                               exhibits->experiment->entrants[lane].name, error)) {
            return false;
        }
    }
    fputs("</div>\n", stream);
    write_scale(stream, top);
    fputs("</div></div>\n", stream);
    return true;
}

static bool write_equal_time(FILE *stream, const Race *race, const Sheet *sheet, Error *error) {
    fprintf(stream,
            "<h3>Pictures at equal time</h3>\n<p class='note'>Each has the samples that its sampler makes in "
            "%.3g seconds, "
            "and its own error, with nothing subtracted. On a CPU, only some samplers draw in vector "
            "lanes.</p>\n<div class='grid'>\n",
            race->picture_seconds);
    for (const SheetColumn *column = sheet->columns + 1; column < sheet->columns + sheet->column_count;
         column++) {
        fputs("<figure>", stream);
        if (!write_image(stream, &column->image, column->title, error)) {
            return false;
        }
        write_element(stream, "<figcaption>", column->title, ": ");
        write_element(stream, "", column->caption, "</figcaption></figure>\n");
    }
    fputs("</div>\n", stream);
    return true;
}

static void write_convergence(FILE *stream, const Exhibits *exhibits, size_t race_index) {
    const Experiment *experiment = exhibits->experiment;
    fputs("<h3>Convergence</h3>\n<p class='note'>Bands are 95% intervals.</p>\n<div class='charts'>\n",
          stream);
    write_convergence_chart(exhibits, race_index, stream);
    if (experiment->entrant_count > 1) {
        write_ratio_chart(exhibits, race_index, stream);
    }
    if (experiment->entrants[0].is_timed) {
        write_time_chart(exhibits, race_index, stream);
    }
    fputs("</div>\n", stream);
}

// What does not depend on the metric is shown with the first.
static bool write_evidence(FILE *stream, const Exhibits *exhibits, size_t race_index, Error *error) {
    const Experiment *experiment = exhibits->experiment;
    const Race *race = experiment->races[race_index];
    const Sheet *sheet = &exhibits->races[race_index].equal_samples.sheet;
    const Sheet *timed = &exhibits->races[race_index].equal_time.sheet;
    const bool is_first = race_has_first_metric(experiment, race);
    fputs("<section>\n", stream);
    if (experiment->race_count > 1) {
        write_element(stream, "<h2>", race->name, ", by ");
        write_element(stream, "", race_error_label(race), "</h2>\n");
    }
    write_convergence(stream, exhibits, race_index);
    const bool written = (!is_first || write_viewer(stream, experiment, race, sheet, error)) &&
                         write_error_maps(stream, sheet, error) &&
                         (timed->column_count == 0 || write_equal_time(stream, race, timed, error)) &&
                         (!is_first || write_spectra(stream, exhibits, race_index, error));
    fputs("</section>\n", stream);
    return written;
}

static bool write_point_spectra(FILE *stream, const Exhibits *exhibits, Error *error) {
    const float top = 3;
    fputs("<h3>Spectrum of the points</h3>\n<p class='note'>Of the first two dimensions. Low frequencies are "
          "in the middle, "
          "and the darker that is, the better smooth functions are integrated.</p>\n<div class='pair'>\n",
          stream);
    write_point_spectrum_chart(exhibits, 0, stream);
    fputs("<div><div class='grid'>\n", stream);
    for (size_t lane = 0; lane < exhibits->experiment->entrant_count; lane++) {
        const Image *power = &exhibits->studies[lane].spectrum.power;
        if (power->floats &&
            !write_false_color(stream, power, top, exhibits->experiment->entrants[lane].name, error)) {
            return false;
        }
    }
    fputs("</div>\n", stream);
    write_scale(stream, top);
    fputs("</div></div>\n", stream);
    return true;
}

static bool write_points(FILE *stream, const Exhibits *exhibits, Error *error) {
    fputs("<section>\n<h3>Points</h3>\n<p class='note'>One pixel's points in each pair of dimensions. The "
          "table has each pair's "
          "t-value in base 2: at 0 they are as stratified as can be, and each step up doubles the least cell "
          "that is sure "
          "of its share.</p>\n<div class='pair'>\n",
          stream);
    for (size_t lane = 0; lane < exhibits->experiment->entrant_count; lane++) {
        if (exhibits->studies[lane].set.count > 0) {
            write_element(stream, "<div><h4>", exhibits->experiment->entrants[lane].name, "");
            fprintf(stream, " <span class='note'>%u points</span></h4>\n", exhibits->studies[lane].set.count);
            write_projections(exhibits, lane, stream);
            fputs("</div>\n", stream);
        }
    }
    fprintf(stream,
            "</div>\n<h3>Discrepancy</h3>\n<p class='note'>Of the first dimensions, over %d pixels. Lower is "
            "more "
            "uniform.</p>\n<div class='pair'>\n",
            STUDIED_PIXELS);
    for (size_t cube = 0; cube < STUDIED_CUBES; cube++) {
        write_discrepancy_chart(exhibits, cube, stream);
    }
    fputs("</div>\n", stream);
    const bool written = write_point_spectra(stream, exhibits, error);
    fputs("</section>\n", stream);
    return written;
}

static void write_summaries(FILE *stream, const Experiment *experiment) {
    fputs("<section>\n<h2>Summary</h2>\n", stream);
    for (size_t index = 0; index < summary_count(experiment); index++) {
        const Summary summary = summary_at(experiment, index);
        write_element(stream, "<p class='note'>", summary_caption(&summary, "Bold").text,
                      "</p>\n<div class='table summary'><table>\n");
        for (size_t row = 0; row < summary.rows; row++) {
            fputs("<tr>", stream);
            for (size_t column = 0; column < summary.columns; column++) {
                const SummaryCell cell = summary_cell(&summary, row, column);
                write_element(stream,
                              row == 0       ? "<th scope='col'>"
                              : cell.is_best ? "<td class='best'>"
                                             : "<td>",
                              cell.text, row == 0 ? "</th>" : "</td>");
            }
            fputs("</tr>\n", stream);
        }
        fputs("</table></div>\n", stream);
    }
    fputs("</section>\n", stream);
}

bool write_html(const Exhibits *exhibits, FILE *stream, Error *error) {
    const Experiment *experiment = exhibits->experiment;
    const Race *first = experiment->races[0];
    fputs("<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<link rel='icon' "
          "href='data:,'>\n",
          stream);
    write_element(stream, "<title>Samplers on ",
                  first->description                ? "analytic integrands"
                  : experiment->finished_tracks > 1 ? "several scenes"
                                                    : first->name,
                  "</title>\n");
    fprintf(stream, "<style>\n%s</style>\n</head>\n<body>\n<h1>Sampler comparison</h1>\n", report_style);
    if (experiment->finished_tracks > 1) {
        write_summaries(stream, experiment);
    }
    for (size_t race = 0; race < experiment->race_count; race++) {
        write_verdict(stream, experiment, experiment->races[race]);
    }
    for (size_t race = 0; race < experiment->race_count; race++) {
        if (!write_evidence(stream, exhibits, race, error)) {
            return false;
        }
    }
    if (exhibits_have_points(exhibits) && !write_points(stream, exhibits, error)) {
        return false;
    }
    fprintf(stream, "<footer class='note'>Evenray %s", EVR_VERSION);
    write_element(stream, experiment->device[0] ? ", on " : "", experiment->device, ".</footer>\n");
    fprintf(stream, "<script>\n%s</script>\n</body>\n</html>\n", report_script);
    return true;
}
