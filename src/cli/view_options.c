// Parses the values of the view's options.
#include "cli/view_options.h"

static bool is_frame_side(double pixels) {
    return pixels >= 1 && pixels <= LONGEST_FRAME_SIDE && pixels == floor(pixels);
}

bool parse_resolution(const char *text, void *destination, Error *error) {
    double sides[2];
    if (!parse_number_list(text, "xX,", sides, 2) || !is_frame_side(sides[0]) || !is_frame_side(sides[1])) {
        return FAIL_INPUT(error, "expected a width and a height, such as 640x480, from 1 to the limit of %d",
                          LONGEST_FRAME_SIDE);
    }
    *(Resolution *)destination = (Resolution){(uint32_t)sides[0], (uint32_t)sides[1]};
    return true;
}

bool parse_look_at(const char *text, void *destination, Error *error) {
    double numbers[9] = {0};
    if (!parse_number_list(text, ", ", numbers, 6) && !parse_number_list(text, ", ", numbers, 9)) {
        return FAIL_INPUT(error,
                          "expected the eye, the target and perhaps the up direction, such as 0,1,5,0,1,0");
    }
    *(LookAt *)destination = (LookAt){
        .is_set = true,
        .eye = {numbers[0], numbers[1], numbers[2]},
        .target = {numbers[3], numbers[4], numbers[5]},
        .up = make_vec3(numbers[6], numbers[7], numbers[8]),
    };
    return true;
}

bool parse_field_of_view(const char *text, void *destination, Error *error) {
    double *degrees = destination;
    return (parse_number_list(text, "", degrees, 1) && (float)*degrees > 0 && (float)*degrees < 180) ||
           FAIL_INPUT(error, "expected degrees above 0 and below 180");
}

bool parse_orbit(const char *text, void *destination, Error *error) {
    double degrees[2] = {0};
    if (!parse_number_list(text, ", ", degrees, 1) && !parse_number_list(text, ", ", degrees, 2)) {
        return FAIL_INPUT(error, "expected degrees to the right and perhaps up, such as 30 or -45,20");
    }
    *(Orbit *)destination = (Orbit){degrees[0], degrees[1]};
    return true;
}
