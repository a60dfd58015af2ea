/* Included in each counted file: the undefined symbol draws counters.c into any program that uses one. */
__asm__(".globl __llvm_profile_runtime");
