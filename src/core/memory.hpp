// Large allocations, and how much memory there is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace hubble {

inline constexpr size_t allocation_padding = 256;

// Zeroed and aligned to 64 bytes, on huge pages when large. Throws std::bad_alloc.
void* allocate_zeroed(size_t bytes);
void release(void* memory, size_t bytes) noexcept;

// What this node can still give without swapping, within the job's cgroup and address-space limits.
uint64_t available_memory();

// "1.5 GB".
std::string format_bytes(double bytes);

}  // namespace hubble
