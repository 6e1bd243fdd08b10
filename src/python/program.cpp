// The `hubble` command of the Python package. It is the program itself, with a browser in place of the window.
#include "program/program.hpp"

#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <string>
#include <vector>

#include "python/bindings.hpp"
#include "web/server.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

// The words are bytes, since a file's name need not be valid text. `open_page` is given the viewer's URL.
int run(const std::vector<nb::bytes>& words, const std::function<bool()>& has_browser,
        const std::function<void(const std::string&)>& open_page) {
  std::vector<std::string> texts;
  texts.reserve(words.size());
  for (const nb::bytes& word : words) texts.emplace_back(word.c_str());
  std::vector<char*> argv(texts.size() + 1, nullptr);
  for (size_t i = 0; i < texts.size(); ++i) argv[i] = texts[i].data();

  const nb::gil_scoped_release released;
  const auto show = [&](LiveView& live) { serve(live, {.on_ready = open_page}); };
  return run_program(static_cast<int>(texts.size()), argv.data(), {.is_available = has_browser, .show = show});
}

}  // namespace

void bind_program(nb::module_& module) { module.def("run_program", run); }

}  // namespace hubble::python
