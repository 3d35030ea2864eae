// SCANLAB_WIDE_VECTORS compiles a function twice, for any x86-64 and for one with AVX2 and FMA, and
// the loader picks. It is for small, hot loops that throw nothing. Arm's baseline has what
// they need.
#pragma once

#include <cstddef>  // For __GLIBC__.

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define SCANLAB_WIDE_VECTORS [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define SCANLAB_WIDE_VECTORS
#endif
