/* Instruction sets. A source listed in vector_sources is compiled once for each, with TAILOR_ISA
 * defined as its name. It exports one table of functions:
 *
 *     TAILOR_DECLARE_KERNELS(my_kernels, my_table);                  in its header
 *     const my_kernels TAILOR_KERNEL(my_table) = {...};              in the source
 *     const my_kernels *kernels = TAILOR_KERNELS(my_table, tailor_isa_best());
 */
#ifndef TAILOR_KERNELS_ISA_H
#define TAILOR_KERNELS_ISA_H

typedef enum { TAILOR_ISA_PORTABLE, TAILOR_ISA_AVX2, TAILOR_ISA_AVX512 } tailor_isa;

/* The widest that this processor runs, capped by TAILOR_ISA=portable|avx2 in the environment. */
tailor_isa tailor_isa_best(void);
const char *tailor_isa_name(tailor_isa isa);

#define TAILOR_PASTE_TOKENS(name, isa) name##_##isa
#define TAILOR_PASTE(name, isa) TAILOR_PASTE_TOKENS(name, isa)
#define TAILOR_KERNEL(name) TAILOR_PASTE(name, TAILOR_ISA)

#define TAILOR_DECLARE_KERNELS(type, name)                                                         \
    extern const type name##_portable, name##_avx2, name##_avx512
#ifdef __x86_64__
#define TAILOR_KERNELS(name, isa)                                                                  \
    (((const __typeof__(name##_portable) *[]){&name##_portable, &name##_avx2, &name##_avx512})[isa])
#else
#define TAILOR_KERNELS(name, isa) ((void)(isa), &name##_portable)
#endif

#endif
