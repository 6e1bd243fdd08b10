#pragma once

#include <functional>
#include <future>

namespace hubble::python {

// Runs the work on a thread that belongs to the calling one, and that ends with it. The caller is then free to look for
// signals. A forked child starts such a thread afresh, and with it a new team of OpenMP threads: the team that it
// inherits has lost its members, and would be waited for without end.
std::future<void> start_errand(std::function<void()> work);

}  // namespace hubble::python
