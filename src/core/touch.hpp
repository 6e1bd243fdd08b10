#pragma once

#include "core/buffer.hpp"
#include "core/threads.hpp"

namespace hubble {

// Has the system give a new buffer its memory now, on all threads, before one thread or a transfer must wait for it.
template <class T>
void touch_pages(Buffer<T>& zeros) {
  constexpr size_t page = 4096;
  auto* const bytes = reinterpret_cast<char*>(zeros.data());
  parallel_ranges(zeros.size() * sizeof(T), 2048 * page, [&](size_t begin, size_t end, int) {
    for (; begin < end; begin += page) bytes[begin] = 0;
  });
}

}  // namespace hubble
