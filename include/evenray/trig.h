/* Minimax trigonometry with the same bits on host and device, for C99, C++ and CUDA.
 *
 *   in radians      in half-turns     range
 *   evr_sincosf                       |x| <= 2^15 (double: 2^30)
 *                   evr_sincospif     |x| <= 2^21 (double: 2^50)
 *   evr_asinf       evr_asinpif       |x| <= 1, and NaN beyond
 *   evr_acosf       evr_acospif       |x| <= 1, and NaN beyond
 *   evr_atanf       evr_atanpif       any x
 *   evr_atan2f      evr_atan2pif      any y and x, with zeros and infinities as in C's atan2
 *
 * The names without the last f take and give doubles. Each result is within 2 ULP. A sine or cosine that is
 * zero may have either sign. Where subnormal floats are flushed to zero, all this holds for arguments and
 * results that are zero or at least 2^-90 in size. */
#ifndef EVR_TRIG_H
#define EVR_TRIG_H

#include "trig_double.h"
#include "trig_float.h"

#endif
