/* cc -Iinclude examples/tiny_renderer.c -lm && ./a.out > ball.pgm */
#include "tiny_scene.h"

#include <stdio.h>

int main(void) {
    printf("P5 %d %d 255\n", SIDE, SIDE);
    for (unsigned pixel = 0; pixel < SIDE * SIDE; pixel++) {
        putchar(render_pixel(pixel % SIDE, pixel / SIDE));
    }
    return fflush(stdout) != 0;
}
