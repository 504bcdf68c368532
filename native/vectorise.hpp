// Runs a loop with the widest vector instructions that this processor has.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aurocs {

// Rows are handled in blocks: first a loop that vectorises, then one that cannot.
constexpr std::size_t block_size = 512;

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)

template <class Loop>
__attribute__((target("avx512f,avx512vl,avx512dq,avx512bw"), flatten)) void run_avx512(const Loop& loop) {
    loop();
}

template <class Loop>
__attribute__((target("avx2"), flatten)) void run_avx2(const Loop& loop) {
    loop();
}

template <class Loop>
void vectorise(const Loop& loop) {
    static const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                               __builtin_cpu_supports("avx512bw");
    if (avx512) return run_avx512(loop);
    if (__builtin_cpu_supports("avx2")) return run_avx2(loop);
    loop();
}

#else

// Elsewhere the compiler's baseline serves: NEON on Arm, SSE2 on Windows.
template <class Loop>
void vectorise(const Loop& loop) {
    loop();
}

#endif

// Starts to load the memory `bytes` past a place, which need not exist.
inline void prefetch([[maybe_unused]] const void* place, [[maybe_unused]] std::size_t bytes = 0) {
#ifdef __GNUC__
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(place) + bytes), 0, 2);
#endif
}

// out[i] = function(in[i])
template <class In, class Out, class Function>
void transform(const In* in, std::size_t size, Out* out, const Function& function) {
    vectorise([&] {
        const Function local = function;  // copies, which no store to `out` can change
        const In* from = in;
        Out* to = out;
        for (std::size_t i = 0, end = size; i < end; ++i) to[i] = static_cast<Out>(local(from[i]));
    });
}

}  // namespace aurocs
