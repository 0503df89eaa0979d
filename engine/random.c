#include "kernels/threefry.h"

#include <gsl/gsl_cdf.h>

tailor_stream tailor_stream_for(uint64_t seed, uint32_t examinee, tailor_purpose purpose)
{
    tailor_stream master = {{(uint32_t)seed, (uint32_t)(seed >> 32)}, 0};
    uint64_t key = tailor_threefry(master, purpose);
    return (tailor_stream){{(uint32_t)key, (uint32_t)(key >> 32)}, examinee};
}

uint64_t tailor_random_bits(tailor_stream stream, uint32_t index)
{
    return tailor_threefry(stream, index);
}

double tailor_random_uniform(tailor_stream stream, uint32_t index)
{
    return tailor_bits_to_uniform(tailor_threefry(stream, index));
}

double tailor_random_normal(tailor_stream stream, uint32_t index)
{
    return gsl_cdf_ugaussian_Pinv(tailor_random_uniform(stream, index));
}
